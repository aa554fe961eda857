package dev.lungo.model;

/**
 * A request that got no usable reply. The user reads the message, so it should name the cause and
 * the fix.
 */
public class ModelException extends Exception {
  private static final long serialVersionUID = 1;

  public ModelException(String message) {
    super(message);
  }

  public ModelException(String message, Throwable cause) {
    super(message, cause);
  }

  /**
   * The request does not fit the context window. {@link Model#contextWindow} may now return a
   * corrected size.
   */
  public static final class Overflow extends ModelException {
    private static final long serialVersionUID = 1;

    public Overflow(String message) {
      super(message);
    }
  }
}
