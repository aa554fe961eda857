package dev.lungo.conversation;

/** How a turn ended. */
public sealed interface Outcome {

  /** The model finished. */
  record Answered(String text) implements Outcome {}

  /** The model was still working after the most steps that a turn may take. */
  record StepCapReached(int steps) implements Outcome {}

  /** A limit of time or cost, or the loop guard, ended the turn. */
  record Stopped(String reason) implements Outcome {}

  /** The model finished, but the user's check still fails. */
  record Unverified(String text, String reason) implements Outcome {}

  /**
   * The model finished, but its last change or command was refused, or the patch lacks part of the
   * work. Only {@code --task} ends in this way.
   */
  record Incomplete(String text, String reason) implements Outcome {}

  /** The turn could not go on. The conversation is still usable. */
  record Failed(String reason) implements Outcome {}

  /** The user cancelled. */
  record Interrupted() implements Outcome {}

  /** One word for it, as the screen shows it and the session file stores it. */
  default String label() {
    if (this instanceof Answered) {
      return "done";
    } else if (this instanceof Failed) {
      return "failed";
    } else if (this instanceof Unverified) {
      return "unverified";
    } else if (this instanceof Incomplete) {
      return "incomplete";
    }
    return this instanceof Interrupted ? "interrupted" : "stopped";
  }
}
