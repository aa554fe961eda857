package dev.lungo.frontend.repl.input;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds vi's text objects, which JLine lacks: the {@code iw} of {@code ciw}, or {@code a(}. */
final class TextObjects {
  private TextObjects() {}

  /** From one index of the text up to another. */
  record Range(int from, int to) {}

  /**
   * The word, or the text in quotes or brackets, that a key names at the cursor.
   *
   * @param around whether to include the spaces beside a word, or the quotes or brackets
   */
  static Optional<Range> find(String text, int cursor, int key, boolean around) {
    if (key == 'w' || key == 'W') {
      return match(key == 'w' ? "(?U)\\w+|[^\\w\\s]+|\\h+" : "\\S+|\\h+", text, cursor)
          .filter(word -> word.from() <= cursor)
          .map(word -> around ? withSpaces(text, word) : word);
    }
    Optional<Range> enclosed =
        switch (key) {
          case '"', '\'', '`' ->
              match("Q[^Q\\n]*Q".replace('Q', (char) key), text, cursor)
                  .filter(quoted -> text.lastIndexOf('\n', quoted.from()) < cursor);
          case '(', ')', 'b' -> brackets(text, cursor, '(', ')');
          case '{', '}', 'B' -> brackets(text, cursor, '{', '}');
          case '[', ']' -> brackets(text, cursor, '[', ']');
          case '<', '>' -> brackets(text, cursor, '<', '>');
          default -> Optional.empty();
        };
    return enclosed.map(all -> around ? all : new Range(all.from() + 1, all.to() - 1));
  }

  /** The first match that ends after the cursor. */
  private static Optional<Range> match(String pattern, String text, int cursor) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .filter(found -> found.end() > cursor)
        .findFirst()
        .map(found -> new Range(found.start(), found.end()));
  }

  /** Takes the spaces after a word, or else those before it. */
  private static Range withSpaces(String text, Range word) {
    int from = word.from();
    int to = word.to();
    while (text.startsWith(" ", to)) {
      to++;
    }
    while (to == word.to() && text.startsWith(" ", from - 1)) {
      from--;
    }
    return new Range(from, to);
  }

  /** The innermost pair around the cursor. */
  private static Optional<Range> brackets(String text, int cursor, char open, char close) {
    Deque<Integer> opened = new ArrayDeque<>();
    for (int at = 0; at < text.length(); at++) {
      if (text.charAt(at) == open) {
        opened.push(at);
      } else if (text.charAt(at) == close && !opened.isEmpty()) {
        int from = opened.pop();
        if (from <= cursor && cursor <= at) {
          return Optional.of(new Range(from, at + 1));
        }
      }
    }
    return Optional.empty();
  }
}
