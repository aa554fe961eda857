package dev.lungo.frontend.repl.input;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.reader.Buffer;

/**
 * Finds what a reader takes for one character, such as a flag or a letter with its accents. JLine
 * counts code points, and so does every position here.
 */
final class Glyphs {
  /** No character below this one joins the one before it. */
  private static final int FIRST_COMBINING = 0x300;

  /** How far around a position the text is looked at. */
  private static final int REACH = 64;

  private Glyphs() {}

  /** Where the glyph begins that holds the code point at a position. */
  static int start(Buffer text, int at) {
    if (text.atChar(at) < FIRST_COMBINING) {
      return at;
    }
    int from = at;
    while (from > 0 && at - from < REACH && text.atChar(from) >= FIRST_COMBINING) {
      from--;
    }
    for (int end = end(text, from); end <= at; end = end(text, from)) {
      from = end;
    }
    return from;
  }

  /** Where the glyph ends that begins at a position. */
  static int end(Buffer text, int at) {
    if (text.atChar(at + 1) < FIRST_COMBINING) {
      return Math.min(at + 1, text.length());
    }
    String rest = text.substring(at, Math.min(text.length(), at + REACH));
    Matcher glyph = Cluster.PATTERN.matcher(rest);
    return at + (glyph.lookingAt() ? rest.codePointCount(0, glyph.end()) : 1);
  }

  /**
   * Where Backspace deletes back to. In scripts such as Thai, Hindi and Arabic each mark is typed
   * by itself, and is deleted by itself.
   */
  static int backspace(Buffer text, int at) {
    int start = start(text, at - 1);
    if (start == at - 1) {
      return start;
    }
    return switch (Character.UnicodeScript.of(text.atChar(start))) {
      case COMMON, UNKNOWN, LATIN, GREEK, CYRILLIC, HANGUL, HAN, HIRAGANA, KATAKANA -> start;
      default -> at - 1;
    };
  }

  /** It is compiled only for a text that needs it. */
  private static final class Cluster {
    static final Pattern PATTERN = Pattern.compile("\\X");
  }
}
