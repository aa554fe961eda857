package dev.lungo.conversation;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Ends a turn early, from any thread. Nothing is interrupted unless it asks to be, so a file is
 * never left half written: code that blocks says how to wake it.
 */
public final class Cancellation {
  private final Set<Runnable> wakers = new LinkedHashSet<>();
  private volatile @Nullable Outcome outcome;

  /** Stops the turn with the given outcome. Only the first call counts. */
  public synchronized void cancel(Outcome why) {
    if (outcome == null) {
      outcome = why;
      List.copyOf(wakers).forEach(Runnable::run);
    }
  }

  /** Why the turn was stopped, if it was. */
  public Optional<Outcome> outcome() {
    return Optional.ofNullable(outcome);
  }

  public boolean isCancelled() {
    return outcome != null;
  }

  public void check() throws InterruptedException {
    if (isCancelled()) {
      throw new InterruptedException();
    }
  }

  /** Runs {@code waker}, which must be quick, on cancellation before the result is closed. */
  public synchronized Registration onCancel(Runnable waker) {
    if (isCancelled()) {
      waker.run();
    }
    wakers.add(waker);
    return () -> {
      synchronized (this) {
        wakers.remove(waker);
      }
    };
  }

  /** Runs a blocking call on this thread, which is interrupted if the turn is cancelled. */
  public <T, X extends Exception> T interruptibly(Blocking<T, X> call)
      throws X, InterruptedException {
    check();
    try (Registration unused = onCancel(Thread.currentThread()::interrupt)) {
      return call.call();
    } finally {
      if (isCancelled()) {
        Thread.interrupted();
      }
    }
  }

  /** A cancellation that follows this one, and can also be cancelled alone. */
  Cancellation child() {
    Cancellation child = new Cancellation();
    onCancel(() -> child.cancel(outcome().orElseThrow()));
    return child;
  }

  /** Undoes {@link #onCancel}. */
  public interface Registration extends AutoCloseable {
    @Override
    void close();
  }

  /** A call that an interrupt ends. */
  @FunctionalInterface
  public interface Blocking<T, X extends Exception> {
    T call() throws X, InterruptedException;
  }
}
