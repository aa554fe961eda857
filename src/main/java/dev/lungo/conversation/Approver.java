package dev.lungo.conversation;

/** Puts a question to the user. Each front end supplies one. */
@FunctionalInterface
public interface Approver {

  /** Blocks until the user answers. The thread is interrupted if the turn is cancelled. */
  Approval ask(Request request) throws InterruptedException;

  /**
   * A call that needs the user's leave.
   *
   * @param reason completes "asking because …"
   * @param always what an answer of "always" would cover; empty if it is not on offer
   * @param flag the command-line flag that would allow the call; empty if none would
   */
  record Request(ToolCall call, Effect effect, String reason, String always, String flag) {}
}
