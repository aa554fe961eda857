package dev.lungo.safety.permission;

import java.util.ArrayList;
import java.util.List;

/** Text in which {@code *} stands for anything, and {@code \*} for a star. */
final class WildcardPattern {
  /** The plain text before, between and after the stars. */
  private final List<String> pieces = new ArrayList<>();

  WildcardPattern(String pattern) {
    StringBuilder piece = new StringBuilder();
    for (int at = 0; at < pattern.length(); at++) {
      if (pattern.startsWith("\\*", at)) {
        piece.append(pattern.charAt(++at));
      } else if (pattern.charAt(at) == '*') {
        pieces.add(piece.toString());
        piece.setLength(0);
      } else {
        piece.append(pattern.charAt(at));
      }
    }
    pieces.add(piece.toString());
  }

  /** The pattern that matches this text alone. */
  static String quote(String text) {
    return text.replace("*", "\\*");
  }

  boolean isExact() {
    return pieces.size() == 1;
  }

  /** The text that every match begins with. */
  String start() {
    return pieces.get(0);
  }

  boolean matches(String text) {
    if (isExact() || !text.startsWith(start())) {
      return text.equals(start());
    }
    int at = start().length();
    for (String piece : pieces.subList(1, pieces.size() - 1)) {
      at = text.indexOf(piece, at);
      if (at < 0) {
        return false;
      }
      at += piece.length();
    }
    String end = pieces.get(pieces.size() - 1);
    return text.length() - at >= end.length() && text.endsWith(end);
  }
}
