package dev.lungo.builtin.compiler.tests.runner;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Shortens a printed stack trace to its messages and the project's own frames. */
public final class FailureText {
  private static final int MAX_MESSAGE = 1000;
  private static final int MAX_FRAMES = 6;
  private static final int MAX_CAUSES = 4;
  private static final int AROUND_DIFFERENCE = 60;

  /** The groups are the class, and the rest from its simple name on. */
  private static final Pattern FRAME =
      Pattern.compile("\t+at (?:\\S*/)?((?:[\\w$]+\\.)*?([\\w$]+))(\\.[^.(]+\\(.*\\))");

  private static final Pattern START_OF_CAUSE =
      Pattern.compile("\n\t*(?=Caused by: |Suppressed: )");
  private static final Pattern END_OF_MESSAGE = Pattern.compile("\n\t+(at |\\.\\.\\. \\d+ more)");
  private static final Pattern VALUES =
      Pattern.compile("(?s)[eE]xpected: ?(.*?)\\s+but was: ?(.*)");

  /** These types say no more than that a test failed. */
  private static final String ASSERTION =
      "(?m)^\t?[\\w.]{0,80}\\.(Assertion(Failed)?Error|ComparisonFailure|MultipleFailuresError): ";

  private FailureText() {}

  /** {@code isOwn} is asked about the names of classes. */
  public static String of(String trace, Predicate<String> isOwn) {
    List<String> parts =
        new ArrayList<>(List.of(START_OF_CAUSE.split(trace.replace("\r\n", "\n"))));
    while (parts.size() > MAX_CAUSES) {
      parts.remove(1); // The first says what failed, and the last ones say why.
    }
    List<String> lines = new ArrayList<>();
    for (String part : parts) {
      String message = END_OF_MESSAGE.split(part, 2)[0].strip();
      // A failure that gathers others has quoted them already.
      String quoted = message.replaceFirst("^Suppressed: \\S+ ", "");
      if (lines.isEmpty() || quoted.equals(message) || !lines.get(0).contains(quoted)) {
        lines.add(shortened(message));
      }
      List<String> frames = new ArrayList<>();
      for (Matcher frame = FRAME.matcher(part); frame.find(); ) {
        String line = "  at " + frame.group(2) + frame.group(3);
        if (!frames.contains(line) && !lines.contains(line) && isOwn.test(frame.group(1))) {
          frames.add(line);
        }
      }
      while (frames.size() > MAX_FRAMES) {
        frames.remove(MAX_FRAMES - 2); // The innermost frames stay, and those of the test.
      }
      lines.addAll(frames);
    }
    return String.join("\n", lines);
  }

  private static String shortened(String whole) {
    String message =
        whole.replaceAll(ASSERTION, "").replaceFirst("^(Caused by: )?java\\.lang\\.", "$1").strip();
    if (message.length() <= MAX_MESSAGE) {
      return message;
    }
    String ends =
        message.substring(0, MAX_MESSAGE / 2)
            + " … "
            + message.substring(message.length() - MAX_MESSAGE / 4);
    Matcher values = VALUES.matcher(message);
    int at =
        values.find()
            ? Arrays.mismatch(values.group(1).toCharArray(), values.group(2).toCharArray())
            : -1;
    return at < 0
        ? ends
        : "%s\nThe first difference:\nexpected: …%s…\n but was: …%s…"
            .formatted(ends, around(values.group(1), at), around(values.group(2), at));
  }

  private static String around(String value, int at) {
    return value
        .substring(
            Math.max(0, at - AROUND_DIFFERENCE), Math.min(value.length(), at + AROUND_DIFFERENCE))
        .replace("\n", "\\n");
  }
}
