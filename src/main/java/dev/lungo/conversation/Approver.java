package dev.lungo.conversation;

/** Asks the user whether a tool call may run. Each front end supplies one. */
@FunctionalInterface
public interface Approver {

  /** Blocks until the user answers. The thread is interrupted if the turn is cancelled. */
  Approval ask(Request request) throws InterruptedException;

  /**
   * A call that needs the user's permission.
   *
   * @param reason completes "asking because …"
   * @param always what an answer of "always" would cover; empty if that answer is not offered
   * @param flag the command-line flag that would allow the call; empty if none would
   * @param everywhere whether "always" should first be offered for all projects, not for this one
   */
  record Request(
      ToolCall call, Effect effect, String reason, String always, String flag, boolean everywhere) {
    public Request(ToolCall call, Effect effect, String reason, String always, String flag) {
      this(call, effect, reason, always, flag, false);
    }
  }
}
