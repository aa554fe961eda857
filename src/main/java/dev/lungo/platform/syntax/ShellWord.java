package dev.lungo.platform.syntax;

import java.util.ArrayList;
import java.util.List;

/**
 * One word of a shell command.
 *
 * @param source the word as it was written
 * @param pattern the word after expansion, with {@link #UNKNOWN} for each part that is only known
 *     at run time, and a backslash before each special character that was quoted
 */
public record ShellWord(String source, String pattern) {
  /** Stands for any text, or any number of words. No real argument can hold it. */
  public static final char UNKNOWN = '\0';

  private static final String SPECIAL = "\\*?[]{},";
  private static final int MAX_ALTERNATIVES = 64;

  /** A word that the shell does not expand. */
  public static ShellWord literal(String text) {
    return new ShellWord(text, quote(text));
  }

  public static ShellWord unknown(String source) {
    return new ShellWord(source, String.valueOf(UNKNOWN));
  }

  /** The text as a part of a {@link #pattern} that matches only itself. */
  public static String quote(String text) {
    StringBuilder quoted = new StringBuilder(text.length());
    for (int at = 0; at < text.length(); at++) {
      char character = text.charAt(at);
      quoted.append(SPECIAL.indexOf(character) < 0 ? "" : "\\").append(character);
    }
    return quoted.toString();
  }

  /** What the program is given, unless the word is a glob that matches files. */
  public String value() {
    StringBuilder value = new StringBuilder(pattern.length());
    for (int at = 0; at < pattern.length(); at++) {
      if (pattern.charAt(at) == '\\' && at + 1 < pattern.length()) {
        at++;
      }
      value.append(pattern.charAt(at));
    }
    return value.toString();
  }

  public boolean isKnown() {
    return pattern.indexOf(UNKNOWN) < 0;
  }

  public boolean isGlob() {
    int set = find("[", 0);
    return find("*?", 0) >= 0 || (set >= 0 && find("]", set) >= 0);
  }

  /** Expands braces: {@code a{b,c}} becomes {@code ab} and {@code ac}. */
  List<ShellWord> alternatives() {
    int open = find("{", 0);
    int close = open < 0 ? -1 : find("}", open);
    if (close < 0 || (find(",", open) < 0 && pattern.indexOf("..", open) < 0)) {
      return List.of(this);
    }
    String head = pattern.substring(0, open);
    List<ShellWord> words = new ArrayList<>();
    int from = open + 1;
    for (int end = find(",}", from); from <= close; end = find(",}", from)) {
      String one = head + pattern.substring(from, end) + pattern.substring(close + 1);
      words.add(new ShellWord(new ShellWord("", one).value(), one));
      from = end + 1;
      if (words.size() > MAX_ALTERNATIVES) {
        break;
      }
    }
    boolean simple =
        words.size() > 1
            && words.size() <= MAX_ALTERNATIVES
            && find("{", open + 1) < 0
            && words.stream()
                .noneMatch(word -> word.pattern.isEmpty() || word.source.startsWith("~"));
    return simple ? words : List.of(new ShellWord(source, head + UNKNOWN));
  }

  /** The index of the first of these characters that is not quoted, or -1. */
  private int find(String characters, int from) {
    for (int at = from; at < pattern.length(); at++) {
      if (pattern.charAt(at) == '\\') {
        at++;
      } else if (characters.indexOf(pattern.charAt(at)) >= 0) {
        return at;
      }
    }
    return -1;
  }
}
