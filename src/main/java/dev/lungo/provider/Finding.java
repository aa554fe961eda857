package dev.lungo.provider;

/**
 * The result of one check.
 *
 * @param detail what was found and, unless it is fine, the cure
 */
public record Finding(Verdict verdict, String subject, String detail) {

  /** Whether lungo can work so. */
  public enum Verdict {
    OK,
    WARNING,
    FAILED
  }

  public static Finding ok(String subject, String detail) {
    return new Finding(Verdict.OK, subject, detail);
  }

  public static Finding warning(String subject, String detail) {
    return new Finding(Verdict.WARNING, subject, detail);
  }

  public static Finding failed(String subject, String detail) {
    return new Finding(Verdict.FAILED, subject, detail);
  }
}
