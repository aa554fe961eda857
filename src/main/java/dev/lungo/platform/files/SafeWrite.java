package dev.lungo.platform.files;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.lungo.platform.process.HostShell;
import dev.lungo.platform.text.ErrorMessages;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;

/** Writes the user's files so that neither a crash nor a full disk loses the old bytes. */
final class SafeWrite {
  private static final String IDENTITY =
      HostShell.WINDOWS ? "dos:hidden,system" : "unix:mode,uid,gid,nlink";

  private SafeWrite() {}

  /** Creates a file and any missing folders. The file appears complete or not at all. */
  static void create(Path file, byte[] bytes) throws IOException {
    Path temporary =
        Workspace.newDraft(Files.createDirectories(Objects.requireNonNull(file.getParent())));
    try {
      Files.write(temporary, bytes, CREATE_NEW);
      Files.move(temporary, file);
    } finally {
      Files.deleteIfExists(temporary);
    }
  }

  /**
   * Replaces a file's contents, and keeps its mode, owner, extended attributes and hard links. If a
   * copy has all the same attributes, the new bytes go into the copy, which is then renamed over
   * the file. Otherwise the file is overwritten in place, while the copy keeps the old bytes.
   *
   * @return false, with nothing written, if at the last moment it no longer holds {@code before}
   */
  static boolean replace(Path file, byte[] before, byte[] after) throws IOException {
    Path folder = Objects.requireNonNull(file.getParent());
    boolean beside = Files.isWritable(folder);
    Path copy = Workspace.newDraft(beside ? folder : Path.of(System.getProperty("java.io.tmpdir")));
    boolean intact = true;
    try {
      Files.copy(file, copy, COPY_ATTRIBUTES);
      if (beside
          && Files.readAttributes(file, IDENTITY).equals(Files.readAttributes(copy, IDENTITY))) {
        overwrite(copy, after);
        if (hasContents(file, before) && tryRename(copy, file)) {
          return true;
        }
      }
      overwrite(copy, before);
      if (!hasContents(file, before)) {
        return false;
      }
      try {
        overwrite(file, after);
        return true;
      } catch (IOException failure) {
        intact = false;
        restore(file, before, copy);
        intact = true;
        throw failure;
      }
    } finally {
      if (intact) {
        Files.deleteIfExists(copy);
      }
    }
  }

  private static boolean hasContents(Path file, byte[] bytes) throws IOException {
    return Files.size(file) == bytes.length && Arrays.equals(Files.readAllBytes(file), bytes);
  }

  /** A file that is mounted on its own, as in a container, cannot be renamed over. */
  private static boolean tryRename(Path copy, Path file) throws IOException {
    try {
      Files.move(copy, file, ATOMIC_MOVE);
      return true;
    } catch (FileSystemException busy) {
      return false;
    }
  }

  private static void restore(Path file, byte[] before, Path copy) throws IOException {
    try {
      overwrite(file, before);
    } catch (IOException failure) {
      throw new IOException(
          ErrorMessages.describe(failure) + "; the old text is in " + copy, failure);
    }
  }

  /**
   * Truncates only after writing, so that the disk space of the old bytes is never released early.
   */
  private static void overwrite(Path file, byte[] bytes) throws IOException {
    try (FileChannel channel = FileChannel.open(file, WRITE, LinkOption.NOFOLLOW_LINKS)) {
      for (ByteBuffer rest = ByteBuffer.wrap(bytes); rest.hasRemaining(); ) {
        channel.write(rest);
      }
      channel.truncate(bytes.length).force(false);
    }
  }
}
