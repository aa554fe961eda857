package dev.lungo.builtin.search;

import dev.lungo.conversation.Ids;
import dev.lungo.platform.files.PrivateFiles;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;

/**
 * Keeps one workspace's trigram filters between sessions: a version, a count, the filters, and a
 * checksum. It is only a cache, so a file that is damaged or of another version counts as empty.
 */
record TrigramFile(Path file) {
  private static final int VERSION = 2;
  private static final Duration KEEP_UNUSED = Duration.ofDays(30);

  List<TrigramFilter> read() {
    CRC32 sum = new CRC32();
    try (var in =
        new DataInputStream(
            new CheckedInputStream(
                new BufferedInputStream(Files.newInputStream(file), 1 << 16), sum))) {
      List<TrigramFilter> filters = new ArrayList<>();
      for (int left = in.readInt() == VERSION ? in.readInt() : 0; left > 0; left--) {
        filters.add(TrigramFilter.read(in));
      }
      file.toFile().setLastModified(System.currentTimeMillis());
      return sum.getValue() == in.readLong() ? filters : List.of();
    } catch (IOException missingOrDamaged) {
      return List.of();
    }
  }

  /** Replaces the file, and deletes those of workspaces that have not been used for long. */
  void write(Collection<TrigramFilter> filters) throws IOException {
    Path folder = PrivateFiles.folder(Objects.requireNonNull(file.getParent()));
    for (File other : Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
      if (System.currentTimeMillis() - other.lastModified() > KEEP_UNUSED.toMillis()) {
        other.delete();
      }
    }
    Path draft = folder.resolve("." + Ids.next());
    draft.toFile().deleteOnExit();
    try (var out =
        new CheckedOutputStream(
            new BufferedOutputStream(Files.newOutputStream(draft), 1 << 16), new CRC32())) {
      out.write(
          ByteBuffer.allocate(2 * Integer.BYTES).putInt(VERSION).putInt(filters.size()).array());
      for (TrigramFilter filter : filters) {
        out.write(filter.toBytes());
      }
      out.write(ByteBuffer.allocate(Long.BYTES).putLong(out.getChecksum().getValue()).array());
    }
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }
}
