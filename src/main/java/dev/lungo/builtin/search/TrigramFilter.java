package dev.lungo.builtin.search;

import dev.lungo.platform.files.TextEncodings;
import dev.lungo.platform.tree.FileTree;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.function.Predicate;

/**
 * A Bloom filter of the trigrams (three-byte sequences) in one version of a file, ignoring case. It
 * can tell that the file lacks some text without reading it again.
 */
final class TrigramFilter implements Predicate<RequiredLiterals.Run> {
  /** For a larger file, scanning at each search is quicker than building a filter. */
  static final int MAX_BYTES = 16 << 10;

  private static final int MULTIPLIER = 0x9E3779B1;
  private static final int ESCAPE = 0x1b;
  private static final int FOLD = 0x20;

  private final long size;
  private final int pathHash;
  private final long changed;
  private final long[] bits;
  private boolean ascii;
  private boolean binary;

  /** The number of distinct trigrams in a text grows roughly with the square root of its length. */
  private TrigramFilter(FileTree.Entry file) {
    size = file.size();
    pathHash = file.path().hashCode();
    changed = file.changed();
    bits = new long[Integer.highestOneBit((int) (1.5 * Math.sqrt((double) size) + 1))];
  }

  /** Reads a file of at most {@link #MAX_BYTES} through a larger {@code buffer}. */
  static TrigramFilter of(FileTree.Entry file, InputStream in, byte[] buffer) throws IOException {
    TrigramFilter filter = new TrigramFilter(file);
    int length = Math.max(0, in.read(buffer));
    filter.binary = TextEncodings.isBinary(buffer, length);
    if (length != file.size()
        || TextEncodings.hasWideBom(buffer, length)
        || mayBeEbcdic(buffer, length)) {
      Arrays.fill(filter.bits, -1); // It may hold anything.
    } else if (!filter.binary) {
      filter.ascii = add(filter.bits, buffer, length) >= 0;
    }
    return filter;
  }

  /**
   * Whether a text's letters may have other bytes than in ASCII. EBCDIC has no use for the bytes of
   * ASCII's space and line feed, and almost any other text has one of them early.
   */
  static boolean mayBeEbcdic(byte[] bytes, int length) {
    for (int at = 0; at < length; at++) {
      if (bytes[at] == ' ' || bytes[at] == '\n') {
        return false;
      }
    }
    return true;
  }

  /** Whether this is the filter of the file as it is now. */
  boolean describes(FileTree.Entry file) {
    return file.changed() == changed && file.size() == size && file.path().hashCode() == pathHash;
  }

  boolean isBinary() {
    return binary;
  }

  boolean allows(RequiredLiterals required) {
    return required.isMet(this);
  }

  /** Roughly how many bytes of memory it takes, including its map entry. */
  int memorySize() {
    return 128 + 8 * bits.length;
  }

  /** Whether the file may hold a run. Only ASCII has the same bytes in every encoding. */
  @Override
  public boolean test(RequiredLiterals.Run wanted) {
    String text = wanted.letters();
    int trigram = 0;
    int known = 0;
    for (int at = 0; at < text.length(); at++) {
      char letter = text.charAt(at);
      if (letter > 127 && ascii) {
        return false;
      }
      known = letter > 127 || letter == RequiredLiterals.Slot.SEVERAL ? 0 : known + 1;
      trigram = (trigram | letter | FOLD) << 8;
      int bit = bit(trigram, shift(bits));
      if (known >= 3 && (bits[bit >>> 6] & 1L << bit) == 0) {
        return false;
      }
    }
    return true;
  }

  /**
   * The hot loop of a first search. Returns a negative number if any byte is not ASCII, or is the
   * escape with which ISO-2022 leaves ASCII.
   */
  private static int add(long[] bits, byte[] bytes, int length) {
    int shift = shift(bits);
    int trigram = 0;
    int high = 0;
    for (int at = 0; at < length; at++) {
      int next = bytes[at];
      high |= next | ((next ^ ESCAPE) - 1);
      trigram = (trigram | (next & 0xFF) | FOLD) << 8;
      int bit = bit(trigram, shift);
      bits[bit >>> 6] |= 1L << bit;
    }
    return high;
  }

  /** Hashes a trigram, held in the upper three bytes, to one of the filter's bits. */
  private static int bit(int trigram, int shift) {
    return (trigram * MULTIPLIER) >>> shift;
  }

  /** The shift that turns a 32-bit hash into a bit index. The filter's length is a power of two. */
  private static int shift(long[] bits) {
    return Integer.numberOfLeadingZeros(Long.SIZE * bits.length - 1);
  }
}
