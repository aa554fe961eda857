package dev.lungo.conversation;

/**
 * One line of {@code /status} or of {@code doctor}.
 *
 * @param subject a word or two, such as {@code skill}; lines with one subject are shown together
 * @param detail what was found and, for a problem, how to fix it
 */
public record StatusEntry(Verdict verdict, String subject, String detail) {
  /** Whether lungo can work with what was found. {@code lungo doctor} fails on a failed entry. */
  public enum Verdict {
    OK,
    WARNING,
    FAILED
  }

  public static StatusEntry ok(String subject, String detail) {
    return new StatusEntry(Verdict.OK, subject, detail);
  }

  public static StatusEntry warning(String subject, String detail) {
    return new StatusEntry(Verdict.WARNING, subject, detail);
  }

  public static StatusEntry failed(String subject, String detail) {
    return new StatusEntry(Verdict.FAILED, subject, detail);
  }
}
