package dev.lungo.platform.files;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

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

  /** For each part, the same with its brackets as plain text; null if only sets are meant. */
  private final String @Nullable [] plainBrackets;

  public Glob(String pattern) {
    this(pattern, false);
  }

  private Glob(String pattern, boolean realPath) {
    anchored = pattern.indexOf('/') >= 0;
    List<String> names = split(pattern.startsWith("/") ? pattern.substring(1) : pattern);
    if (anchored && names.get(names.size() - 1).equals(ANY_FOLDERS)) {
      names.add("*");
    }
    parts = names.toArray(new String[0]);
    names.replaceAll(name -> name.replace("\\[", "[").replace("[", "\\["));
    plainBrackets = realPath && pattern.contains("[") ? names.toArray(new String[0]) : null;
    int plain = pattern.length();
    while (plain > 0 && "*?]\\/".indexOf(pattern.charAt(plain - 1)) < 0) {
      plain--;
    }
    ending = pattern.substring(plain);
  }

  /** A glob whose brackets also match themselves, as in a folder that is named {@code [id]}. */
  static Glob orRealPath(String pattern) {
    return new Glob(pattern, true);
  }

  /** Pieces of plain text that every matching path contains. */
  public List<String> plainRuns() {
    List<String> runs = new ArrayList<>();
    for (String part : parts) {
      for (int at = 0, start = 0; at <= part.length(); at++) {
        if (at == part.length() || "*?[\\".indexOf(part.charAt(at)) >= 0) {
          if (at > start) {
            runs.add(part.substring(start, at));
          }
          at = at < part.length() ? endOfElement(part, at) - 1 : at;
          start = at + 1;
        }
      }
    }
    return runs;
  }

  /** Splits a pattern at each slash that is not in a set. Two or more stars alone become two. */
  private static List<String> split(String pattern) {
    List<String> names = new ArrayList<>();
    for (int at = 0, start = 0; at <= pattern.length(); ) {
      int slash = pattern.startsWith("\\/", at) ? at + 1 : at;
      if (at == pattern.length() || pattern.charAt(slash) == '/') {
        String name = pattern.substring(start, at);
        boolean anyFolders = name.length() > 1 && name.replace("*", "").isEmpty();
        if (anyFolders && slash > at) {
          names.add("*"); // Before an escaped slash, git wants at least one folder.
        }
        names.add(anyFolders ? ANY_FOLDERS : name);
        start = slash + 1;
        at = start;
      } else {
        at = endOfElement(pattern, at);
      }
    }
    return names;
  }

  /** The index after the character, escape or set that starts at {@code at}. */
  private static int endOfElement(String pattern, int at) {
    if (pattern.charAt(at) != '[') {
      return skipEscape(pattern, at) + 1;
    }
    int first = at + (pattern.startsWith("[!", at) || pattern.startsWith("[^", at) ? 2 : 1);
    for (int end = first; end < pattern.length(); end = skipEscape(pattern, end) + 1) {
      if (pattern.charAt(end) == ']' && end > first) {
        return end + 1;
      }
      end = Math.max(end, endOfClass(pattern, end));
    }
    return at + 1;
  }

  /** The index of the last bracket of a POSIX class that starts at {@code at}, or -1. */
  private static int endOfClass(String pattern, int at) {
    int close = pattern.startsWith("[:", at) ? pattern.indexOf(']', at) : -1;
    return close > at + 2 && pattern.charAt(close - 1) == ':' ? close : -1;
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
      return matchesPart(0, path, path.lastIndexOf('/') + 1, path.length());
    }
    int part = 0;
    int retryPart = -1;
    int retryAt = 0;
    for (int at = from; at <= path.length(); ) {
      int end = endOfName(path, at);
      if (part < parts.length && parts[part].equals(ANY_FOLDERS)) {
        retryPart = ++part;
        retryAt = at;
      } else if (part < parts.length && matchesPart(part, path, at, end)) {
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

  private boolean matchesPart(int part, String path, int from, int to) {
    return matchesName(parts[part], path, from, to)
        || (plainBrackets != null && matchesName(plainBrackets[part], path, from, to));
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
      int close = endOfClass(pattern, at);
      if (close >= 0) {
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
