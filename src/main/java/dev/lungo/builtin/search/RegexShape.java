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
 * Reads just enough of an RE2 pattern to say what it requires and how big its automaton would be.
 * Whatever it does not understand requires nothing, so it errs on the safe side.
 *
 * @param states roughly how many states the automaton has, with repeats written out
 */
record RegexShape(RequiredLiterals required, double states) {
  private static final int MOST_DEPTH = 50;
  private static final int MOST_TIMES = 1_000_000;
  private static final RegexShape OPAQUE = new RegexShape(RequiredLiterals.NOTHING, 1);

  static RegexShape of(String pattern) {
    return new Reader(pattern).choices(0);
  }

  /** How often something occurs. An open end counts as the least. */
  private record Times(int least, int most, boolean fixed) {}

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
        return new RegexShape(RequiredLiterals.NOTHING, Double.POSITIVE_INFINITY);
      }
      List<RequiredLiterals> choices = new ArrayList<>();
      double states = 0;
      do {
        RegexShape choice = sequence(depth);
        choices.add(choice.required());
        states += choice.states() + 1;
      } while (take("|"));
      return new RegexShape(new RequiredLiterals.Any(choices), states);
    }

    /**
     * A repeat ends one run and begins the next: {@code a\d+b} needs {@code a\d} and {@code \db}.
     */
    private RegexShape sequence(int depth) {
      List<RequiredLiterals> parts = new ArrayList<>();
      List<List<Slot>> runs = new ArrayList<>(List.of(new ArrayList<>()));
      double states = 0;
      while (at < pattern.length() && !sees("|") && !(depth > 0 && sees(")"))) {
        Slot slot = slot();
        RegexShape atom = slot == null ? atom(depth) : OPAQUE;
        Times times = times();
        states += atom.states() * Math.max(1, times.most());
        if (slot == null && times.least() > 0) {
          parts.add(atom.required());
        }
        List<Slot> certain =
            slot == null
                ? List.of()
                : Collections.nCopies(Math.min(times.least(), Long.SIZE), slot);
        runs.get(runs.size() - 1).addAll(certain);
        if (slot == null || !times.fixed() || times.least() > Long.SIZE) {
          runs.add(new ArrayList<>(certain));
        }
      }
      runs.removeIf(List::isEmpty);
      runs.sort(Comparator.comparingInt(List::size));
      runs.forEach(run -> parts.add(0, new RequiredLiterals.Run(run)));
      return new RegexShape(new RequiredLiterals.All(parts), states);
    }

    /** Takes something that matches one character; or takes nothing and returns null. */
    private @Nullable Slot slot() {
      int start = at;
      boolean escaped = sees("\\") && at + 1 < pattern.length();
      int letter = pattern.codePointAt(escaped ? at + 1 : at);
      if (escaped ? !Character.isLetterOrDigit(letter) : "\\.[()^$*+?".indexOf(letter) < 0) {
        at += (escaped ? 1 : 0) + Character.charCount(letter);
        return letter >= Slot.OTHER && ignoresCase
            ? set(pattern.substring(start, at))
            : plain(letter);
      } else if (take("[")) {
        skipSet();
      } else if (escaped && "bBAzQ".indexOf(letter) < 0) {
        skipEscape();
      } else if (!take(".")) {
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

    /** The engine itself says which characters a class holds. */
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

    /** Takes a group, a quotation or something that matches no character. */
    private RegexShape atom(int depth) {
      if (takeFlags()) {
        return OPAQUE;
      } else if (take("(")) {
        if (take("?")) {
          skipPast(sees("P") || sees("<") ? ">" : ":");
        }
        RegexShape group = choices(depth + 1);
        take(")");
        return group;
      }
      int start = at;
      if (take("\\Q")) {
        skipPast("\\E");
      } else {
        at += sees("\\") ? 2 : 1;
      }
      return new RegexShape(RequiredLiterals.NOTHING, at - start);
    }

    private void skipSet() {
      take("^");
      take("]");
      while (at < pattern.length() && !take("]")) {
        int named = sees("[:") ? pattern.indexOf(":]", at) : -1;
        at = named >= 0 ? named + 2 : at + (sees("\\") ? 2 : 1);
      }
    }

    /** Skips a backslash and d, x41, x{41}, pL, p{Greek}, 101 or the like. */
    private void skipEscape() {
      char kind = pattern.charAt(at + 1);
      at += 2;
      if ("xpP".indexOf(kind) >= 0 && sees("{")) {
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

    /** Takes the repeats that follow an atom. */
    private Times times() {
      int least = 1;
      int most = 1;
      boolean fixed = true;
      while (true) {
        int start = at;
        if (take("*") || take("?")) {
          least = 0;
          fixed = false;
        } else if (take("+")) {
          fixed = false;
        } else if (take("{")) {
          int from = number();
          boolean range = take(",");
          int to = Math.max(from, range ? number() : from);
          if (from < 0 || !take("}")) {
            at = start;
            return new Times(least, most, fixed);
          }
          least = (int) Math.min(MOST_TIMES, (long) least * from);
          most = (int) Math.min(MOST_TIMES, (long) most * Math.max(1, to));
          fixed &= !range;
        } else if (!take("\\Q\\E") && !takeFlags()) {
          return new Times(least, most, fixed);
        }
      }
    }

    /** -1 if there are no digits. As in RE2, a zero at the start ends the number. */
    private int number() {
      int value = -1;
      while (value != 0 && at < pattern.length() && "0123456789".indexOf(pattern.charAt(at)) >= 0) {
        value = Math.min(MOST_TIMES, Math.max(0, value) * 10 + pattern.charAt(at++) - '0');
      }
      return value;
    }

    /** Takes a group such as (?i), which a repeat passes over on its way to the atom before. */
    private boolean takeFlags() {
      int end = at + 2;
      while (end < pattern.length() && "imsU-".indexOf(pattern.charAt(end)) >= 0) {
        end++;
      }
      return sees("(?") && pattern.startsWith(")", end) && take(pattern.substring(at, end + 1));
    }

    private void skipPast(String text) {
      int found = pattern.indexOf(text, at);
      at = found < 0 ? pattern.length() : found + text.length();
    }

    private boolean sees(String text) {
      return pattern.startsWith(text, at);
    }

    private boolean take(String text) {
      boolean there = sees(text);
      at += there ? text.length() : 0;
      return there;
    }
  }
}
