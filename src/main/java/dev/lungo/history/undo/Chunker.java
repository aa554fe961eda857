package dev.lungo.history.undo;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * Cuts a stream into chunks at places that its content chooses, with a rolling "gear" hash. After a
 * small change to a big file, even an insertion at its start, most chunks are the same as before.
 * The ids of stored files depend on these numbers, so changing one changes the store's format.
 */
final class Chunker {
  static final int MAX_BYTES = 512 << 10;
  private static final int LEAST_BYTES = 64 << 10;
  private static final int ZERO_BITS = 16;
  private static final long[] GEAR = new long[256];

  static {
    for (int at = 0; at < GEAR.length; at++) {
      long mixed = (at + 1) * 0x9E3779B97F4A7C15L;
      mixed = (mixed ^ (mixed >>> 30)) * 0xBF58476D1CE4E5B9L;
      GEAR[at] = mixed ^ (mixed >>> 31);
    }
  }

  private final InputStream in;
  private final byte[] buffer = new byte[MAX_BYTES];
  private long unread;
  private int filled;

  /** Reads at most {@code size} bytes, so that it ends even if the file keeps growing. */
  Chunker(InputStream in, long size) {
    this.in = in;
    this.unread = size;
  }

  /** Reads ahead. Call it before each {@link #next} or {@link #skip}. */
  boolean hasNext() throws IOException {
    int read = in.readNBytes(buffer, filled, (int) Math.min(MAX_BYTES - filled, unread));
    unread -= read;
    filled += read;
    return filled > 0;
  }

  byte[] next() {
    byte[] chunk = Arrays.copyOf(buffer, cut(buffer, filled));
    drop(chunk.length);
    return chunk;
  }

  /** Passes over a chunk that was cut earlier, if the stream goes on with just those bytes. */
  boolean skip(byte[] chunk) {
    boolean same =
        chunk.length > 0
            && Arrays.equals(buffer, 0, Math.min(filled, chunk.length), chunk, 0, chunk.length);
    drop(same ? chunk.length : 0);
    return same;
  }

  private void drop(int length) {
    filled -= length;
    System.arraycopy(buffer, length, buffer, 0, filled);
  }

  private static int cut(byte[] bytes, int length) {
    long hash = 0;
    for (int at = LEAST_BYTES; at < length; at++) {
      hash = (hash << 1) + GEAR[bytes[at] & 0xFF];
      if (hash >>> (Long.SIZE - ZERO_BITS) == 0) {
        return at + 1;
      }
    }
    return length;
  }
}
