package dev.lungo.history.undo;

/**
 * The result of an undo or a redo.
 *
 * @param text for the user; after a conflict, it says what conflicts and how
 */
public record UndoReport(Result result, String text) {

  /** Unless it is {@code DONE}, no file was touched. */
  public enum Result {
    DONE,
    NOTHING_TO_DO,
    CONFLICT,
    /** The branch or HEAD has moved in a way that undo does not take back. */
    GIT_MOVED
  }
}
