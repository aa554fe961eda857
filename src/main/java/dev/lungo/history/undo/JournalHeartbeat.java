package dev.lungo.history.undo;

import dev.lungo.platform.process.BackgroundThreads;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;

/**
 * Touches a journal while a command runs. Another process can then tell a live turn from a crashed
 * one, and after a crash the journal's time parts the command's changes from the user's later ones.
 */
final class JournalHeartbeat {
  private static final long PERIOD = 100;
  private static final long SILENCE = 1500;

  private JournalHeartbeat() {}

  /** Beats, whenever {@code running} holds, until the thread is interrupted. */
  static Thread start(Path journal, BooleanSupplier running) {
    return BackgroundThreads.run(
        "heartbeat",
        () -> {
          try {
            while (true) {
              Thread.sleep(PERIOD);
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
  static OptionalLong death(Path journal) throws InterruptedException {
    long last = journal.toFile().lastModified();
    Thread.sleep(Math.min(SILENCE, Math.max(0, last + SILENCE - System.currentTimeMillis())));
    return journal.toFile().lastModified() == last
        ? OptionalLong.of(last + 2 * PERIOD)
        : OptionalLong.empty();
  }
}
