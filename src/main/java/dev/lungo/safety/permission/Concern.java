package dev.lungo.safety.permission;

import dev.lungo.platform.process.Shell;

/**
 * One reason not to go straight ahead with a call.
 *
 * @param reason completes "because …"
 * @param flag the command-line flag that would settle it; empty if none would
 * @param always what an answer of "always" settles for the session; empty if that is not offered
 */
public record Concern(Weight weight, String reason, String flag, String always) {
  /** Who may settle a concern, from the lightest to the heaviest. */
  public enum Weight {
    /** Any matching allow rule, a hook or the classifier. */
    ORDINARY,
    /** Only the user, bypass mode, or an allow rule without a wildcard. */
    GRAVE,
    /** Only the user, each time: a rule of theirs says so. */
    RULED,
    /** Nobody. */
    REFUSED
  }

  static final Concern READ_ONLY =
      refused("only reading is allowed now (plan mode). Describe the change instead of making it");

  static Concern ordinary(String reason, String rule, String always) {
    return new Concern(Weight.ORDINARY, reason, allowing(rule), always);
  }

  static Concern grave(String reason, String rule, String always) {
    return new Concern(Weight.GRAVE, reason, allowing(rule), always);
  }

  static Concern ruled(String reason) {
    return new Concern(Weight.RULED, reason, "", "");
  }

  static Concern refused(String reason) {
    return new Concern(Weight.REFUSED, reason, "", "");
  }

  /** What a deny or ask rule has to say about {@code what}. */
  static Concern of(PermissionRule rule, String what) {
    return rule.kind() == PermissionRule.Kind.DENY
        ? refused(
            what + " is denied by the user's rule " + rule + ". Do not look for a way round it")
        : ruled(what + " matches the ask rule " + rule + " (" + rule.origin() + ")");
  }

  Concern withAlways(String narrower) {
    return new Concern(weight, reason, flag, narrower);
  }

  Concern explained(String preface) {
    return new Concern(weight, preface + reason, flag, always);
  }

  static String allowing(String rule) {
    return "--allow " + Shell.quote(rule);
  }
}
