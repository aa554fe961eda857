package dev.lungo.platform.process;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** Starts work on threads that never keep the JVM alive. */
public final class BackgroundThreads {
  private BackgroundThreads() {}

  /** Runs {@code work} on a thread of its own. */
  public static <T> CompletableFuture<T> call(String name, Callable<T> work) {
    CompletableFuture<T> result = new CompletableFuture<>();
    run(
        name,
        () -> {
          try {
            result.complete(work.call());
          } catch (Throwable failure) {
            result.completeExceptionally(failure);
          }
        });
    return result;
  }

  /** Runs {@code work} on a thread of its own, and returns the thread. */
  public static Thread run(String name, Runnable work) {
    Thread thread = new Thread(work, "lungo-" + name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
