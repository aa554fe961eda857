package dev.lungo.conversation;

/**
 * A mistake in the flags, settings or set-up. The user reads the message, so it should name the
 * cause and the fix.
 */
public final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public UsageException(String message) {
    super(message);
  }

  public UsageException(String message, Throwable cause) {
    super(message, cause);
  }
}
