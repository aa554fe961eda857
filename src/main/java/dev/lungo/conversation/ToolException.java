package dev.lungo.conversation;

/**
 * A tool call that cannot be carried out. The model reads the message, so it should name the cause
 * and the fix.
 */
public final class ToolException extends Exception {
  private static final long serialVersionUID = 1;

  public ToolException(String message) {
    super(message);
  }

  public ToolException(String message, Throwable cause) {
    super(message, cause);
  }
}
