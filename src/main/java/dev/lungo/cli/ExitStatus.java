package dev.lungo.cli;

import dev.lungo.conversation.Outcome;

/** The exit statuses, on which scripts depend. */
public final class ExitStatus {
  public static final int DONE = 0;
  static final int FAILED = 1;
  static final int USAGE = 2;
  static final int LIMIT = 3;
  static final int UNVERIFIED = 4;
  static final int INCOMPLETE = 5;
  static final int INTERRUPTED = 130;

  private ExitStatus() {}

  static int of(Outcome outcome) {
    if (outcome instanceof Outcome.Answered) {
      return DONE;
    } else if (outcome instanceof Outcome.StepCapReached || outcome instanceof Outcome.Stopped) {
      return LIMIT;
    } else if (outcome instanceof Outcome.Unverified) {
      return UNVERIFIED;
    } else if (outcome instanceof Outcome.Incomplete) {
      return INCOMPLETE;
    }
    return outcome instanceof Outcome.Interrupted ? INTERRUPTED : FAILED;
  }
}
