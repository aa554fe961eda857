package dev.lungo.builtin.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.files.Workspace;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The output of a command that the model has not read. Its start and its end are in memory. If it
 * has a middle as well, or is cut for the model, it is also in an {@link OverflowFile}.
 */
final class UnreadOutput {
  /** How many bytes of each end are kept. That is several pages, even with colour codes. */
  private static final int END_BYTES = 256 << 10;

  private final Workspace workspace;
  private final RecentBytes end = new RecentBytes(END_BYTES);
  private byte @Nullable [] start;
  private @Nullable OverflowFile file;
  private long size;

  UnreadOutput(Workspace workspace) {
    this.workspace = workspace;
  }

  void write(byte[] bytes, int offset, int length) {
    int first = start == null ? (int) Math.min(length, END_BYTES - size) : 0;
    append(bytes, offset, first);
    if (first < length) {
      save();
      append(bytes, offset + first, length - first);
    }
  }

  long size() {
    return size;
  }

  /** Whether {@link #start} is all of it. */
  boolean isInMemory() {
    return size <= END_BYTES;
  }

  String start() {
    return new String(startBytes(), UTF_8);
  }

  String end() {
    return new String(end.last(END_BYTES), UTF_8);
  }

  /** Writes the output to a reader. If a part is not kept, {@code gap} gets its size instead. */
  void replay(OutputStream reader, LongConsumer gap) {
    try {
      byte[] first = startBytes();
      byte[] last = end.last(size - first.length);
      long middleEnd = size - last.length;
      reader.write(first);
      long copied =
          first.length < middleEnd ? save().copy(first.length, middleEnd, reader) : middleEnd;
      int from = 0;
      if (copied < middleEnd) {
        while (from < last.length && last[from] != '\n') {
          from++; // The first line has lost its start.
        }
        gap.accept(middleEnd - copied + from);
      }
      reader.write(last, from, last.length - from);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** The file with the output, which is written now if it has not been. */
  OverflowFile save() {
    if (file == null) {
      byte[] all = startBytes();
      start = all;
      file = new OverflowFile(workspace);
      file.write(all, 0, all.length);
    }
    return file;
  }

  void close() {
    if (file != null) {
      file.close();
    }
  }

  private void append(byte[] bytes, int offset, int length) {
    end.add(bytes, offset, length);
    size += length;
    if (file != null) {
      file.write(bytes, offset, length);
    }
  }

  private byte[] startBytes() {
    return start != null ? start : end.last(END_BYTES);
  }
}
