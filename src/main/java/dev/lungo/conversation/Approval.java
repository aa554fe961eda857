package dev.lungo.conversation;

/**
 * The answer to an {@link Approver.Request}.
 *
 * @param message what the user wants the model to know, or empty
 */
public record Approval(Kind kind, String message) {
  public static final Approval ONCE = new Approval(Kind.ONCE, "");
  public static final Approval ALWAYS = new Approval(Kind.ALWAYS, "");
  public static final Approval ALWAYS_IN_PROJECT = new Approval(Kind.ALWAYS_IN_PROJECT, "");
  public static final Approval ALWAYS_EVERYWHERE = new Approval(Kind.ALWAYS_EVERYWHERE, "");
  public static final Approval DENY = new Approval(Kind.DENY, "");
  public static final Approval UNATTENDED = new Approval(Kind.UNATTENDED, "");

  /** The possible answers. */
  public enum Kind {
    ONCE,
    /** Yes, and for the rest of the session. */
    ALWAYS,
    DENY,
    /** There is no user to ask, as in a headless run. */
    UNATTENDED,
    /** Yes, and saved for later sessions in this project. */
    ALWAYS_IN_PROJECT,
    /** Yes, and saved for all of the user's projects. */
    ALWAYS_EVERYWHERE
  }

  public static Approval deny(String message) {
    return new Approval(Kind.DENY, message);
  }

  public boolean granted() {
    return kind != Kind.DENY && kind != Kind.UNATTENDED;
  }
}
