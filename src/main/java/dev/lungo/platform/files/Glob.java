package dev.lungo.platform.files;

import java.util.Map;

/**
 * A pattern for paths with {@code *}, {@code ?}, {@code [a-z]} and {@code **}, as in a {@code
 * .gitignore}: one without a slash matches a name at any depth. Matching never backtracks further
 * than the last star, so no pattern can hang it.
 */
public final class Glob {
  private static final String ANY_FOLDERS = "**";

  /** The members of each POSIX class, such as {@code [:digit:]}, up to the end of a set. */
  private static final Map<String, String> CLASSES =
      Map.ofEntries(
          Map.entry("alnum", "a-zA-Z0-9]"),
          Map.entry("alpha", "a-zA-Z]"),
          Map.entry("blank", " \t]"),
          Map.entry("cntrl", "\0-\037\177]"),
          Map.entry("digit", "0-9]"),
          Map.entry("graph", "\\!-~]"),
          Map.entry("lower", "a-z]"),
          Map.entry("print", " -~]"),
          Map.entry("punct", "\\!-/:-@[-`{-~]"),
          Map.entry("space", " \t\n\r]"),
          Map.entry("upper", "A-Z]"),
          Map.entry("xdigit", "0-9a-fA-F]"));

  private final String[] parts;
  private final boolean anchored;

  /** The plain text that the pattern ends with, which rules out most paths at once. */
  private final String ending;

  public Glob(String pattern) {
    anchored = pattern.indexOf('/') >= 0;
    String whole = pattern.endsWith("/**") ? pattern + "/*" : pattern;
    parts = (whole.startsWith("/") ? whole.substring(1) : whole).split("/", -1);
    int plain = whole.length();
    while (plain > 0 && "*?]\\/".indexOf(whole.charAt(plain - 1)) < 0) {
      plain--;
    }
    ending = whole.substring(plain);
  }

  /** Whether the pattern matches a relative path. */
  public boolean matches(String path) {
    return matches(path, 0);
  }

  /** Whether the pattern matches the part of a path that starts at {@code from}. */
  public boolean matches(String path, int from) {
    if (!path.endsWith(ending)) {
      return false;
    } else if (!anchored) {
      return matchesName(parts[0], path, path.lastIndexOf('/') + 1, path.length());
    }
    int part = 0;
    int retryPart = -1;
    int retryAt = 0;
    for (int at = from; at <= path.length(); ) {
      int end = endOfName(path, at);
      if (part < parts.length && parts[part].equals(ANY_FOLDERS)) {
        retryPart = ++part;
        retryAt = at;
      } else if (part < parts.length && matchesName(parts[part], path, at, end)) {
        part++;
        at = end + 1;
      } else if (retryPart < 0) {
        return false;
      } else {
        part = retryPart;
        retryAt = endOfName(path, retryAt) + 1;
        at = retryAt;
      }
    }
    return part == parts.length;
  }

  private static int endOfName(String path, int from) {
    int slash = path.indexOf('/', from);
    return slash < 0 ? path.length() : slash;
  }

  private static boolean matchesName(String pattern, String path, int from, int to) {
    int next = 0;
    int retryNext = -1;
    int retryAt = 0;
    for (int at = from; at < to; ) {
      if (next < pattern.length() && pattern.charAt(next) == '*') {
        retryNext = ++next;
        retryAt = at;
        continue;
      }
      next = next < pattern.length() ? step(pattern, next, path.charAt(at++)) : -1;
      if (next < 0 && retryNext < 0) {
        return false;
      } else if (next < 0) {
        next = retryNext;
        at = ++retryAt;
      }
    }
    while (next < pattern.length() && pattern.charAt(next) == '*') {
      next++;
    }
    return next == pattern.length();
  }

  /**
   * Matches the pattern's element at {@code at} against one character. Returns the index of the
   * next element, or -1 if it does not match.
   */
  private static int step(String pattern, int at, char letter) {
    char element = pattern.charAt(at);
    if (element == '[') {
      return stepOverSet(pattern, at + 1, letter);
    } else if (element == '\\') {
      return at + 1 < pattern.length() && pattern.charAt(at + 1) == letter ? at + 2 : -1;
    }
    return element == '?' || element == letter ? at + 1 : -1;
  }

  /** As {@link #step}, for a set such as {@code [a-z]} whose members start at {@code from}. */
  private static int stepOverSet(String pattern, int from, char letter) {
    boolean negated = pattern.startsWith("!", from) || pattern.startsWith("^", from);
    int first = negated ? from + 1 : from;
    boolean found = false;
    for (int at = first; at < pattern.length(); at++) {
      if (pattern.charAt(at) == ']' && at > first) {
        return found != negated ? at + 1 : -1;
      }
      int close = pattern.startsWith("[:", at) ? pattern.indexOf(']', at) : -1;
      if (close > at + 2 && pattern.charAt(close - 1) == ':') {
        String members = CLASSES.get(pattern.substring(at + 2, close - 1));
        if (members == null) {
          return -1;
        }
        found |= stepOverSet(members, 0, letter) > 0;
        at = close;
        continue;
      }
      at = skipEscape(pattern, at);
      char low = pattern.charAt(at);
      if (pattern.startsWith("-", at + 1)
          && at + 2 < pattern.length()
          && pattern.charAt(at + 2) != ']') {
        at = skipEscape(pattern, at + 2);
      }
      found |= letter == low || (letter > low && letter <= pattern.charAt(at));
    }
    return -1;
  }

  private static int skipEscape(String pattern, int at) {
    return pattern.charAt(at) == '\\' && at + 1 < pattern.length() ? at + 1 : at;
  }
}
