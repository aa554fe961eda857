package dev.lungo.builtin.search;

import dev.lungo.platform.files.TextEncodings;
import dev.lungo.platform.tree.FileTree;
import java.io.DataInput;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.function.Predicate;

/**
 * A Bloom filter of the trigrams (three-byte sequences) in one version of a file, ignoring case. It
 * can tell that the file lacks some text without reading it again.
 */
final class TrigramFilter implements Predicate<RequiredLiterals.Run> {
  /** A larger file is scanned at each search. */
  static final int MAX_BYTES = 4 << 20;

  private static final int HEADER_BYTES = 3 * Long.BYTES + 2 * Integer.BYTES + 2;

  private static final int MULTIPLIER = 0x9E3779B1;
  private static final int ESCAPE = 0x1b;
  private static final int FOLD = 0x20;

  private final long inode;
  private final long size;
  private final long changed;
  private final int pathHash;
  private long[] bits = {};
  private boolean ascii;
  private boolean binary;

  private TrigramFilter(long inode, long size, long changed, int pathHash) {
    this.inode = inode;
    this.size = size;
    this.changed = changed;
    this.pathHash = pathHash;
  }

  /** Reads a file of at most {@link #MAX_BYTES}. */
  static TrigramFilter of(FileTree.Entry file, InputStream in) throws IOException {
    var filter = new TrigramFilter(file.inode(), file.size(), file.changed(), hashOf(file));
    byte[] bytes = new byte[(int) file.size() + 1]; // One more shows that the file has grown.
    int length = in.readNBytes(bytes, 0, Math.min(bytes.length, 1 << 16));
    filter.binary = TextEncodings.isBinary(bytes, length);
    if (!filter.binary && length == 1 << 16) {
      length += in.readNBytes(bytes, length, bytes.length - length);
    }
    if (!filter.binary
        && length == file.size()
        && !TextEncodings.hasWideBom(bytes, length)
        && !mayBeEbcdic(bytes, length)) {
      // The number of distinct trigrams in a text grows roughly with the square root of its length.
      filter.bits = new long[Integer.highestOneBit((int) (1.5 * Math.sqrt(length) + 1))];
      filter.ascii = add(filter.bits, bytes, length) >= 0;
    }
    return filter;
  }

  /** Reads what {@link #toBytes} gave. */
  static TrigramFilter read(DataInput stream) throws IOException {
    ByteBuffer in = next(stream, HEADER_BYTES);
    var filter = new TrigramFilter(in.getLong(), in.getLong(), in.getLong(), in.getInt());
    filter.ascii = in.get() != 0;
    filter.binary = in.get() != 0;
    int words = in.getInt();
    if (words < 0 || words > MAX_BYTES / Long.BYTES) {
      throw new IOException("The filter is damaged.");
    }
    filter.bits = new long[words];
    next(stream, Long.BYTES * words).asLongBuffer().get(filter.bits);
    return filter;
  }

  private static ByteBuffer next(DataInput stream, int length) throws IOException {
    byte[] bytes = new byte[length];
    stream.readFully(bytes);
    return ByteBuffer.wrap(bytes);
  }

  byte[] toBytes() {
    ByteBuffer out = ByteBuffer.allocate(HEADER_BYTES + Long.BYTES * bits.length);
    out.putLong(inode).putLong(size).putLong(changed).putInt(pathHash);
    out.put((byte) (ascii ? 1 : 0)).put((byte) (binary ? 1 : 0)).putInt(bits.length);
    out.asLongBuffer().put(bits);
    return out.array();
  }

  long inode() {
    return inode;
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
    return file.changed() == changed && file.size() == size && hashOf(file) == pathHash;
  }

  private static int hashOf(FileTree.Entry file) {
    return file.path().toString().hashCode();
  }

  boolean isBinary() {
    return binary;
  }

  boolean allows(RequiredLiterals required) {
    return bits.length == 0 || required.isMet(this); // With no bits, it may hold anything.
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
