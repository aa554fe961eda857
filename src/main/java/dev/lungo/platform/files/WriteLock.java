package dev.lungo.platform.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.lungo.conversation.ToolException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lets only one of a user's agents, in this process or in another, write a file at a time. Each
 * path maps to one byte of an empty lock file. That file is in the temporary folder, so that agents
 * with different home folders share it. Waiting for one file does not delay a write to another.
 */
final class WriteLock implements AutoCloseable {
  private static final long MAX_NANOS = 10_000_000_000L;

  /** The positions that this process has locked. File locks do not exclude its own threads. */
  private static final Set<Integer> HELD = new HashSet<>();

  /** Shared by all threads, because closing any channel releases all of the process's locks. */
  private static @Nullable FileChannel channel;

  private final int position;
  private final @Nullable FileLock lock;

  private WriteLock(int position, @Nullable FileLock lock) {
    this.position = position;
    this.lock = lock;
  }

  /** Waits until no other agent is writing the file. Close the result after the write. */
  static WriteLock acquire(Path file) throws ToolException, IOException {
    long start = System.nanoTime();
    while (true) {
      WriteLock lock = tryAcquire(file.hashCode() & Integer.MAX_VALUE);
      if (lock != null) {
        return lock;
      } else if (System.nanoTime() - start > MAX_NANOS) {
        throw new ToolException("Another lungo process is writing " + file + ". Try again.");
      }
      try {
        Thread.sleep(2);
      } catch (InterruptedException cancelled) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("cancelled before anything was written");
      }
    }
  }

  @Override
  public void close() throws IOException {
    synchronized (HELD) {
      try {
        if (lock != null) {
          lock.release();
        }
      } finally {
        HELD.remove(position);
        closeIfUnused();
      }
    }
  }

  private static @Nullable WriteLock tryAcquire(int position) throws IOException {
    synchronized (HELD) {
      if (HELD.contains(position)) {
        return null;
      }
      FileLock lock = null;
      try {
        lock = channel().tryLock(position, 1, false);
        if (lock == null) {
          closeIfUnused();
          return null;
        }
      } catch (IOException unsupported) {
        // Without file locks, only the comparison just before the rename protects the write.
      }
      HELD.add(position);
      return new WriteLock(position, lock);
    }
  }

  private static FileChannel channel() throws IOException {
    if (channel == null) {
      String name = "lungo-" + System.getProperty("user.name").hashCode() + ".lock";
      channel =
          FileChannel.open(
              Path.of(System.getProperty("java.io.tmpdir"), name),
              CREATE,
              READ,
              WRITE,
              NOFOLLOW_LINKS);
    }
    return channel;
  }

  private static void closeIfUnused() throws IOException {
    FileChannel open = channel;
    if (open != null && HELD.isEmpty()) {
      channel = null;
      open.close();
    }
  }
}
