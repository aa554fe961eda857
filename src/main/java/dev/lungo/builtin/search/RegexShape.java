package dev.lungo.builtin.search;

import com.google.re2j.Pattern;
import dev.lungo.builtin.search.RequiredLiterals.Slot;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Parses just enough of an RE2 pattern to find the text that a match requires and the size of its
 * automaton. Syntax that it does not understand adds no requirement, so no match is lost.
 *
 * @param states roughly how many states the automaton has, with repeats written out
 */
record RegexShape(RequiredLiterals required, double states) {
  private static final int MAX_DEPTH = 50;
  private static final int MAX_REPEAT = 1_000_000;
  private static final RegexShape OPAQUE = new RegexShape(RequiredLiterals.NOTHING, 1);

  static RegexShape of(String pattern) {
    return new Parser(pattern).choices(0);
  }

  /**
   * How often an element repeats. An unbounded repeat, such as {@code *}, does not raise {@code
   * max}.
   */
  private record Repeat(int min, int max, boolean fixed) {}

  private static final class Parser {
    private final String pattern;
    private final boolean ignoresCase;
    private int at;

    Parser(String pattern) {
      this.pattern = pattern;
      ignoresCase = pattern.contains("(?") && pattern.matches("(?s).*\\(\\?[msU-]*i.*");
    }

    RegexShape choices(int depth) {
      if (depth > MAX_DEPTH) {
        at = pattern.length();
        return new RegexShape(RequiredLiterals.NOTHING, Double.POSITIVE_INFINITY);
      }
      List<RequiredLiterals> choices = new ArrayList<>();
      double states = 0;
      do {
        RegexShape choice = sequence(depth);
        choices.add(choice.required());
        states += choice.states() + 1;
      } while (consume("|"));
      return new RegexShape(new RequiredLiterals.Any(choices), states);
    }

    /**
     * A repeat ends one run and begins the next: {@code a\d+b} needs {@code a\d} and {@code \db}.
     */
    private RegexShape sequence(int depth) {
      List<RequiredLiterals> parts = new ArrayList<>();
      List<List<Slot>> runs = new ArrayList<>(List.of(new ArrayList<>()));
      double states = 0;
      while (at < pattern.length() && !lookingAt("|") && !(depth > 0 && lookingAt(")"))) {
        Slot slot = slot();
        RegexShape atom = slot == null ? atom(depth) : OPAQUE;
        Repeat repeat = repeat();
        states += atom.states() * Math.max(1, repeat.max());
        if (slot == null && repeat.min() > 0) {
          parts.add(atom.required());
        }
        List<Slot> certain =
            slot == null ? List.of() : Collections.nCopies(Math.min(repeat.min(), Long.SIZE), slot);
        runs.get(runs.size() - 1).addAll(certain);
        if (slot == null || !repeat.fixed() || repeat.min() > Long.SIZE) {
          runs.add(new ArrayList<>(certain));
        }
      }
      runs.removeIf(List::isEmpty);
      runs.sort(Comparator.comparingInt(List::size));
      runs.forEach(run -> parts.add(0, new RequiredLiterals.Run(run)));
      return new RegexShape(new RequiredLiterals.All(parts), states);
    }

    /**
     * Consumes an element that matches one character. Otherwise consumes nothing and returns null.
     */
    private @Nullable Slot slot() {
      int start = at;
      boolean escaped = lookingAt("\\") && at + 1 < pattern.length();
      int letter = pattern.codePointAt(escaped ? at + 1 : at);
      if (escaped ? !Character.isLetterOrDigit(letter) : "\\.[()^$*+?".indexOf(letter) < 0) {
        at += (escaped ? 1 : 0) + Character.charCount(letter);
        return letter >= Slot.OTHER && ignoresCase
            ? set(pattern.substring(start, at))
            : plain(letter);
      } else if (consume("[")) {
        skipSet();
      } else if (escaped && "bBAzQ".indexOf(letter) < 0) {
        skipEscape();
      } else if (!consume(".")) {
        return null;
      }
      at = Math.min(at, pattern.length());
      return set(pattern.substring(start, at));
    }

    private Slot plain(int letter) {
      BitSet set = new BitSet();
      set.set(Math.min(letter, Slot.OTHER));
      if (ignoresCase) {
        set.set(Character.toLowerCase(letter));
        set.set(Character.toUpperCase(letter));
      }
      return new Slot((char) Math.min(letter, Slot.OTHER), set);
    }

