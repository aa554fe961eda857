package dev.lungo.frontend.repl.view;

import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.Quantities;
import dev.lungo.platform.text.Truncation;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Keeps the end of a stream of text, in constant memory. Any thread may add to it. */
final class TextTail {
  private static final int KEPT = 256 * 1024;
  private static final int MAX_LINE_LENGTH = 2000;

  /** The shell skips output that comes too fast. A piece this long may follow such a gap. */
  private static final int FLOOD = 10_000;

  private final StringBuilder text = new StringBuilder();
  private long lineEnds;
  private boolean cut;
  private boolean flooded;

  synchronized void add(String more) {
    flooded |= more.length() >= FLOOD;
    for (int at = more.indexOf('\n'); at >= 0; at = more.indexOf('\n', at + 1)) {
      lineEnds++;
    }
    if (text.append(more).length() > 2 * KEPT) {
      text.delete(0, Truncation.charStart(text, text.length() - KEPT));
      cut = true;
    }
  }

  /** How many lines there have been in all. */
  synchronized long lines() {
    return lineEnds + (text.isEmpty() || text.charAt(text.length() - 1) == '\n' ? 0 : 1);
  }

  /** Such as " · 81 lines"; empty if there are none. */
  synchronized String size() {
    if (flooded) {
      return " · " + lines() + "+ lines";
    }
    return lines() == 0 ? "" : " · " + Quantities.count(lines(), "line");
  }

  synchronized String text() {
    return (cut || flooded ? "[Parts of a long output may be left out.]\n" : "") + text;
  }

  /** The last non-blank lines, the oldest first. A progress bar shows only its latest state. */
  synchronized List<String> last(int count) {
    Deque<String> lines = new ArrayDeque<>();
    for (int end = text.length(); end > 0 && lines.size() < count; ) {
      int start = text.lastIndexOf("\n", end - 1) + 1;
      int from = Truncation.charStart(text, Math.max(start, end - MAX_LINE_LENGTH));
      String line = text.substring(from, end).stripTrailing();
      String shown = PlainText.strip(line.substring(line.lastIndexOf('\r') + 1));
      if (!shown.isBlank()) {
        lines.addFirst(shown);
      }
      end = start - 1;
    }
    return List.copyOf(lines);
  }
}
