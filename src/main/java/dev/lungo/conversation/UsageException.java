package dev.lungo.conversation;

/** Wrong flags, settings or set-up. The user reads the message: name the cause and the cure. */
public final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public UsageException(String message) {
    super(message);
  }

  public UsageException(String message, Throwable cause) {
    super(message, cause);
  }
}
