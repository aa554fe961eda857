package dev.lungo.platform.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.lungo.conversation.ToolException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Makes all of a user's lungo processes take turns at a file. Each path stands for one byte of an
 * empty file in the temporary folder, which they share whatever their homes are.
 */
final class WriteLock {
  private static final long MOST_NANOS = 10_000_000_000L;

  private WriteLock() {}

  interface Work {
    void run() throws ToolException, IOException;
  }

  /** The system's locks belong to the whole process, so its threads must take turns first. */
  static synchronized void holding(Path file, Work work) throws ToolException, IOException {
    try (FileChannel locks = open()) {
      long start = System.nanoTime();
      while (locks != null && isTaken(locks, file)) {
        if (System.nanoTime() - start > MOST_NANOS) {
          throw new ToolException("Another lungo process is writing " + file + ". Try again.");
        }
        Thread.sleep(2);
      }
      work.run();
    } catch (InterruptedException cancelled) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("cancelled before anything was written");
    }
  }

  /** Where there can be no lock, the comparison just before the rename has to do. */
  private static @Nullable FileChannel open() {
    String name = "lungo-" + System.getProperty("user.name").hashCode() + ".lock";
    try {
      Path locks = Path.of(System.getProperty("java.io.tmpdir"), name);
      return FileChannel.open(locks, CREATE, READ, WRITE, NOFOLLOW_LINKS);
    } catch (IOException unwritable) {
      return null;
    }
  }

  private static boolean isTaken(FileChannel locks, Path file) {
    try {
      return locks.tryLock(file.hashCode() & Integer.MAX_VALUE, 1, false) == null;
    } catch (IOException unsupported) {
      return false;
    }
  }
}
