package dev.lungo.conversation;

import java.util.Locale;

/** The permission mode: how much lungo may do without asking, from the least to the most. */
public enum Mode {
  /** Leaves the workspace unchanged, and ends with a plan to approve. */
  PLAN,
  /** Reads, and does what rules allow; refuses the rest. */
  DONT_ASK,
  /** Reads; asks for the rest. */
  ASK,
  /** Reads and edits the workspace; asks for the rest. */
  ACCEPT_EDITS,
  /** Edits the workspace and runs sandboxed commands; asks for the rest. */
  AUTO,
  /** Does everything that no permission rule restricts. */
  BYPASS;

  /** The name that users type, such as {@code accept-edits}. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Reads one of our labels or Claude Code's name for the same mode. */
  public static Mode parse(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT).replaceAll("[-_]", "")) {
      case "plan" -> PLAN;
      case "dontask" -> DONT_ASK;
      case "ask", "default" -> ASK;
      case "acceptedits" -> ACCEPT_EDITS;
      case "auto" -> AUTO;
      case "bypass", "bypasspermissions" -> BYPASS;
      default ->
          throw new UsageException(
              "There is no mode '"
                  + text
                  + "'. Use auto, ask, accept-edits, plan, dont-ask or bypass.");
    };
  }
}
