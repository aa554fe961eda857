package dev.lungo.safety.sandbox;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.lungo.config.Directories;
import dev.lungo.platform.files.PrivateFiles;
import dev.lungo.platform.process.HostShell;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The folder that keeps what one project's sandboxed builds downloaded. A session locks it, since a
 * layer can be mounted only once, and a second session in the project gets a second store. Stores
 * that are old, or too large together, are deleted.
 */
final class CacheStore {
  static final long MAX_BYTES = 20L << 30;
  static final Duration MAX_UNUSED = Duration.ofDays(30);

  private static final String LOCK = "lock";

  /** Marks a store that was due for deletion while it was in use. */
  private static final String EXPIRED = "expired";

  /** The stores that this process has locked. Closing a second channel would release the lock. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path folder;
  private final FileChannel lock;

  private CacheStore(Path folder, FileChannel lock) {
    this.folder = folder;
    this.lock = lock;
  }

  /** Takes the project's first store that no other session uses. */
  static CacheStore open(HostShell host, Path stores, Path project) throws IOException {
    Path parent = PrivateFiles.folder(stores).toRealPath();
    for (int number = 1; ; ) {
      CacheStore store = tryLock(parent.resolve(Directories.nameFor(project) + "-" + number));
      if (store == null) {
        number++;
      } else if (Files.exists(store.folder.resolve(EXPIRED))) {
        store.delete(host);
      } else {
        store.folder.toFile().setLastModified(System.currentTimeMillis());
        return store;
      }
    }
  }

  /** Once a day, deletes the stores that are past the limits, the longest unused first. */
  static void prune(HostShell host, Path stores) throws IOException {
    Path stamp = stores.resolve("pruned");
    long now = System.currentTimeMillis();
    if (now - stamp.toFile().lastModified() < Duration.ofDays(1).toMillis()) {
      return;
    }
    File[] found = stores.toRealPath().toFile().listFiles(File::isDirectory);
    List<File> all = new ArrayList<>(List.of(Objects.requireNonNullElse(found, new File[0])));
    all.sort(Comparator.comparingLong(File::lastModified).reversed());
    long kept = 0;
    for (File each : all) {
      boolean old = now - each.lastModified() > MAX_UNUSED.toMillis();
      long size = old ? 0 : size(each.toPath());
      if (old || kept + size > MAX_BYTES) {
        host.whileOpen(() -> expire(host, each.toPath()));
      } else {
        kept += size;
      }
    }
    host.whileOpen(() -> touch(stamp));
  }

  Path folder() {
    return folder;
  }

  /** False if the user has cleaned out lungo's cache. */
  boolean exists() {
    return folder.resolve(LOCK).toFile().exists();
  }

  void release() {
    try {
      lock.close();
    } catch (IOException closed) {
      // The lock is gone either way.
    }
    HELD.remove(folder);
  }

  private static void expire(HostShell host, Path folder) {
    try {
      CacheStore unused = tryLock(folder);
      if (unused == null) {
        touch(folder.resolve(EXPIRED));
      } else {
        unused.delete(host);
      }
    } catch (IOException stuck) {
      // The next day's pruning tries again.
    }
  }

  private static void touch(Path file) {
    try {
      Files.writeString(file, "");
    } catch (IOException unwritable) {
      // The next session prunes again.
    }
  }

  /** Moves the store to a temporary folder, so that no command waits for the deletion. */
  private void delete(HostShell host) throws IOException {
    try {
      Files.move(folder, host.temporaryFolder(folder.resolve("../..")).resolve("store"));
    } finally {
      release();
    }
  }

  private static @Nullable CacheStore tryLock(Path folder) throws IOException {
    if (!HELD.add(folder)) {
      return null;
    }
    CacheStore store = null;
    boolean locked = false;
    try {
      Path file = Files.createDirectories(folder).resolve(LOCK);
      store = new CacheStore(folder, FileChannel.open(file, CREATE, WRITE));
      locked = store.lock.tryLock() != null;
      return locked ? store : null;
    } finally {
      if (store == null) {
        HELD.remove(folder);
      } else if (!locked) {
        store.release();
      }
    }
  }

  private static long size(Path folder) throws IOException {
    long[] bytes = {0};
    Files.walkFileTree(
        folder,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            bytes[0] += attributes.size();
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException goneMeanwhile) {
            return FileVisitResult.CONTINUE;
          }
        });
    return bytes[0];
  }
}
