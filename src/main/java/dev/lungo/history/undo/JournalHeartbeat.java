package dev.lungo.history.undo;

import dev.lungo.platform.process.BackgroundThreads;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;

/**
 * Updates a journal's modification time while a command runs. Another process can then tell a live
 * turn from a crashed one. After a crash, that time separates the command's changes from the user's
 * later ones.
 */
final class JournalHeartbeat {
  private static final long PERIOD_MILLIS = 100;
  private static final long DEAD_AFTER_MILLIS = 1500;

  private JournalHeartbeat() {}

  /**
   * Starts a thread that touches the journal while {@code running} is true. Interrupt it to stop
   * it.
   */
  static Thread start(Path journal, BooleanSupplier running) {
    return BackgroundThreads.run(
        "heartbeat",
        () -> {
          try {
            while (true) {
              Thread.sleep(PERIOD_MILLIS);
              if (running.getAsBoolean()) {
                journal.toFile().setLastModified(System.currentTimeMillis());
              }
            }
          } catch (InterruptedException ended) {
            // The turn is over.
          }
        });
  }

  /** The latest time at which the writer may have been alive; empty if it still is. */
  static OptionalLong lastAlive(Path journal) throws InterruptedException {
    long last = journal.toFile().lastModified();
    Thread.sleep(
        Math.min(
            DEAD_AFTER_MILLIS, Math.max(0, last + DEAD_AFTER_MILLIS - System.currentTimeMillis())));
    return journal.toFile().lastModified() == last
        ? OptionalLong.of(last + 2 * PERIOD_MILLIS)
        : OptionalLong.empty();
  }
}
