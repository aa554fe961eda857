package dev.lungo.platform.testreport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.text.PlainText;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Splits a command's output into lines without colour codes, in constant memory. A line is passed
 * on as bytes, so that a listener pays for a string only if it wants the line. A lone CR, with
 * which a progress bar is redrawn, also ends a line, but only line feeds count for line numbers.
 */
public final class LineSplitter extends OutputStream {
  /** The rest of a longer line is dropped. */
  static final int MAX_LINE_BYTES = 16_384;

  private static final int MANY_COPIES = 8;
  private static final byte ESCAPE = 0x1b;
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private final Listener listener;

  /** The start of a line that an earlier write left unfinished. */
  private byte[] pending = new byte[256];

  private int pendingLength;
  private boolean coloured;
  private long number = 1;

  /** Takes the lines that are not empty. */
  public interface Listener {
    void line(byte[] bytes, int from, int to, long number);

    /** Takes more copies of the line that it has just taken. */
    default void repeat(byte[] bytes, int from, int to, long number, int times) {
      for (int copy = 1; copy <= times; copy++) {
        line(bytes, from, to, number + copy);
      }
    }
  }

  public LineSplitter(Listener listener) {
    this.listener = listener;
  }

  @Override
  public void write(int one) {
    write(new byte[] {(byte) one}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    int end = offset + length;
    int start = offset;
    for (int at = nextControl(bytes, offset, end); at < end; at = nextControl(bytes, at + 1, end)) {
      coloured |= bytes[at] == ESCAPE;
      if (bytes[at] == '\n' || bytes[at] == '\r') {
        if (pendingLength == 0) {
          int times = coloured ? 0 : copies(bytes, start, at, end) - 1;
          emit(bytes, start, Math.min(at, start + MAX_LINE_BYTES));
          if (times >= MANY_COPIES) { // The last copy is passed on as a line again.
            listener.repeat(bytes, start, at, number, times);
            number += times;
            at += times * (at + 1 - start);
          }
        } else {
          keep(bytes, start, at);
          endLine();
        }
        number += bytes[at] == '\n' ? 1 : 0;
        start = at + 1;
      }
    }
    keep(bytes, start, end);
  }

  /** Passes on the last line, if it has no line end. */
  public void endLine() {
    emit(pending, 0, pendingLength);
    pendingLength = 0;
  }

  /** The number of the line that is being read, from 1. */
  long number() {
    return number;
  }

  /** How many copies follow the line that ends at {@code feed}. A flood often has little else. */
  private static int copies(byte[] bytes, int start, int feed, int end) {
    int size = feed + 1 - start;
    if (size == 1
        || size > MAX_LINE_BYTES
        || bytes[feed] != '\n'
        || feed + size >= end
        || bytes[feed + size] != '\n') {
      return 0;
    }
    int equal = Arrays.mismatch(bytes, start, end - size, bytes, start + size, end);
    return (equal < 0 ? end - size - start : equal) / size;
  }

  private void keep(byte[] bytes, int from, int to) {
    int count = Math.min(to - from, MAX_LINE_BYTES - pendingLength);
    if (pendingLength + count > pending.length) {
      pending = Arrays.copyOf(pending, MAX_LINE_BYTES);
    }
    System.arraycopy(bytes, from, pending, pendingLength, count);
    pendingLength += count;
  }

  private void emit(byte[] bytes, int from, int to) {
    if (coloured) {
      coloured = false;
      byte[] plain = PlainText.strip(new String(bytes, from, to - from, UTF_8)).getBytes(UTF_8);
      emit(plain, 0, plain.length);
    } else if (from < to) {
      listener.line(bytes, from, to, number);
    }
  }

  /** The index of the next blank or control character, or {@code end}. */
  static int nextBlank(byte[] bytes, int from, int end) {
    return nextBelow(' ' + 1, bytes, from, end);
  }

  private static int nextControl(byte[] bytes, int from, int end) {
    return nextBelow(' ', bytes, from, end);
  }

  /**
   * All output passes here, so it tests eight bytes at a time: subtracting the limit from each sets
   * the high bit of those that are below it.
   */
  private static int nextBelow(int limit, byte[] bytes, int from, int end) {
    long limits = limit * EACH_BYTE;
    int at = from;
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      long word = (long) LONGS.get(bytes, at);
      if (((word - limits) & ~word & HIGH_BITS) != 0) {
        break;
      }
    }
    while (at < end && (bytes[at] & 0xff) >= limit) {
      at++;
    }
    return at;
  }
}
