package dev.lungo.safety.sandbox;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.lungo.conversation.Ids;
import dev.lungo.platform.process.HostShell;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.UserDefinedFileAttributeView;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Removes from a kept layer what would hide the user's own cache: a record of a deletion, a file
 * that the user has a newer or a long-hidden version of, and a copy of something that the user has
 * deleted. Downloads that only the layer has are kept, and are not even visited. The layer must not
 * be mounted.
 */
final class StaleEntries {
  static final Duration MAX_HIDING = Duration.ofDays(7);

  /** The kernel sets these on a folder that replaces the user's, and on a copy of the user's. */
  private static final String OPAQUE = "overlay.opaque";

  private static final String ORIGIN = "overlay.origin";

  private final HostShell host;
  private final Path trashParent;
  private @Nullable Path trash;

  /** {@code trashParent} must be on the layer's file system. */
  StaleEntries(HostShell host, Path trashParent) {
    this.host = host;
    this.trashParent = trashParent;
  }

  void remove(Path upper, Path users) {
    unlock(upper);
    for (String name : Objects.requireNonNullElse(upper.toFile().list(), new String[0])) {
      try {
        check(upper.resolve(name), users.resolve(name));
      } catch (IOException unreadable) {
        // It stays until the store expires.
      }
    }
  }

  private void check(Path own, Path users) throws IOException {
    BasicFileAttributes kind = Files.readAttributes(own, BasicFileAttributes.class, NOFOLLOW_LINKS);
    if (kind.isOther()) {
      drop(own); // A deletion is recorded as a device file.
    } else if (!Files.exists(users, NOFOLLOW_LINKS)) {
      if (!kind.isSymbolicLink() && attributes(own).list().contains(ORIGIN)) {
        drop(own);
      }
    } else if (kind.isDirectory() && Files.isDirectory(users, NOFOLLOW_LINKS)) {
      unlock(own);
      if (attributes(own).list().contains(OPAQUE)) {
        drop(own);
      } else {
        remove(own, users);
      }
    } else if (!changed(own).isAfter(changed(users))
        || changed(own).plus(MAX_HIDING).isBefore(Instant.now())) {
      drop(own);
    }
  }

  /** Moves an entry to a temporary folder, so that no command waits for the deletion. */
  private void drop(Path entry) throws IOException {
    if (trash == null) {
      trash = host.temporaryFolder(trashParent);
    }
    if (Files.isDirectory(entry, NOFOLLOW_LINKS)) {
      unlock(entry);
    }
    Files.move(entry, trash.resolve(Ids.next()));
  }

  /**
   * Go makes its folders read-only, and a command's {@code chmod} must not lock a cache for good.
   */
  private static void unlock(Path folder) {
    File file = folder.toFile();
    if (!(file.canRead() && file.canWrite() && file.canExecute())) {
      file.setReadable(true);
      file.setWritable(true);
      file.setExecutable(true);
    }
  }

  private static UserDefinedFileAttributeView attributes(Path path) {
    return Files.getFileAttributeView(path, UserDefinedFileAttributeView.class, NOFOLLOW_LINKS);
  }

  /** Tools set a download's modification time to the server's, so this is the ctime. */
  private static Instant changed(Path path) throws IOException {
    return ((FileTime) Files.getAttribute(path, "unix:ctime", NOFOLLOW_LINKS)).toInstant();
  }
}
