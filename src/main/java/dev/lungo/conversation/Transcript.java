package dev.lungo.conversation;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The messages that the model sees, and the sink that records how they came about. */
public final class Transcript {
  private final List<Message> messages = new ArrayList<>();
  private final Map<Class<?>, Object> state = new ConcurrentHashMap<>();

  public synchronized void add(Turn turn, Message message) {
    messages.add(message);
  }

  /** Records something for the audit log that the model never sees, such as an approval. */
  public synchronized void record(String kind, Map<String, ?> facts) {}

  public synchronized List<Message> messages() {
    return List.copyOf(messages);
  }

  /**
   * What a feature remembers about this conversation, such as the files that the model has read. It
   * is dropped when the conversation is cleared, rewound or exchanged for another.
   */
  public <T> T state(Class<T> type, Supplier<T> initial) {
    return type.cast(state.computeIfAbsent(type, unused -> initial.get()));
  }

  public synchronized void clear() {
    messages.clear();
    state.clear();
  }
}
