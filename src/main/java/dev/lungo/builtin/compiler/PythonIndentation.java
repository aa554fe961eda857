package dev.lungo.builtin.compiler;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Checks Python's indentation by the rules of its tokenizer, since tree-sitter accepts any. It
 * stays silent once a string or a bracket is not closed, which is for the grammar to report.
 */
final class PythonIndentation {
  private static final Pattern FORMAT_PREFIX = Pattern.compile("(?i)\\b(?:r?[ft]|[ft]r)\\z");

  private final String text;
  private int at;

  /** The last character of the latest statement, without comments and white space. */
  private char last;

  /** The index of each line end inside brackets, with the indentation of its statement. */
  private final NavigableMap<Integer, Integer> continuations = new TreeMap<>();

  /** An indentation measured in two ways. Python refuses it if the width of a tab matters. */
  private record Level(int columns, int characters) {}

  private PythonIndentation(String text) {
    this.text = text;
  }

  static Optional<SyntaxProblem> check(String text) {
    return new PythonIndentation(text).check();
  }

  /**
   * The text with each line inside brackets indented at least as far as its statement. Python
   * ignores the indentation there, but tree-sitter may take it for the end of a block.
   */
  static String indentContinuations(String text) {
    PythonIndentation reader = new PythonIndentation(text);
    reader.check();
    StringBuilder indented = new StringBuilder();
    int copied = 0;
    for (Map.Entry<Integer, Integer> line : reader.continuations.entrySet()) {
      indented.append(text, copied, line.getKey() + 1).append(" ".repeat(line.getValue()));
      copied = line.getKey() + 1;
    }
    return indented.append(text, copied, text.length()).toString();
  }

  private Optional<SyntaxProblem> check() {
    Deque<Level> levels = new ArrayDeque<>(List.of(new Level(0, 0)));
    while (at < text.length()) {
      Level level = readIndentation();
      if (at == text.length() || text.charAt(at) == '#' || text.charAt(at) == '\n') {
        at = endOfLine() + 1;
        continue;
      }
      boolean deeper = level.columns() > levels.element().columns();
      if (deeper != (last == ':')) {
        return problem(deeper ? "unexpected indent" : "expected an indented block");
      }
      while (level.columns() < levels.element().columns()) {
        levels.pop();
      }
      Level outer = levels.element();
      if (!deeper && level.columns() != outer.columns()) {
        return problem("unindent does not match any outer indentation level");
      } else if (deeper ? level.characters() <= outer.characters() : !level.equals(outer)) {
        return problem("inconsistent use of tabs and spaces in indentation");
      } else if (deeper) {
        levels.push(level);
      }
      int start = at;
      if (!readStatement(level)) {
        continuations.tailMap(start).clear();
        return Optional.empty();
      }
    }
    at = text.stripTrailing().length();
    return last == ':' ? problem("expected an indented block after this") : Optional.empty();
  }

  private Level readIndentation() {
    int columns = 0;
    int characters = 0;
    for (; at < text.length() && " \t\f".indexOf(text.charAt(at)) >= 0; at++) {
      char space = text.charAt(at);
      columns = space == '\f' ? 0 : space == '\t' ? columns / 8 * 8 + 8 : columns + 1;
      characters = space == '\f' ? 0 : characters + 1;
    }
    return new Level(columns, characters);
  }

  /** Moves past one logical line. Returns false if something in it is not closed. */
  private boolean readStatement(Level level) {
    int depth = 0;
    while (at < text.length() && (depth > 0 || text.charAt(at) != '\n')) {
      char letter = text.charAt(at);
      if (letter == '#') {
        at = endOfLine();
      } else if (letter == '\\') {
        at += 2;
      } else if (letter == '"' || letter == '\'') {
        last = letter;
        if (!readString(String.valueOf(letter))) {
          return false;
        }
      } else {
        if (letter == '\n') {
          continuations.put(at, level.columns());
        }
        depth += "([{".indexOf(letter) >= 0 ? 1 : ")]}".indexOf(letter) >= 0 ? -1 : 0;
        last = Character.isWhitespace(letter) ? last : letter;
        at++;
      }
    }
    at++;
    return depth == 0;
  }

  /** Since Python 3.12, a field of an f-string may hold strings in the f-string's own quotes. */
  private boolean readString(String quote) {
    String end = text.startsWith(quote.repeat(3), at) ? quote.repeat(3) : quote;
    boolean hasFields =
        FORMAT_PREFIX
            .matcher(text)
            .region(Math.max(0, at - 3), at)
            .useTransparentBounds(true)
            .find();
    int fields = 0;
    for (at += end.length(); fields > 0 || !text.startsWith(end, at); ) {
      char letter = at < text.length() ? text.charAt(at) : '\n';
      if (at >= text.length() || (end.length() == 1 && letter == '\n' && fields == 0)) {
        return false;
      } else if (fields > 0 && (letter == '"' || letter == '\'')) {
        if (!readString(String.valueOf(letter))) {
          return false;
        }
      } else if ((letter == '\\' && !text.startsWith("{", at + 1))
          || (fields == 0 && text.startsWith("{{", at))) {
        at += 2;
      } else {
        fields += !hasFields ? 0 : letter == '{' ? 1 : letter == '}' && fields > 0 ? -1 : 0;
        at++;
      }
    }
    at += end.length();
    return true;
  }

  private int endOfLine() {
    int end = text.indexOf('\n', at);
    return end < 0 ? text.length() : end;
  }

  private Optional<SyntaxProblem> problem(String message) {
    int line = 1 + (int) text.chars().limit(at).filter(letter -> letter == '\n').count();
    return Optional.of(new SyntaxProblem(line, message));
  }
}
