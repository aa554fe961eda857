package dev.lungo.platform.text;

import java.util.HexFormat;

/** Makes text from a model, a file or a command safe to print on a terminal. */
public final class PlainText {
  private static final char ESCAPE = 0x1b;

  private PlainText() {}

  /**
   * Removes escape sequences and control characters, except line feeds and tabs. A lone CR becomes
   * a line feed.
   */
  public static String strip(String text) {
    int at = 0;
    while (at < text.length() && !isControl(text.charAt(at))) {
      at++;
    }
    if (at == text.length()) {
      return text;
    }
    StringBuilder plain = new StringBuilder(text.length()).append(text, 0, at);
    while (at < text.length()) {
      char letter = text.charAt(at++);
      if (letter == ESCAPE) {
        at = endOfSequence(text, at);
      } else if (letter == '\r' && at < text.length() && text.charAt(at) != '\n') {
        plain.append('\n');
      } else if (!isControl(letter)) {
        plain.append(letter);
      }
    }
    return plain.toString();
  }

  /** Shows control characters as escapes, for text that the user must see in full to approve it. */
  public static String reveal(String text) {
    StringBuilder shown = new StringBuilder(text.length());
    for (int at = 0; at < text.length(); at++) {
      char letter = text.charAt(at);
      if (isControl(letter)) {
        shown.append("\\u").append(HexFormat.of().toHexDigits(letter));
      } else {
        shown.append(letter);
      }
    }
    return shown.toString();
  }

  /**
   * The first non-blank line, stripped and cut to {@code max} characters. An ellipsis marks a cut.
   */
  public static String line(String text, int max) {
    String start = text.stripLeading();
    String plain = strip(Truncation.head(start, 8 * max)).strip();
    int end = plain.indexOf('\n') < 0 ? plain.length() : plain.indexOf('\n');
    if (end == plain.length() && end <= max) {
      return plain;
    }
    return Truncation.head(plain, Math.min(end, max - 1)).stripTrailing() + "…";
  }

  /** The stripped text as a Markdown code block, with a fence too long for the text to close. */
  public static String fenced(String language, String text) {
    String plain = strip(text).stripTrailing();
    int longest = 2;
    for (int at = 0, run = 0; at < plain.length(); at++) {
      run = plain.charAt(at) == '`' ? run + 1 : 0;
      longest = Math.max(longest, run);
    }
    String fence = "`".repeat(longest + 1);
    return fence + language + "\n" + plain + "\n" + fence;
  }

  /** Includes the characters that reverse the direction of text. */
  private static boolean isControl(char letter) {
    return (Character.isISOControl(letter) && letter != '\n' && letter != '\t')
        || (letter >= 0x202a && letter <= 0x202e)
        || (letter >= 0x2066 && letter <= 0x2069);
  }

  /**
   * The index after the escape sequence whose ESC is just before {@code at}. A sequence never
   * extends past the end of its line.
   */
  private static int endOfSequence(String text, int at) {
    char kind = at < text.length() ? text.charAt(at) : '\n';
    if ("]PX^_".indexOf(kind) >= 0) { // A control string, ended by BEL or another ESC.
      while (at < text.length() && "\u0007\u001b\n".indexOf(text.charAt(at)) < 0) {
        at++;
      }
      return at;
    }
    char lastParameter = kind == '[' ? '?' : '/';
    at += kind == '[' ? 1 : 0;
    while (at < text.length() && text.charAt(at) >= ' ' && text.charAt(at) <= lastParameter) {
      at++;
    }
    return at < text.length() && text.charAt(at) > lastParameter && text.charAt(at) <= '~'
        ? at + 1
        : at;
  }
}
