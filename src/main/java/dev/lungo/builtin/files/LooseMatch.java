package dev.lungo.builtin.files;

import dev.lungo.platform.files.TextFile;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The fallback when an edit's old text has no exact match. It finds lines that differ only in white
 * space, and re-indents the new text to match the file.
 */
final class LooseMatch {
  private static final List<Integer> TAB_WIDTHS = List.of(4, 2, 8, 3);

  private LooseMatch() {}

  /** Empty unless the lines match in exactly one place and the new indentation is unambiguous. */
  static Optional<TextFile.Splice> find(String text, String old, String now) {
    if (old.isBlank()) {
      return Optional.empty();
    }
    boolean ended = old.endsWith("\n");
    List<String> lines = lines(text);
    List<String> sent = lines(ended ? old.substring(0, old.length() - 1) : old);
    List<String> normalised = lines.stream().map(LooseMatch::normalise).toList();
    List<String> wanted = sent.stream().map(LooseMatch::normalise).toList();
    int first = Collections.indexOfSubList(normalised, wanted);
    if (first < 0 || first != Collections.lastIndexOfSubList(normalised, wanted)) {
      return Optional.empty();
    }
    List<String> real = lines.subList(first, first + sent.size());
    int start = lines.stream().limit(first).mapToInt(line -> line.length() + 1).sum();
    int end = start + String.join("\n", real).length();
    boolean last = end == text.length();
    String body = ended && last && now.endsWith("\n") ? now.substring(0, now.length() - 1) : now;
    boolean useTabs =
        Stream.of(real, lines, lines(now))
            .flatMap(List::stream)
            .filter(line -> !line.isBlank() && width(line, 2) > 1)
            .findFirst()
            .orElse("")
            .startsWith("\t");
    return reindent(lines(body), sent, real, useTabs)
        .map(fitted -> new TextFile.Splice(start, ended && !last ? end + 1 : end, fitted));
  }

  static List<String> lines(String text) {
    return Arrays.asList(text.split("\n", -1));
  }

  /** Strips the line, collapses each run of white space to one space, and normalises it to NFC. */
  private static String normalise(String line) {
    StringBuilder normalised = new StringBuilder(line.length());
    boolean gap = false;
    for (int at = 0; at < line.length(); at++) {
      char letter = line.charAt(at);
      if (Character.isWhitespace(letter) || letter == '\u00a0') {
        gap = !normalised.isEmpty();
      } else {
        normalised.append(gap ? " " : "").append(letter);
        gap = false;
      }
    }
    return Normalizer.normalize(normalised, Normalizer.Form.NFC);
  }

  /** Lines that the model left alone stay as the file has them; the others are re-indented. */
  private static Optional<String> reindent(
      List<String> now, List<String> sent, List<String> real, boolean useTabs) {
    Shift shift = shift(sent, real, useTabs);
    if (shift == null) {
      return Optional.empty();
    }
    StringJoiner fitted = new StringJoiner("\n");
    int next = 0;
    for (int at = 0; at < now.size(); at++) {
      String line = now.get(at);
      int same = line.isEmpty() ? -1 : sent.subList(next, sent.size()).indexOf(line);
      int width = width(line, shift.tab()) + shift.columns();
      if (same >= 0) {
        fitted.add(real.get(next + same));
        next += same + 1;
      } else if (line.isBlank()) {
        fitted.add("");
      } else if (width < 0) {
        return Optional.empty();
      } else {
        int tabs = shift.useTabs() ? width / shift.tab() : 0;
        fitted.add(
            "\t".repeat(tabs) + " ".repeat(width - tabs * shift.tab()) + line.stripLeading());
      }
    }
    return Optional.of(fitted.toString());
  }

  /** How the model's indentation turns into the file's. */
  private record Shift(int tab, int columns, boolean useTabs) {}

  /** A shift that fits every line, preferably one of zero columns. Null if there is none. */
  private static @Nullable Shift shift(List<String> sent, List<String> real, boolean useTabs) {
    Shift best = null;
    for (int tab : TAB_WIDTHS) {
      Set<Integer> columns = new HashSet<>();
      for (int at = 0; at < sent.size(); at++) {
        if (!sent.get(at).isBlank()) {
          columns.add(width(real.get(at), tab) - width(sent.get(at), tab));
        }
      }
      int only = columns.iterator().next();
      if (columns.size() == 1 && (best == null || (only == 0 && best.columns() != 0))) {
        best = new Shift(tab, only, useTabs);
      }
    }
    return best;
  }

  private static int width(String line, int tab) {
    int width = 0;
    for (int at = 0; at < line.length() && " \t".indexOf(line.charAt(at)) >= 0; at++) {
      width += line.charAt(at) == '\t' ? tab : 1;
    }
    return width;
  }
}
