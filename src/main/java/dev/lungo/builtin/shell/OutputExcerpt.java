package dev.lungo.builtin.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.Quantities;
import dev.lungo.platform.text.Truncation;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Chooses what the model sees of a command's long output. Cuts fall at line ends where there are
 * any, so that a secret is still whole when it is masked.
 *
 * @param start the output's first few thousand characters
 * @param end its last few thousand
 */
record OutputExcerpt(String start, String end, long bytes, long lines) {
  private static final int MAX_ERROR_CHARS = 300;
  private static final int LINES_AFTER_ERROR = 3;
  private static final int ERROR_BUDGET = 4000;
  private static final int SAMPLE = 8000;
  private static final int PAGE_HEAD = OutputLog.MAX_UNCUT_BYTES * 3 / 4;
  private static final int PAGE_TAIL = OutputLog.MAX_UNCUT_BYTES / 6;

  /** Whether it is mostly lines that differ only in their numbers, or that report progress. */
  boolean isLog() {
    Set<String> shapes = new HashSet<>();
    int routine = 0;
    String sample = PlainText.strip(tail(SAMPLE));
    for (String line : sample.split("\n", -1)) {
      String shape = Progress.NO_LETTERS.matcher(line).replaceAll("");
      boolean repeats = !shape.isEmpty() && !shapes.add(shape);
      routine += repeats || Progress.LINE.matcher(line).lookingAt() ? line.length() + 1 : 0;
    }
    return routine > sample.length() * 0.85;
  }

  /**
   * The excerpt for the log of a successful command, where usually only the final summary matters.
   */
  String brief(String where) {
    return ends(120, 400, where);
  }

  /**
   * The excerpt for output that is meant to be read, such as a file: nearly as long as uncut
   * output.
   */
  String page(String where) {
    byte[] last = end.getBytes(UTF_8);
    return ends(
        new String(start.getBytes(UTF_8), 0, PAGE_HEAD, UTF_8).length(),
        new String(last, last.length - PAGE_TAIL, PAGE_TAIL, UTF_8).length(),
        where);
  }

  /**
   * The excerpt for a failure: both ends, and the error lines that {@code whole} has between them.
   */
  String withErrors(String where, String whole) {
    String head = head(800);
    String tail = tail(5000);
    String errors = errors(whole, countLines(head), lines - countLines(tail));
    return head
        + gap(head, tail, where)
        + (errors.isEmpty() ? "]\n" : ". Errors among them:]\n" + errors + "[The end:]\n")
        + tail;
  }

  private String ends(int first, int last, String where) {
    String head = head(first);
    String tail = tail(last);
    return head + gap(head, tail, where) + "]\n" + tail;
  }

  private String head(int max) {
    return Truncation.headLines(start, 1, max) + "\n";
  }

  private String tail(int max) {
    // A long line is cut, not dropped, when only a few short lines follow it.
    return Truncation.tailLines(end, max, max * 3 / 4);
  }

  private String gap(String head, String tail, String where) {
    long left = Math.max(0, lines - countLines(head) - countLines(tail));
    long kilobytes = (bytes - head.length() - tail.length()) / 1000;
    return "["
        + (left == 0 ? "" : Quantities.count(left, "line") + ", ")
        + kilobytes
        + " KB left out; "
        + where;
  }

  /** Numbered lines that look like errors, each with the few that follow it. */
  private static String errors(String whole, long after, long last) {
    StringBuilder found = new StringBuilder();
    Set<String> known = new HashSet<>();
    int following = 0;
    int at = 0;
    for (long number = 1;
        number <= last && at < whole.length() && found.length() < ERROR_BUDGET;
        number++) {
      int next = whole.indexOf('\n', at) < 0 ? whole.length() : whole.indexOf('\n', at);
      int cut = Truncation.charStart(whole, Math.min(next, at + MAX_ERROR_CHARS));
      String line = PlainText.strip(whole.substring(at, cut));
      at = next + 1;
      if (number > after && Errors.LINE.matcher(line).find() && known.add(line)) {
        following = LINES_AFTER_ERROR + 1;
      }
      if (following > 0) {
        following--;
        found.append(number).append(": ").append(line).append('\n');
      }
    }
    return found.toString();
  }

  private static int countLines(String text) {
    int count = 0;
    for (int at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
      count++;
    }
    return count;
  }

  /** Matches the progress lines of builds, installers and test runners. */
  private static final class Progress {
    static final Pattern NO_LETTERS = Pattern.compile("\\P{L}+");
    static final Pattern LINE =
        Pattern.compile(
            "\\s{0,20}(\\[(INFO|DEBUG|WARN|[ \\d]+[%/])|> Task |ok\\s|PASS\\b|[✓✔]|=== RUN|--- PASS"
                + "|(Compiling|Download(ing|ed)|Collecting|Installing|Requirement|Unpacking) )"
                + "|.{0,200}( PASSED\\b|\\.\\.\\. ok$|\\[[ \\d]+%]$)");
  }

  /** Matches error lines, but not "Errors: 0" or "0 failed". Compiled on first use. */
  private static final class Errors {
    static final Pattern LINE =
        Pattern.compile(
            "(?i)(?<!\\b0 )(error|exception|fail(ed|ure|ing)?|fatal|panic(ked)?|traceback)\\b"
                + "(?![:=] ?0\\b)|assert|^\\s*not ok\\b|[✗✘✕✖●]");
  }
}
