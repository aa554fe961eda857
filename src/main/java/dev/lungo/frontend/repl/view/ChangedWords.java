package dev.lungo.frontend.repl.view;

import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.platform.files.WordDiff;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;

/** Marks the words that differ between removed lines and the lines that replace them. */
final class ChangedWords {
  private static final int MAX_LENGTH = 5000;

  /** A line that differs by more than this is new as a whole, and marks would only be noise. */
  private static final int MAX_PERCENT = 70;

  private ChangedWords() {}

  /** Marks {@code lines} in place. The added ones follow the removed ones, and end the list. */
  static void mark(List<StyledLine> lines, int removedFrom, int addedFrom) {
    List<StyledLine> removed = lines.subList(removedFrom, addedFrom);
    List<StyledLine> added = lines.subList(addedFrom, lines.size());
    String before = joined(removed);
    String after = joined(added);
    if (!removed.isEmpty() && before.length() + after.length() <= MAX_LENGTH) {
      WordDiff words = WordDiff.of(before, after);
      mark(removed, words.removed());
      mark(added, words.added());
    }
  }

  private static void mark(List<StyledLine> lines, BitSet changed) {
    int start = 0;
    for (int at = 0; at < lines.size(); at++) {
      int end = start + lines.get(at).text().length();
      lines.set(at, marked(lines.get(at), changed.get(start, end)));
      start = end + 1;
    }
  }

  private static StyledLine marked(StyledLine line, BitSet changed) {
    String text = line.text();
    long letters = text.chars().filter(letter -> !Character.isWhitespace(letter)).count();
    long differing =
        changed.stream().filter(at -> !Character.isWhitespace(text.charAt(at))).count();
    if (100 * differing > MAX_PERCENT * letters) {
      return line;
    }
    StyledLine marked = line;
    for (int from = changed.nextSetBit(0), to; from >= 0; from = changed.nextSetBit(to)) {
      to = changed.nextClearBit(from);
      while (to + 1 < text.length() && text.charAt(to) == ' ' && changed.get(to + 1)) {
        to = changed.nextClearBit(to + 1);
      }
      String words = text.substring(from, to);
      String shown = words.isBlank() ? words : words.strip();
      int start = from + words.indexOf(shown);
      marked = marked.in(TextStyle.MARKED, start, start + shown.length());
    }
    return marked;
  }

  private static String joined(List<StyledLine> lines) {
    return lines.stream().map(StyledLine::text).collect(Collectors.joining("\n"));
  }
}
