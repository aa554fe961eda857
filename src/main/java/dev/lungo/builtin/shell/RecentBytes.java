package dev.lungo.builtin.shell;

import java.util.Arrays;

/** The last bytes of a stream. It takes memory only as it needs it. */
final class RecentBytes {
  private final int kept;
  private byte[] buffer = new byte[0];
  private int length;

  RecentBytes(int kept) {
    this.kept = kept;
  }

  void add(byte[] bytes, int offset, int count) {
    int added = Math.min(count, kept);
    if (length + added > 2 * kept) {
      System.arraycopy(buffer, length - kept, buffer, 0, kept);
      length = kept;
    }
    if (length + added > buffer.length) {
      buffer = Arrays.copyOf(buffer, Math.min(2 * kept, 2 * (length + added)));
    }
    System.arraycopy(bytes, offset + count - added, buffer, length, added);
    length += added;
  }

  /** The last {@code count} bytes, or as many as are kept. */
  byte[] last(long count) {
    return Arrays.copyOfRange(
        buffer, length - (int) Math.min(count, Math.min(length, kept)), length);
  }
}
