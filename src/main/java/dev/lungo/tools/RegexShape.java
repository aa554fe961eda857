package dev.lungo.tools;

import java.util.ArrayList;
import java.util.List;

/**
 * Reads just enough of an RE2 pattern to say what text it requires and how big its automaton would
 * be. Whatever it does not understand requires nothing, so it errs on the safe side.
 *
 * @param states roughly how many states the automaton has, with repeats written out
 * @param ignoresCase whether any part does; the required text is then in lower case
 */
record RegexShape(Required required, double states, boolean ignoresCase) {
  private static final int MOST_DEPTH = 50;

  static RegexShape of(String pattern) {
    return new Reader(pattern).choices(0);
  }

  private static final class Reader {
    private final String pattern;
    private final boolean ignoresCase;
    private int at;

    Reader(String pattern) {
      this.pattern = pattern;
      ignoresCase = pattern.contains("(?") && pattern.matches("(?s).*\\(\\?[msU-]*i.*");
    }

    RegexShape choices(int depth) {
      if (depth > MOST_DEPTH) {
        at = pattern.length();
        return shape(Required.NOTHING, Double.POSITIVE_INFINITY);
      }
      List<Required> choices = new ArrayList<>();
      double states = 0;
      do {
        RegexShape choice = sequence(depth);
        choices.add(choice.required());
        states += choice.states() + 1;
      } while (take("|"));
      return shape(new Required.Any(choices), states);
    }

    private RegexShape sequence(int depth) {
      List<Required> parts = new ArrayList<>();
      StringBuilder run = new StringBuilder();
      double states = 0;
      while (at < pattern.length() && !sees("|") && !(depth > 0 && sees(")"))) {
        int letter = letter();
        RegexShape atom = letter < 0 ? atom(depth) : shape(Required.NOTHING, 1);
        int before = at;
        int[] times = repeats();
        states += atom.states() * Math.max(1, times[1]);
        if (letter >= 0 && times[0] > 0) {
          run.appendCodePoint(letter);
        }
        if (letter < 0 || at > before) {
          parts.add(new Required.Text(run.toString()));
          parts.add(times[0] > 0 ? atom.required() : Required.NOTHING);
          run.setLength(0);
        }
      }
      parts.add(new Required.Text(run.toString()));
      parts.removeIf(
          part ->
              part instanceof Required.Text text
                  ? text.text().isEmpty()
                  : part instanceof Required.All);
      return shape(new Required.All(parts), states);
    }

    /** Takes a character that stands for itself; or returns -1 and takes nothing. */
    private int letter() {
      boolean escaped = sees("\\") && at + 1 < pattern.length();
      int letter = pattern.codePointAt(escaped ? at + 1 : at);
      boolean plain =
          escaped ? !Character.isLetterOrDigit(letter) : "\\.[()^$*+?".indexOf(letter) < 0;
      if (!plain || (ignoresCase && letter > 127)) {
        return -1;
      }
      at += (escaped ? 1 : 0) + Character.charCount(letter);
      return ignoresCase ? Character.toLowerCase(letter) : letter;
    }

    private RegexShape atom(int depth) {
      if (take("(")) {
        if (take("?")) {
          skipPast(sees("P") || sees("<") ? ">" : ":)");
          if (pattern.charAt(at - 1) == ')') {
            return shape(Required.NOTHING, 1);
          }
        }
        RegexShape group = choices(depth + 1);
        take(")");
        return group;
      } else if (take("[")) {
        skipSet();
      } else if (take("\\Q")) {
        int end = pattern.indexOf("\\E", at);
        int length = (end < 0 ? pattern.length() : end + 2) - at;
        at += length;
        return shape(Required.NOTHING, length + 1);
      } else if (take("\\")) {
        skipEscape();
      } else {
        at++;
      }
      return shape(Required.NOTHING, 1);
    }

    private void skipSet() {
      take("^");
      take("]");
      while (at < pattern.length() && !take("]")) {
        int named = sees("[:") ? pattern.indexOf(":]", at) : -1;
        at = named >= 0 ? named + 2 : at + (sees("\\") ? 2 : 1);
      }
    }

    /** Skips what follows a backslash: d, x41, x{41}, pL, p{Greek} or 101. */
    private void skipEscape() {
      char kind = at < pattern.length() ? pattern.charAt(at++) : ' ';
      if ("xpP".indexOf(kind) >= 0 && sees("{")) {
        skipPast("}");
      } else if ("xpP".indexOf(kind) >= 0) {
        at += kind == 'x' ? 2 : 1;
      } else if (Character.isDigit(kind)) {
        number();
      }
    }

    /** The least and the most times that the last atom occurs; an open end counts as once more. */
    private int[] repeats() {
      int[] times = {1, 1};
      while (true) {
        int start = at;
        if (take("*") || take("?")) {
          times[0] = 0;
        } else if (take("{")) {
          int least = number();
          int most = take(",") ? Math.max(least, number()) : least;
          if (least < 0 || !take("}")) {
            at = start;
            return times;
          }
          times[0] = Math.min(times[0], least);
          times[1] = (int) Math.min(1_000_000L, (long) times[1] * Math.max(1, most));
        } else if (!take("+")) {
          return times;
        }
      }
    }

    /** -1 if there are no digits. */
    private int number() {
      int value = -1;
      while (at < pattern.length() && pattern.charAt(at) >= '0' && pattern.charAt(at) <= '9') {
        value = Math.min(1_000_000, Math.max(0, value) * 10 + pattern.charAt(at++) - '0');
      }
      return value;
    }

    private void skipPast(String anyOf) {
      boolean found = false;
      while (at < pattern.length() && !found) {
        found = anyOf.indexOf(pattern.charAt(at++)) >= 0;
      }
    }

    private boolean sees(String text) {
      return pattern.startsWith(text, at);
    }

    private boolean take(String text) {
      boolean there = sees(text);
      at += there ? text.length() : 0;
      return there;
    }

    private RegexShape shape(Required required, double states) {
      return new RegexShape(required, states, ignoresCase);
    }
  }
}
