package dev.lungo.agent;

import dev.lungo.conversation.AgentEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** Hands events to listeners, one at a time. Notices wait for the first listener. */
final class EventDispatcher implements Consumer<AgentEvent> {
  private static final int MOST_WAITING = 100;

  private final List<Consumer<AgentEvent>> listeners = new CopyOnWriteArrayList<>();
  private final List<AgentEvent> waiting = new ArrayList<>();

  synchronized void subscribe(Consumer<AgentEvent> listener) {
    listeners.add(listener);
    waiting.forEach(listener);
    waiting.clear();
  }

  @Override
  public synchronized void accept(AgentEvent event) {
    if (listeners.isEmpty()
        && event instanceof AgentEvent.Notice
        && waiting.size() < MOST_WAITING) {
      waiting.add(event);
    }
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
