package dev.lungo.safety.permission;

import dev.lungo.platform.process.Shell;
import dev.lungo.platform.text.Truncation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One reason why a call may not run without a question.
 *
 * @param reason text that completes the sentence "It needs approval because …"
 * @param flag the command-line flag that would allow the call; empty if none would
 * @param grant what an answer of "always" allows
 */
record Concern(Severity severity, String reason, String flag, Grant grant) {
  /** What it takes to allow a call despite the concern, from the least severe to the most. */
  enum Severity {
    /** Any matching allow rule, a hook, the classifier or the user can allow it. */
    ORDINARY,
    /** Only the user, bypass mode or an allow rule without a wildcard can allow it. */
    DANGEROUS,
    /** The user is asked every time, because one of their rules or hooks says so. */
    MUST_ASK,
    /** Nothing can allow it. */
    REFUSED
  }

  private static final int MAX_NAMED = 4;

  static final Concern READ_ONLY =
      refused("only reading is allowed now (plan mode). Describe the change instead of making it");

  static Concern ordinary(String reason, String rule, Grant grant) {
    return new Concern(Severity.ORDINARY, reason, allowFlag(rule), grant);
  }

  /** "Always" allows just what {@code grant} describes, and is not offered if that is empty. */
  static Concern ordinary(String reason, String rule, String grant) {
    return ordinary(reason, rule, Grant.of(Grant.Kind.OTHER, grant));
  }

  static Concern dangerous(String reason, String rule, Grant grant) {
    return new Concern(Severity.DANGEROUS, reason, allowFlag(rule), grant);
  }

  static Concern dangerous(String reason, String rule, String grant) {
    return dangerous(reason, rule, Grant.of(Grant.Kind.OTHER, grant));
  }

  static Concern mustAsk(String reason) {
    return new Concern(Severity.MUST_ASK, reason, "", Grant.NONE);
  }

  static Concern refused(String reason) {
    return new Concern(Severity.REFUSED, reason, "", Grant.NONE);
  }

  /** The concern that a deny or ask rule raises about {@code what}. */
  static Concern fromRule(PermissionRule rule, String what) {
    return rule.kind() == PermissionRule.Kind.DENY
        ? refused(
            what + " is denied by the user's rule " + rule + ". Do not look for a way round it")
        : mustAsk(what + " matches the ask rule " + rule + " (" + rule.origin() + ")");
  }

  /** The reasons, each said once: later commands of a line that share one are only named. */
  static List<String> reasons(List<Concern> concerns) {
    Map<String, List<String>> commands = new LinkedHashMap<>();
    for (String reason : concerns.stream().map(Concern::reason).distinct().toList()) {
      int end = reason.startsWith("`") ? reason.indexOf("` ", 1) + 1 : 0;
      commands
          .computeIfAbsent(reason.substring(end), unused -> new ArrayList<>())
          .add(reason.substring(0, end));
    }
    List<String> reasons = new ArrayList<>();
    commands.forEach(
        (why, named) -> {
          String others = Truncation.firstItems(named.subList(1, named.size()), MAX_NAMED - 1);
          reasons.add(
              named.get(0) + why + (others.isEmpty() ? "" : "; the same goes for " + others));
        });
    return reasons;
  }

  Concern withGrant(String narrower) {
    return new Concern(severity, reason, flag, Grant.of(Grant.Kind.OTHER, narrower));
  }

  Concern withPrefix(String prefix) {
    return new Concern(severity, prefix + reason, flag, grant);
  }

  static String allowFlag(String rule) {
    return "--allow " + Shell.quote(rule);
  }
}
