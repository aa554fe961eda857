package dev.lungo.provider;

/**
 * The result of one check.
 *
 * @param detail what was found and, unless it is fine, the cure
 */
public record CheckResult(Verdict verdict, String subject, String detail) {

  /** Whether lungo can work so. */
  public enum Verdict {
    OK,
    WARNING,
    FAILED
  }

  public static CheckResult ok(String subject, String detail) {
    return new CheckResult(Verdict.OK, subject, detail);
  }

  public static CheckResult warning(String subject, String detail) {
    return new CheckResult(Verdict.WARNING, subject, detail);
  }

  public static CheckResult failed(String subject, String detail) {
    return new CheckResult(Verdict.FAILED, subject, detail);
  }
}
