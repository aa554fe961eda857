package dev.lungo.conversation;

/** A tool call that cannot be carried out. The model reads the message: name the cause and cure. */
public final class ToolException extends Exception {
  private static final long serialVersionUID = 1;

  public ToolException(String message) {
    super(message);
  }

  public ToolException(String message, Throwable cause) {
    super(message, cause);
  }
}
