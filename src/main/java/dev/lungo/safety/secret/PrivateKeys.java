package dev.lungo.safety.secret;

import java.util.ArrayList;
import java.util.List;

/** Finds private keys in any text by their PEM header, {@code -----BEGIN ... PRIVATE KEY}. */
final class PrivateKeys {
  static final String NAME = "private-key";

  private static final String MARKER = "PRIVATE KEY";
  private static final int SHORTEST_LINE = 40;

  /** The most that may stand between two lines: a header, a line number, a file's name. */
  private static final int LONGEST_GAP = 200;

  private PrivateKeys() {}

  /**
   * The body of each key, which may be cut off. Source code that only mentions the header has none.
   */
  static List<SecretSpan> in(String text) {
    List<SecretSpan> bodies = new ArrayList<>();
    for (int at = text.indexOf(MARKER); at >= 0; at = text.indexOf(MARKER, at)) {
      String before = text.substring(Math.max(0, at - 24), at);
      at += MARKER.length();
      if (before.contains("--BEGIN ")) {
        SecretSpan body = body(text, at);
        if (body.start() >= 0) {
          bodies.add(body);
          at = body.end();
        }
      }
    }
    return bodies;
  }

  private static SecretSpan body(String text, int from) {
    int start = -1;
    int end = from;
    int runStart = from;
    int runEnd = from;
    // The value is the key's lines without what stands between them, such as line numbers.
    StringBuilder key = new StringBuilder();
    for (int at = from; at < text.length() && at - end <= LONGEST_GAP; at++) {
      int run = at;
      while (at < text.length() && isBase64(text.charAt(at))) {
        at++;
      }
      boolean escape = text.charAt(run - 1) == '\\'; // The n of a \n in JSON is no part of it.
      run += escape ? 1 : 0;
      if (at > run && !(text.startsWith("\t", at) && at - run < 8)) {
        runStart = run;
        runEnd = at;
      }
      if (at - run >= SHORTEST_LINE && text.substring(run, at).chars().distinct().count() > 8) {
        start = start < 0 ? run : start;
        end = at;
        key.append(text, run, at).append('\n');
      }
      if (start >= 0 && text.startsWith("-----END", at)) {
        return span(start, runEnd, key.append(text, Math.max(runStart, end), runEnd));
      }
    }
    return span(start, end, key);
  }

  private static SecretSpan span(int start, int end, StringBuilder key) {
    return new SecretSpan(
        start, end, new Secret(NAME, key.toString().strip(), Secret.Strength.RANDOM));
  }

  private static boolean isBase64(char letter) {
    return letter < 128 && (Character.isLetterOrDigit(letter) || "+/=".indexOf(letter) >= 0);
  }
}
