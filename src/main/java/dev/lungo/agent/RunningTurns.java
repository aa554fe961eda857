package dev.lungo.agent;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** The work that an agent has under way, so that another thread can stop it. */
final class RunningTurns {
  private static final Duration GRACE = Duration.ofSeconds(3);

  private final Set<Turn> running = new HashSet<>();
  private boolean busy;

  /** Registers a turn until the result is closed. Only one may be {@code exclusive}. */
  synchronized Cancellation.Registration enter(Turn turn, boolean exclusive) {
    if (exclusive && busy) {
      throw new UsageException("A turn is still running. Wait for it, or stop it first.");
    }
    busy |= exclusive;
    running.add(turn);
    return () -> {
      synchronized (this) {
        busy &= !exclusive;
        running.remove(turn);
        notifyAll();
      }
    };
  }

  void cancel() {
    List<Turn> all;
    synchronized (this) {
      all = List.copyOf(running);
    }
    all.forEach(turn -> turn.cancellation().cancel(new Outcome.Interrupted()));
  }

  /** Gives the turns a moment to answer their calls and write their records. */
  void cancelAndWait() {
    cancel();
    long deadline = System.nanoTime() + GRACE.toNanos();
    synchronized (this) {
      try {
        while (!running.isEmpty() && System.nanoTime() < deadline) {
          TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
      } catch (InterruptedException interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
