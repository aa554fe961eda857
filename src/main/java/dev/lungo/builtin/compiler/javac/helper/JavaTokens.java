package dev.lungo.builtin.compiler.javac.helper;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Splits Java into tokens. It is far quicker than javac's parser, and accepts any text. */
public final class JavaTokens {
  private static final String OPERATORS = "+-*&|^%!=<>:?~";

  private JavaTokens() {}

  /** The tokens, without comments. One with a Unicode escape stays, since that may be an error. */
  static List<String> of(String text) {
    List<String> tokens = new ArrayList<>();
    for (int at = next(text, 0); at < text.length(); ) {
      int end = end(text, at);
      tokens.add(text.substring(at, end));
      at = next(text, end);
    }
    return tokens;
  }

  /** Whether two texts have the same tokens. Their common start is read only once. */
  public static boolean areSame(String one, String other) {
    int common = Arrays.mismatch(one.toCharArray(), other.toCharArray());
    int start = 0;
    for (int end = 0; end < common; end = end(one, end)) {
      start = end;
    }
    return common < 0 || of(one.substring(start)).equals(of(other.substring(start)));
  }

  /** Where the first token from a position on begins, or the text's length. */
  private static int next(String text, int from) {
    int at = from;
    while (at < text.length() && (text.charAt(at) <= ' ' || isHarmlessComment(text, at))) {
      at = end(text, at);
    }
    return at;
  }

  private static boolean isHarmlessComment(String text, int at) {
    String comment = isComment(text, at) ? text.substring(at, endOfComment(text, at)) : "";
    return (comment.startsWith("//") || comment.endsWith("*/")) && !comment.contains("\\u");
  }

  private static boolean isComment(String text, int at) {
    return text.startsWith("//", at) || text.startsWith("/*", at);
  }

  /** The end of the token, comment or blank that begins at a position. */
  private static int end(String text, int at) {
    char first = text.charAt(at);
    int end = at + 1;
    if (first <= ' ') {
      return end;
    } else if (first == '/' && isComment(text, at)) {
      return endOfComment(text, at);
    } else if (first == '"' || first == '\'') {
      return endOfLiteral(text, at);
    } else if (isWordPart(first)) {
      while (end < text.length() && isWordPart(text.charAt(end))) {
        end++;
      }
    } else if (OPERATORS.indexOf(first) >= 0) {
      while (end < text.length() && OPERATORS.indexOf(text.charAt(end)) >= 0) {
        end++;
      }
    }
    return end;
  }

  /** Whether a token is a name or a keyword. */
  static boolean isWord(String token) {
    return !token.isEmpty() && Character.isJavaIdentifierStart(token.codePointAt(0));
  }

  private static boolean isWordPart(char letter) {
    return Character.isJavaIdentifierPart(letter) || Character.isSurrogate(letter);
  }

  private static int endOfComment(String text, int start) {
    if (text.charAt(start + 1) == '*') {
      int close = text.indexOf("*/", start + 2);
      return close < 0 ? text.length() : close + 2;
    }
    int end = start;
    while (end < text.length() && text.charAt(end) != '\n' && text.charAt(end) != '\r') {
      end++;
    }
    return end;
  }

  private static int endOfLiteral(String text, int start) {
    String quote = text.startsWith("\"\"\"", start) ? "\"\"\"" : text.substring(start, start + 1);
    for (int at = start + quote.length(); at < text.length(); at++) {
      if (text.charAt(at) == '\\') {
        at++;
      } else if (text.startsWith(quote, at)) {
        return at + quote.length();
      } else if (text.charAt(at) == '\n' && quote.length() == 1) {
        return at;
      }
    }
    return text.length();
  }
}
