package dev.lungo.provider;

/**
 * The result of one check by {@code lungo doctor}.
 *
 * @param detail what was found and, for a problem, how to fix it
 */
public record CheckResult(Verdict verdict, String subject, String detail) {

  /** Whether lungo can work with what was found. */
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