    /**
     * Builds the slot of a character class by testing each ASCII character with the regex engine.
     */
    private Slot set(String source) {
      Pattern engine = Pattern.compile(ignoresCase ? source + "|(?i)" + source : source);
      BitSet set = new BitSet();
      for (char letter = 0; letter < Slot.OTHER; letter++) {
        set.set(letter, engine.matches(String.valueOf(letter)));
      }
      boolean onlyAscii = source.matches("\\\\[dsw]|\\[(\\\\[dsw]|[ -~&&[^\\\\^\\]]])++]");
      set.set(Slot.OTHER, ignoresCase || !onlyAscii);
      return new Slot(Slot.SEVERAL, set);
    }

    /** Consumes a group, a quotation or something that matches no character. */
    private RegexShape atom(int depth) {
      if (consumeFlags()) {
        return OPAQUE;
      } else if (consume("(")) {
        if (consume("?")) {
          skipPast(lookingAt("P") || lookingAt("<") ? ">" : ":");
        }
        RegexShape group = choices(depth + 1);
        consume(")");
        return group;
      }
      int start = at;
      if (consume("\\Q")) {
        skipPast("\\E");
      } else {
        at += lookingAt("\\") ? 2 : 1;
      }
      return new RegexShape(RequiredLiterals.NOTHING, at - start);
    }

    private void skipSet() {
      consume("^");
      consume("]");
      while (at < pattern.length() && !consume("]")) {
        int named = lookingAt("[:") ? pattern.indexOf(":]", at) : -1;
        at = named >= 0 ? named + 2 : at + (lookingAt("\\") ? 2 : 1);
      }
    }

    /** Skips a backslash and d, x41, x{41}, pL, p{Greek}, 101 or the like. */
    private void skipEscape() {
      char kind = pattern.charAt(at + 1);
      at += 2;
      if ("xpP".indexOf(kind) >= 0 && lookingAt("{")) {
        skipPast("}");
      } else if ("xpP".indexOf(kind) >= 0) {
        at += kind == 'x' ? 2 : 1;
      } else if (Character.isDigit(kind)) {
        for (int end = Math.min(at + 2, pattern.length());
            at < end && "01234567".indexOf(pattern.charAt(at)) >= 0; ) {
          at++;
        }
      }
    }

    /** Consumes the repeats that follow an atom. */
    private Repeat repeat() {
      int min = 1;
      int max = 1;
      boolean fixed = true;
      while (true) {
        int start = at;
        if (consume("*") || consume("?")) {
          min = 0;
          fixed = false;
        } else if (consume("+")) {
          fixed = false;
        } else if (consume("{")) {
          int from = number();
          boolean range = consume(",");
          int to = Math.max(from, range ? number() : from);
          if (from < 0 || !consume("}")) {
            at = start;
            return new Repeat(min, max, fixed);
          }
          min = (int) Math.min(MAX_REPEAT, (long) min * from);
          max = (int) Math.min(MAX_REPEAT, (long) max * Math.max(1, to));
          fixed &= !range;
        } else if (!consume("\\Q\\E") && !consumeFlags()) {
          return new Repeat(min, max, fixed);
        }
      }
    }

    /** -1 if there are no digits. As in RE2, a zero at the start ends the number. */
    private int number() {
      int value = -1;
      while (value != 0 && at < pattern.length() && "0123456789".indexOf(pattern.charAt(at)) >= 0) {
        value = Math.min(MAX_REPEAT, Math.max(0, value) * 10 + pattern.charAt(at++) - '0');
      }
      return value;
    }

    /** Consumes a flag group such as (?i). A repeat after one applies to the atom before it. */
    private boolean consumeFlags() {
      int end = at + 2;
      while (end < pattern.length() && "imsU-".indexOf(pattern.charAt(end)) >= 0) {
        end++;
      }
      return lookingAt("(?")
          && pattern.startsWith(")", end)
          && consume(pattern.substring(at, end + 1));
    }

    private void skipPast(String text) {
      int found = pattern.indexOf(text, at);
      at = found < 0 ? pattern.length() : found + text.length();
    }

    private boolean lookingAt(String text) {
      return pattern.startsWith(text, at);
    }

    private boolean consume(String text) {
      boolean there = lookingAt(text);
      at += there ? text.length() : 0;
      return there;
    }
  }
}
