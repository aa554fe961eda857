package dev.lungo.extension.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.platform.process.BackgroundThreads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * The elicitation requests of one handshake connection. A request does not say which call it
 * belongs to, so the oldest call answers, and the question is withdrawn when no call is left.
 */
final class ServerQuestions {
  private static final int MAX_OPEN = 16;

  private final List<Caller> callers = new ArrayList<>();
  private final Set<Thread> asking = new HashSet<>();
  private long lastAnswer = System.nanoTime();

  synchronized void enter(Caller caller) {
    if (!caller.equals(Caller.NOBODY)) {
      callers.add(caller);
    }
  }

  synchronized void leave(Caller caller) {
    if (callers.remove(caller) && callers.isEmpty()) {
      asking.forEach(Thread::interrupt);
    }
  }

  /** Asks on another thread, since this one must go on reading the server's messages. */
  synchronized CompletableFuture<JsonNode> ask(JsonNode request) {
    if (callers.isEmpty() || asking.size() == MAX_OPEN) {
      return CompletableFuture.completedFuture(Caller.result("decline"));
    }
    Caller caller = callers.get(0);
    CompletableFuture<JsonNode> result = new CompletableFuture<>();
    asking.add(BackgroundThreads.run("mcp-question", () -> answer(caller, request, result)));
    return result;
  }

  /** Waits for a call's result. The timeout starts again after each answer to a question. */
  JsonNode await(CompletableFuture<JsonNode> result, Duration timeout)
      throws ExecutionException, TimeoutException, InterruptedException {
    long left = timeout.toNanos();
    while (true) {
      try {
        return result.get(left, TimeUnit.NANOSECONDS);
      } catch (TimeoutException late) {
        left = timeout.toNanos() - nanosSinceAnswer();
        if (left <= 0) {
          throw late;
        }
      }
    }
  }

  private synchronized long nanosSinceAnswer() {
    return asking.isEmpty() ? System.nanoTime() - lastAnswer : 0;
  }

  private void answer(Caller caller, JsonNode request, CompletableFuture<JsonNode> result) {
    JsonNode answer = Caller.result("cancel");
    try {
      answer = caller.elicit(request);
    } catch (InterruptedException withdrawn) {
      // The server is told that the question was cancelled.
    } finally {
      synchronized (this) {
        asking.remove(Thread.currentThread());
        lastAnswer = System.nanoTime();
      }
      result.complete(answer);
    }
  }
}
