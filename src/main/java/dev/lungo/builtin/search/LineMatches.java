package dev.lungo.builtin.search;

import dev.lungo.platform.document.LineReader;
import dev.lungo.platform.text.Truncation;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the lines of one file that match a query, and lays them out as grep does. */
final class LineMatches {
  private static final int WIDTH = 240;
  private static final int MAX_WHOLE = 1 << 20;

  /** The chunks of a very long line overlap by this much, so that no short match is split. */
  private static final int OVERLAP = 2000;

  private final SearchQuery query;
  private final int context;
  private final UnaryOperator<String> mask;
  private final BooleanSupplier stopped;

  /**
   * @param mask hides secrets; a match that is only in a secret does not count, since it would
   *     reveal the value
   */
  LineMatches(SearchQuery query, int context, UnaryOperator<String> mask, BooleanSupplier stopped) {
    this.query = query;
    this.context = context;
    this.mask = mask;
    this.stopped = stopped;
  }

  /**
   * Returns the formatted matches, or null if no line matches. Matches past either limit are only
   * counted.
   *
   * @param view gives the part of a line that may be shown and matched
   */
  @Nullable String in(LineReader lines, UnaryOperator<String> view, int maxMatches, int maxChars)
      throws IOException {
    return layOut(lines, view, null, maxMatches, maxChars);
  }

  /** Like {@link #in}, for a pattern that may span lines. The whole text is held in memory. */
  @Nullable String across(
      String name, LineReader lines, UnaryOperator<String> view, int maxMatches, int maxChars)
      throws IOException {
    StringBuilder whole = new StringBuilder();
    for (String line = lines.next(); line != null; line = lines.next()) {
      whole.append(view.apply(line)).append(lines.continues() ? "" : "\n");
      if (whole.length() > MAX_WHOLE) {
        throw new IOException(name + " is too large for a multiline search.");
      }
    }
    String text = whole.toString();
    if (query.matchedLines(text, stopped).isEmpty()) {
      return null; // Masking is slow, and most files have no match.
    }
    text = String.join("\n", Stream.of(text.split("\n", -1)).map(mask).toList());
    return layOut(
        LineReader.of(text), line -> line, query.matchedLines(text, stopped), maxMatches, maxChars);
  }

  private @Nullable String layOut(
      LineReader lines,
      UnaryOperator<String> view,
      @Nullable BitSet matched,
      int maxMatches,
      int maxChars)
      throws IOException {
    StringBuilder text = new StringBuilder();
    Deque<String> before = new ArrayDeque<>();
    int matches = 0;
    int unshown = 0;
    int lastMatch = 0;
    int lastShown = 0;
    for (String line = lines.next(); line != null && !isStopped(lines); line = lines.next()) {
      int number = lines.number();
      String match =
          matched == null
              ? match(view.apply(line), lines)
              : matched.get(number) ? excerpt(line) : null;
      if (match != null && (++matches > maxMatches || text.length() > maxChars)) {
        unshown++;
      } else if (match != null) {
        int first = number - before.size();
        text.append(context > 0 && lastShown > 0 && first > lastShown + 1 ? "\n--" : "");
        while (!before.isEmpty()) {
          text.append('\n').append(first++).append('-').append(excerpt(before.poll()));
        }
        text.append('\n').append(number).append(':').append(match);
        lastMatch = number;
        lastShown = number;
      } else if (unshown == 0 && lastMatch > 0 && number <= lastMatch + context) {
        text.append('\n').append(number).append('-').append(excerpt(view.apply(line)));
        lastShown = number;
      } else if (context > 0) {
        before.add(view.apply(line));
        if (before.size() > context) {
          before.poll();
        }
      }
    }
    if (unshown > 0) {
      text.append(maxMatches == 0 ? " (" + unshown + ")" : "\n[" + unshown + " more in this file]");
    }
    return matches == 0 ? null : text.toString();
  }

  private boolean isStopped(LineReader lines) {
    return lines.number() % 16 == 0 && stopped.getAsBoolean();
  }

  /** The part of a line around its first match, or null. Reads a very long line to its end. */
  private @Nullable String match(String start, LineReader lines) throws IOException {
    String found = matchIn(start);
    for (String piece = start; lines.continues() && !stopped.getAsBoolean(); ) {
      piece =
          piece.substring(Math.max(0, piece.length() - OVERLAP))
              + Objects.requireNonNullElse(lines.next(), "");
      found = found == null ? matchIn(piece) : found;
    }
    return found;
  }

  private @Nullable String matchIn(String line) {
    int at = query.find(line, stopped);
    if (at < 0) {
      return null;
    }
    String masked = mask.apply(line);
    at = masked.equals(line) ? at : query.find(masked, stopped);
    return at < 0 ? null : around(masked, at);
  }

  private String excerpt(String line) {
    return around(line.length() > WIDTH ? mask.apply(line) : line, 0);
  }

  private static String around(String line, int at) {
    int start = Truncation.charStart(line, Math.min(at - WIDTH / 3, line.length() - WIDTH));
    int end = Truncation.charStart(line, start + WIDTH);
    return (start > 0 ? "…" : "") + line.substring(start, end) + (end < line.length() ? "…" : "");
  }
}
