package dev.lungo.conversation;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Ends a turn early, from any thread. Cancellation is cooperative, so a file is never left half
 * written: a thread is interrupted only inside {@link #interruptibly}, and other code that blocks
 * registers a callback with {@link #onCancel}.
 */
public final class Cancellation {
  private final Set<Runnable> callbacks = new LinkedHashSet<>();
  private volatile @Nullable Outcome outcome;

  /** Stops the turn with the given outcome. Only the first call counts. */
  public synchronized void cancel(Outcome why) {
    if (outcome == null) {
      outcome = why;
      List.copyOf(callbacks).forEach(Runnable::run);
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

  /**
   * Runs {@code callback} when the turn is cancelled, or at once if it already is. The callback
   * must be quick. Closing the registration removes it.
   */
  public synchronized Registration onCancel(Runnable callback) {
    if (isCancelled()) {
      callback.run();
    }
    callbacks.add(callback);
    return () -> {
      synchronized (this) {
        callbacks.remove(callback);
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

  /** A cancellation that is cancelled with this one, and can also be cancelled on its own. */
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

  /** A blocking call that stops when its thread is interrupted. */
  @FunctionalInterface
  public interface Blocking<T, X extends Exception> {
    T call() throws X, InterruptedException;
  }
}
