package dev.lungo.platform.testreport;

import java.util.Arrays;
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

  /** Only the first values of each number are counted one by one. */
  private static final int VALUES = 5;

  /** A value is rare if no more than one line in twenty has it, and no more lines than this. */
  private static final int MAX_RARE = 50;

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
    long count;

    /** What its first line was found to be. */
    @Nullable LineKind kind;

    /** Whether its first line is a row of a table. */
    boolean isRow;

    /** The hashes of the numbers in its latest line. */
    final int[] numbers;

    private Values @Nullable [] values;

    private Shape(int[] numbers) {
      this.numbers = numbers;
    }

    /** Whether these numbers include an unusual one, such as a status of 500 among 200s. */
    boolean isRare(int[] ofLine) {
      return frequency(ofLine) <= maxRare();
    }

    /** How many lines have the least common of these numbers. Counters are not looked at. */
    long frequency(int[] ofLine) {
      long least = count;
      for (int place = 0; values != null && place < values.length; place++) {
        if (!isCounter(values[place])) {
          least = Math.min(least, values[place].counts[values[place].slot(ofLine[place])]);
        }
      }
      return least;
    }

    /** Whether its lines hold data: they are rows, or more than one number keeps changing. */
    boolean isData() {
      int counters = 0;
      for (int place = 0; values != null && place < values.length; place++) {
        counters += isCounter(values[place]) ? 1 : 0;
      }
      return isRow || (kind == LineKind.OTHER && counters > 1);
    }

    private boolean isCounter(Values number) {
      return number.counts[VALUES] > maxRare();
    }

    private long maxRare() {
      return Math.min(count / 20, MAX_RARE);
    }

    private void add(int[] latest, int times) {
      count += times;
      if (count == 1) {
        return; // Most shapes have only one line, and need no table.
      } else if (values == null) {
        values = new Values[numbers.length];
        for (int place = 0; place < numbers.length; place++) {
          values[place] = new Values();
          values[place].add(numbers[place], 1);
        }
      }
      for (int place = 0; place < numbers.length; place++) {
        numbers[place] = latest[place];
        values[place].add(latest[place], times);
      }
    }
  }

  /** How often one number of a shape has had each of its first values, and then any other. */
  private static final class Values {
    final int[] hashes = new int[VALUES + 1];
    final long[] counts = new long[VALUES + 1];

    int slot(int hash) {
      int slot = 0;
      while (slot < VALUES && counts[slot] > 0 && hashes[slot] != hash) {
        slot++;
      }
      return slot;
    }

    void add(int hash, int times) {
      int slot = slot(hash);
      hashes[slot] = hash;
      counts[slot] += times;
    }
  }

  /** Counts a line that came {@code times} times, and returns its shape. */
  Shape add(byte[] bytes, int from, int to, int times) {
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
          numbers[found++] = isTime(bytes, start, at, from, to) ? 0 : word;
        }
        word = 1;
      }
      hash = hash * 1_000_003 + word;
    }
    Shape shape = shapes.get(hash);
    if (shape == null) {
      shape = new Shape(Arrays.copyOf(numbers, found));
      if (shapes.size() < MAX_SHAPES) {
        shapes.put(hash, shape);
      }
    }
    shape.add(numbers, times);
    return shape;
  }

  /** Whether a number is a part of 10:03:20 or a duration such as 7ms. No time counts as rare. */
  private static boolean isTime(byte[] bytes, int start, int end, int from, int to) {
    return bytes[end - 1] == 's'
        || (end + 1 < to && bytes[end] == ':' && TYPES[bytes[end + 1] & 0xff] == DIGIT)
        || (start - 1 > from && bytes[start - 1] == ':' && TYPES[bytes[start - 2] & 0xff] == DIGIT);
  }

  /** Whether the digit at an index is a count, and no part of a time, a version or a path. */
  private static boolean isAlone(byte[] bytes, int at, int from, int to) {
    return (at == from || bytes[at - 1] == ' ' || bytes[at - 1] == '=')
        && (at + 1 == to || bytes[at + 1] == ' ' || bytes[at + 1] == ',');
  }
}
