package dev.lungo.builtin.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.testreport.OutputDigest;
import org.jspecify.annotations.Nullable;

/**
 * The output of a command that the model has not read. Its start and its end are in memory. If it
 * has a middle as well, that goes to an {@link OverflowFile} and an {@link OutputDigest} as it
 * arrives.
 */
final class UnreadOutput {
  /** How many bytes of each end are kept. That is several pages, even with colour codes. */
  private static final int END_BYTES = 256 << 10;

  /** Whether a check printed it, in a command line that also prints other text. */
  final boolean ofCheck;

  /** It is filled along with the {@link #digest}. */
  final DiffIndex diff = new DiffIndex();

  private final Workspace workspace;
  private final RecentBytes end = new RecentBytes(END_BYTES);
  private byte @Nullable [] start;
  private @Nullable OverflowFile file;
  private @Nullable OutputDigest digest;
  private long size;

  UnreadOutput(Workspace workspace, boolean ofCheck) {
    this.ofCheck = ofCheck;
    this.workspace = workspace;
  }

  void write(byte[] bytes, int offset, int length) {
    int first = start == null ? (int) Math.min(length, END_BYTES - size) : 0;
    append(bytes, offset, first);
    if (first < length) {
      save().write(bytes, offset + first, length - first);
      digest().write(bytes, offset + first, length - first);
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

  OutputDigest digest() {
    if (digest == null) {
      byte[] all = startBytes();
      digest = new OutputDigest(diff);
      digest.write(all, 0, all.length);
    }
    return digest;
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
  }

  private byte[] startBytes() {
    return start != null ? start : end.last(END_BYTES);
  }
}
