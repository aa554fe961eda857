package dev.lungo.builtin.compiler.javac.helper;

import java.util.ArrayList;
import java.util.List;

/** Splits Java into tokens. It is far quicker than javac's parser, and accepts any text. */
public final class JavaTokens {
  private static final String OPERATORS = "+-*&|^%!=<>:?~";

  private JavaTokens() {}

  /** The tokens, without comments. One with a Unicode escape stays, since that may be an error. */
  public static List<String> of(String text) {
    List<String> tokens = new ArrayList<>();
    for (int at = 0; at < text.length(); ) {
      char first = text.charAt(at);
      int end = at + 1;
      if (first <= ' ') {
        at = end;
        continue;
      }
      boolean comment = text.startsWith("//", at) || text.startsWith("/*", at);
      if (comment) {
        end = endOfComment(text, at);
      } else if (first == '"' || first == '\'') {
        end = endOfLiteral(text, at);
      } else if (isWordPart(first)) {
        while (end < text.length() && isWordPart(text.charAt(end))) {
          end++;
        }
      } else if (OPERATORS.indexOf(first) >= 0) {
        while (end < text.length() && OPERATORS.indexOf(text.charAt(end)) >= 0) {
          end++;
        }
      }
      String token = text.substring(at, end);
      boolean unclosed = comment && token.startsWith("/*") && !token.endsWith("*/");
      if (!comment || unclosed || token.contains("\\u")) {
        tokens.add(token);
      }
      at = end;
    }
    return tokens;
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
