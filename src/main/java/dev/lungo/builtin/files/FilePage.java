package dev.lungo.builtin.files;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.ToolException;
import dev.lungo.platform.document.LineReader;
import dev.lungo.platform.files.TextEncodings;
import dev.lungo.platform.text.Quantities;
import dev.lungo.platform.text.Truncation;
import java.io.IOException;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One page of a text as numbered lines, with a note on how to read the rest.
 *
 * @param shown the numbers of the lines that are there in full
 * @param total how many lines the text has; -1 if it was too long to count them
 */
record FilePage(String text, BitSet shown, int total) {
  private static final int MAX_LINES = 2000;
  private static final int MAX_LINE_CHARS = 2000;

  /** After the page, the lines are counted for at most this many characters. */
  private static final int MAX_COUNTED_CHARS = 4 << 20;

  /**
   * What to show.
   *
   * @param first a line number, from 1
   * @param column where in the first line to start, from 1; if given, that line may fill the page
   */
  record Range(int first, int limit, @Nullable Integer column, int maxChars) {}

  static FilePage of(
      LineReader lines, Range range, UnaryOperator<String> mask, Cancellation cancellation)
      throws ToolException, IOException, InterruptedException {
    StringBuilder text = new StringBuilder();
    BitSet shown = new BitSet();
    int last = range.first() - 1;
    String line = lines.next();
    for (; line != null && lines.number() < range.first(); line = lines.next()) {
      cancellation.check();
    }
    if (line == null && range.first() > 1) {
      throw new ToolException("The file ends at line " + lines.number() + ".");
    }
    for (int count = 0; line != null && count < Math.min(range.limit(), MAX_LINES); count++) {
      Integer column = count == 0 ? range.column() : null;
      int width = Math.min(column == null ? MAX_LINE_CHARS : Integer.MAX_VALUE, range.maxChars());
      boolean fits = line.length() <= width && (column == null || column <= 1);
      String part = fits ? line : part(line, lines, column == null ? 0 : column - 1, width, mask);
      if (count > 0 && text.length() + part.length() > range.maxChars()) {
        break;
      }
      last = lines.number();
      text.append(count == 0 ? "" : "\n").append(last).append('\t').append(part);
      shown.set(fits && last < TextEncodings.HEAD ? last : 0);
      while (lines.continues() && lines.next() != null) {
        cancellation.check();
      }
      line = lines.next();
    }
    for (long counted = 0; line != null && counted < MAX_COUNTED_CHARS; line = lines.next()) {
      counted += line.length() + 1;
    }
    int total = line == null ? lines.number() : -1;
    if (total != last) {
      text.append("\n[").append(total < 0 ? "" : Quantities.count(total, "line") + ". ");
      text.append("More with offset=").append(last + 1).append(']');
    }
    shown.clear(0);
    return new FilePage(total == 0 ? "The file is empty." : text.toString(), shown, total);
  }

  /** Returns up to {@code width} characters of a long line, whose first chunk is {@code line}. */
  private static String part(
      String line, LineReader lines, int skipped, int width, UnaryOperator<String> mask)
      throws IOException {
    String rest = mask.apply(line);
    int from = Math.max(0, skipped);
    while (rest.length() < (long) from + 2L * width && lines.continues()) {
      int dropped = Math.max(0, Math.min(from, rest.length()) - width);
      from -= dropped;
      rest = mask.apply(rest.substring(dropped) + Objects.requireNonNullElse(lines.next(), ""));
    }
    int start = Truncation.charStart(rest, from);
    int end = Truncation.charStart(rest, start + width);
    return end == rest.length()
        ? rest.substring(start)
        : rest.substring(start, end)
            + "… [Line cut. More with offset="
            + lines.number()
            + " column="
            + (Math.max(0, skipped) + end - start + 1)
            + "]";
  }
}
