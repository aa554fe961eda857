package dev.lungo.builtin.search;

import dev.lungo.platform.files.TextEncodings;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Tells from a file's raw bytes that no line of it can match, so that it need not be decoded. It
 * looks for the ASCII part of each required run, since only ASCII is the same in every encoding.
 */
final class BytePrefilter {
  private final RequiredLiterals required;
  private final Map<RequiredLiterals.Run, Needle> needles = new HashMap<>();

  BytePrefilter(RequiredLiterals required) {
    this.required = required;
    required.forEachRun(run -> needles.put(run, new Needle(run)));
  }

  /**
   * Reads the file in chunks of {@code buffer} until it has the answer.
   *
   * @param filled how much of the buffer the first chunk takes, which has been read already
   */
  boolean mayMatch(InputStream in, byte[] buffer, int filled, BooleanSupplier stopped)
      throws IOException {
    if (TextEncodings.hasWideBom(buffer, filled)) {
      return true;
    }
    int length = filled;
    Set<RequiredLiterals.Run> found = new HashSet<>();
    while (length == buffer.length && !stopped.getAsBoolean()) {
      for (Map.Entry<RequiredLiterals.Run, Needle> needle : needles.entrySet()) {
        if (!found.contains(needle.getKey()) && needle.getValue().isIn(buffer, length)) {
          found.add(needle.getKey());
        }
      }
      if (required.isMet(found::contains)) {
        return true;
      }
      // Chunks overlap by the longest possible run.
      System.arraycopy(buffer, length - Long.SIZE, buffer, 0, Long.SIZE);
      length = Long.SIZE + in.readNBytes(buffer, Long.SIZE, buffer.length - Long.SIZE);
    }
    int last = length;
    return required.isMet(
        run -> found.contains(run) || Objects.requireNonNull(needles.get(run)).isIn(buffer, last));
  }

  /** The longest ASCII-only part of a run, searched for with Horspool's algorithm. */
  private static final class Needle {
    /** For each byte, a bit mask of the needle's positions that it matches. */
    private final long[] fits = new long[256];

    /** How far the needle may advance when this byte is at its last position. */
    private final int[] skips = new int[256];

    private int size;

    Needle(RequiredLiterals.Run run) {
      String letters = run.letters();
      // A class such as \w fits most bytes, so a few plain letters let the search skip further.
      boolean plainOnly = letters.matches("(?s).*[^\\x00\\x80]{3}.*");
      int start = 0;
      for (int end = 0, from = 0; end < letters.length(); end++) {
        if ((run.fits(RequiredLiterals.Slot.OTHER) >>> end & 1) != 0
            || (plainOnly && letters.charAt(end) == RequiredLiterals.Slot.SEVERAL)) {
          from = end + 1;
        } else if (end + 1 - from > size) {
          size = end + 1 - from;
          start = from;
        }
      }
      Arrays.fill(skips, size);
      for (int letter = 0; letter < RequiredLiterals.Slot.OTHER; letter++) {
        fits[letter] = run.fits(letter) >>> start;
        for (int position = 0; position < size - 1; position++) {
          skips[letter] =
              (fits[letter] >>> position & 1) == 0 ? skips[letter] : size - 1 - position;
        }
      }
    }

    boolean isIn(byte[] bytes, int length) {
      long[] table = fits;
      int[] jumps = skips;
      int last = size - 1;
      for (int at = last; last >= 0 && at < length; ) {
        int position = last;
        while (position >= 0 && (table[bytes[at - last + position] & 0xFF] >>> position & 1) != 0) {
          position--;
        }
        if (position < 0) {
          return true;
        }
        // No match can include a byte that fits nowhere.
        boolean fitsNowhere = table[bytes[at - last + position] & 0xFF] == 0;
        at += Math.max(fitsNowhere ? position + 1 : 1, jumps[bytes[at] & 0xFF]);
      }
      return last < 0;
    }
  }
}
