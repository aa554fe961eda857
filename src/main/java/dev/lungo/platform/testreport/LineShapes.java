package dev.lungo.platform.testreport;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Groups the lines that differ only in their numbers, such as those that one log statement prints.
 * A number is any word with a digit in it. A lone 0 is not one, so that "0 failed" and "2 failed"
 * differ. A run of one sign counts as a single sign, so that padding makes no difference.
 */
final class LineShapes {
  private static final int MAX_SHAPES = 50_000;

  /** Only the first numbers of a line are compared. */
  private static final int MAX_NUMBERS = 16;

  /** A number with this many values is a counter or a measurement, and no value of it is rare. */
  private static final int MANY_VALUES = 5;

  /** After this many lines, the values that a number has had are its usual ones. */
  private static final int SETTLED = 30;

  private static final int LETTER = 1;
  private static final int DIGIT = 2;

  /** What each byte is. Those of other scripts count as letters. */
  private static final byte[] TYPES = new byte[256];

  static {
    for (int one = 0; one < TYPES.length; one++) {
      boolean letter = one >= 128 || Character.isLetter(one);
      TYPES[one] = (byte) (letter ? LETTER : Character.isDigit(one) ? DIGIT : 0);
    }
  }

  private final Map<Long, Shape> shapes = new HashMap<>();
  private final int[] numbers = new int[MAX_NUMBERS];

  /** The lines of one shape. */
  static final class Shape {
    int count;

    /** What its first line was found to be. */
    @Nullable LineKind kind;

    /** Whether its first line is a row of a table. */
    boolean isRow;

    /** Whether its latest line has an unusual number, such as a status of 500 among 200s. */
    boolean hasRareValue;

    private final int numberCount;

    /** For each of its numbers, how many values it has had, and then their hashes. */
    private int @Nullable [] values;

    private Shape(int numberCount) {
      this.numberCount = numberCount;
    }

    boolean hasNumbers() {
      return numberCount > 0;
    }

    private void add(int[] numbers) {
      hasRareValue = false;
      if (++count == 1) {
        return; // Most shapes have only one line, and need no table.
      } else if (values == null) {
        values = new int[numberCount * (MANY_VALUES + 1)];
      }
      for (int place = 0; place < numberCount; place++) {
        int row = place * (MANY_VALUES + 1);
        boolean known = values[row] == MANY_VALUES;
        for (int at = 1; at <= values[row] && !known; at++) {
          known = values[row + at] == numbers[place];
        }
        if (!known) {
          values[row + ++values[row]] = numbers[place];
          hasRareValue |= count > SETTLED;
        }
      }
    }
  }

  /** Counts a line, and returns its shape. */
  Shape add(byte[] bytes, int from, int to) {
    byte[] types = TYPES;
    long hash = 0;
    int found = 0;
    for (int at = from; at < to; ) {
      int start = at;
      int word = 0;
      int seen = 0;
      for (int type; at < to && (type = types[bytes[at] & 0xff]) != 0; at++) {
        word = word * 31 + bytes[at];
        seen |= type;
      }
      if (at == start) {
        word = bytes[at];
        while (at < to && bytes[at] == word) {
          at++;
        }
      } else if ((seen & DIGIT) != 0 && !(word == '0' && isAlone(bytes, start, from, to))) {
        if (found < MAX_NUMBERS) {
          numbers[found++] = word;
        }
        word = 1;
      }
      hash = hash * 1_000_003 + word;
    }
    Shape shape = shapes.get(hash);
    if (shape == null) {
      shape = new Shape(found);
      if (shapes.size() < MAX_SHAPES) {
        shapes.put(hash, shape);
      }
    }
    shape.add(numbers);
    return shape;
  }

  /** Whether the digit at an index is a count, and no part of a time, a version or a path. */
  private static boolean isAlone(byte[] bytes, int at, int from, int to) {
    return (at == from || bytes[at - 1] == ' ' || bytes[at - 1] == '=')
        && (at + 1 == to || bytes[at + 1] == ' ' || bytes[at + 1] == ',');
  }
}
