package dev.lungo.platform.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.conversation.Ids;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;

/** Creates lungo's own files and folders so that only the user can read them. */
public final class PrivateFiles {
  private static final boolean POSIX =
      FileSystems.getDefault().supportedFileAttributeViews().contains("posix");

  private PrivateFiles() {}

  /** Makes a folder, and any missing parents, that only the user can enter. */
  public static Path folder(Path folder) throws IOException {
    if (Files.isDirectory(folder)) {
      return folder;
    }
    return POSIX
        ? Files.createDirectories(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")))
        : Files.createDirectories(folder);
  }

  /** Whether a file is marked or mounted read-only. Root, and a rename, would ignore the mark. */
  public static boolean isReadOnly(Path file) throws IOException {
    return Files.exists(file)
        && (!Files.isWritable(file)
            || (POSIX
                && !Files.getPosixFilePermissions(file).contains(PosixFilePermission.OWNER_WRITE)));
  }

  /** Writes a file that only the user can read. Readers see the old text or the new, whole. */
  public static void write(Path file, String text) throws IOException {
    write(file, text.getBytes(UTF_8));
  }

  /** The same for bytes. */
  public static void write(Path file, byte[] bytes) throws IOException {
    Path target = Files.exists(file) ? file.toRealPath() : file;
    Path temporary = folder(Objects.requireNonNull(target.getParent())).resolve("." + Ids.next());
    try {
      if (POSIX) {
        Files.createFile(
            temporary,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      }
      Files.write(temporary, bytes);
      Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporary);
    }
  }
}
