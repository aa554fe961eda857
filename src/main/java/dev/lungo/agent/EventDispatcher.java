package dev.lungo.agent;

import dev.lungo.conversation.AgentEvent;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/**
 * Hands events to listeners, one at a time and in order. A notice may be sent by code that holds a
 * lock which a listener is waiting for, so its sender never waits: if another thread is delivering
 * events, that thread delivers the notice too. Notices are kept until there is a listener.
 */
final class EventDispatcher implements Consumer<AgentEvent> {
  private static final int MAX_WAITING = 100;

  private final List<Consumer<AgentEvent>> listeners = new CopyOnWriteArrayList<>();
  private final Queue<AgentEvent> waiting = new ConcurrentLinkedQueue<>();
  private final ReentrantLock delivering = new ReentrantLock();

  void subscribe(Consumer<AgentEvent> listener) {
    listeners.add(listener);
    deliverIfFree();
  }

  @Override
  public void accept(AgentEvent event) {
    if (event instanceof AgentEvent.Notice) {
      if (!listeners.isEmpty() || waiting.size() < MAX_WAITING) {
        waiting.add(event);
      }
    } else {
      delivering.lock();
      try {
        deliverWaiting();
        deliver(event);
      } finally {
        delivering.unlock();
      }
    }
    deliverIfFree();
  }

  private void deliverIfFree() {
    while (!waiting.isEmpty()
        && !listeners.isEmpty()
        && !delivering.isHeldByCurrentThread()
        && delivering.tryLock()) {
      try {
        deliverWaiting();
      } finally {
        delivering.unlock();
      }
    }
  }

  private void deliverWaiting() {
    while (!listeners.isEmpty() && !waiting.isEmpty()) {
      deliver(waiting.remove());
    }
  }

  private void deliver(AgentEvent event) {
    for (Consumer<AgentEvent> listener : listeners) {
      try {
        listener.accept(event);
      } catch (RuntimeException failure) {
        // A broken listener must not leave a call unanswered, so the turn goes on.
        Thread thread = Thread.currentThread();
        thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
      }
    }
  }
}
