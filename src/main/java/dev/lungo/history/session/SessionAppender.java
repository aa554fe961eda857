package dev.lungo.history.session;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.platform.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Appends to a session file under an exclusive lock, which the operating system releases when the
 * process ends. Each record is one write, so a crash can damage only the last.
 */
final class SessionAppender implements AutoCloseable {
  private final RandomAccessFile log;
  private @Nullable FileOutputStream lock;

  private SessionAppender(RandomAccessFile log) {
    this.log = log;
  }

  /** Empty if another agent, in this process or another, has the file open. */
  static Optional<SessionAppender> open(Path file) throws IOException {
    SessionAppender appender = new SessionAppender(new RandomAccessFile(file.toFile(), "rw"));
    boolean ours = false;
    try {
      ours = appender.lock(file);
      return ours ? Optional.of(appender) : Optional.empty();
    } finally {
      if (!ours) {
        appender.close();
      }
    }
  }

  /**
   * POSIX drops a process's lock when the process closes any handle on the file. So the lock on the
   * log only excludes agents in this JVM. Other processes are excluded by a separate lock file,
   * which only the holder of the first lock opens.
   */
  private boolean lock(Path file) throws IOException {
    try {
      log.getChannel().tryLock(Long.MAX_VALUE - 1, 1, true);
    } catch (OverlappingFileLockException heldHere) {
      return false;
    }
    lock = new FileOutputStream(SavedSession.beside(file, SavedSession.LOCK).toFile());
    return lock.getChannel().tryLock() != null;
  }

  /**
   * Goes to the end of the file, and ends a half-written line so that it cannot corrupt the next.
   */
  void seekEnd() throws IOException {
    log.seek(Math.max(0, log.length() - 1));
    int last = log.read();
    if (last >= 0 && last != '\n') {
      log.write('\n');
    }
  }

  void append(JsonNode record) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream(1024);
    try (JsonGenerator out = Json.FACTORY.createGenerator(line)) {
      Json.write(record, out);
      out.writeRaw('\n');
    }
    log.write(line.toByteArray());
  }

  @Override
  public void close() throws IOException {
    try (log) {
      if (lock != null) {
        lock.close();
      }
    }
  }
}
