package dev.lungo.builtin.search;

import dev.lungo.conversation.Ids;
import dev.lungo.platform.files.PrivateFiles;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Collection;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;

/**
 * Keeps one workspace's trigram filters between sessions: a version, the filters, and a checksum.
 * It is only a cache, so a file that is damaged or of another version counts as empty.
 */
record TrigramFile(Path file) {
  private static final int VERSION = 1;
  private static final Duration KEEP_UNUSED = Duration.ofDays(30);

  void read(Consumer<TrigramFilter> filters) {
    try {
      byte[] bytes = Files.readAllBytes(file);
      int end = bytes.length - Long.BYTES;
      CRC32 sum = new CRC32();
      sum.update(bytes, 0, Math.max(0, end));
      ByteBuffer in = ByteBuffer.wrap(bytes);
      if (end >= Integer.BYTES && in.getLong(end) == sum.getValue() && in.getInt() == VERSION) {
        while (in.position() < end) {
          filters.accept(TrigramFilter.read(in));
        }
        file.toFile().setLastModified(System.currentTimeMillis());
      }
    } catch (IOException missing) {
      // The filters are built again.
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
      out.write(ByteBuffer.allocate(Integer.BYTES).putInt(VERSION).array());
      for (TrigramFilter filter : filters) {
        out.write(filter.toBytes());
      }
      out.write(ByteBuffer.allocate(Long.BYTES).putLong(out.getChecksum().getValue()).array());
    }
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }
}
