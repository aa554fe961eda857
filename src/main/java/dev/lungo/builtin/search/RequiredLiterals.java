package dev.lungo.builtin.search;

import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The text that a line must contain for a regular expression to match it. Checking this is far
 * cheaper than matching, and rules out almost every file and line.
 */
sealed interface RequiredLiterals {
  /** The empty requirement, which every line meets. */
  RequiredLiterals NOTHING = new All(List.of());

  /** Whether the requirement is met, given a test for each run. */
  boolean isMet(Predicate<Run> holds);

  void forEachRun(Consumer<Run> action);

  record All(List<RequiredLiterals> parts) implements RequiredLiterals {
    @Override
    public void forEachRun(Consumer<Run> action) {
      parts.forEach(part -> part.forEachRun(action));
    }

    @Override
    public boolean isMet(Predicate<Run> holds) {
      for (int at = 0; at < parts.size(); at++) {
        if (!parts.get(at).isMet(holds)) {
          return false;
        }
      }
      return true;
    }
  }

  record Any(List<RequiredLiterals> choices) implements RequiredLiterals {
    @Override
    public void forEachRun(Consumer<Run> action) {
      choices.forEach(choice -> choice.forEachRun(action));
    }

    @Override
    public boolean isMet(Predicate<Run> holds) {
      for (int at = 0; at < choices.size(); at++) {
        if (choices.get(at).isMet(holds)) {
          return true;
        }
      }
      return false;
    }
  }

  /**
   * The characters that can match at one position.
   *
   * @param letter the character itself, in either case; or {@link #SEVERAL}
   * @param set the ASCII characters that fit, and {@link #OTHER} if any beyond them may
   */
  record Slot(char letter, BitSet set) {
    static final char SEVERAL = 0;
    static final int OTHER = 128;
  }

  /**
   * A sequence of slots, searched for with the shift-and algorithm, which uses one bit per slot.
   */
  final class Run implements RequiredLiterals {
    private final String letters;

    /** For each character, the slots that it fits. */
    private final long[] fits = new long[Slot.OTHER + 1];

    /** Takes at least one slot, and uses at most 64. */
    Run(List<Slot> slots) {
      char[] known = new char[Math.min(slots.size(), Long.SIZE)];
      for (int at = 0; at < known.length; at++) {
        known[at] = slots.get(at).letter();
        BitSet set = slots.get(at).set();
        for (int member = set.nextSetBit(0); member >= 0; member = set.nextSetBit(member + 1)) {
          fits[member] |= 1L << at;
        }
      }
      letters = new String(known);
    }

    /** The {@link Slot#letter} of each slot. */
    String letters() {
      return letters;
    }

    /**
     * Its sequences of letters in lower case, without the letter of an escape such as {@code \n}.
     */
    List<String> words() {
      return List.of(letters.toLowerCase(Locale.ROOT).split("\\\\.|[^a-z]"));
    }

    /** The slots that an ASCII character, or {@link Slot#OTHER}, fits: a bit for each. */
    long fits(int letter) {
      return fits[letter];
    }

    @Override
    public void forEachRun(Consumer<Run> action) {
      action.accept(this);
    }

    boolean isIn(String line) {
      long[] table = fits;
      long whole = 1L << (letters.length() - 1);
      long begun = 0;
      int length = line.length();
      for (int at = 0; at < length && (begun & whole) == 0; at++) {
        char letter = line.charAt(at);
        if (letter < Slot.OTHER) {
          begun = (begun << 1 | 1) & table[letter];
        } else if (!Character.isLowSurrogate(letter)) {
          begun = (begun << 1 | 1) & table[Slot.OTHER];
        }
      }
      return (begun & whole) != 0;
    }

    @Override
    public boolean isMet(Predicate<Run> holds) {
      return holds.test(this);
    }
  }
}
