package dev.lungo.conversation;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** The messages that the model sees, and the sink that records how they came about. */
public final class Transcript {
  private final Map<Class<?>, Object> state = new ConcurrentHashMap<>();
  private final AtomicInteger generation = new AtomicInteger();
  private Sink sink = new Sink() {};
  // Readers take no lock, so a listener may look while the sink is busy, or is telling it
  // something.
  private volatile List<Message> messages = List.of();

  /** Hears of each change before anything else does. It must not throw. */
  public interface Sink {
    default void added(Turn turn, Message message) {}

    /** From now on the model sees {@code messages} in place of all before. */
    default void compacted(Turn turn, List<Message> messages) {}

    default void recorded(String kind, Map<String, ?> facts) {}
  }

  /**
   * Appends a message. That of a subagent also goes to the audit log of the user's conversation.
   */
  public synchronized void add(Turn turn, Message message) {
    Transcript users = turn.root().transcript();
    if (users != this && messages.isEmpty()) {
      sink = new Relay(users);
    }
    Message[] longer = messages.toArray(new Message[messages.size() + 1]);
    longer[longer.length - 1] = message;
    messages = List.of(longer);
    sink.added(turn, message);
  }

  /**
   * Records something for the audit log that the model never sees, such as an approval. Values may
   * be text, numbers, booleans, {@link Usage}, messages, and lists or maps of those.
   */
  public synchronized void record(String kind, Map<String, ?> facts) {
    sink.recorded(kind, facts);
  }

  public List<Message> messages() {
    return messages;
  }

  /**
   * What a feature remembers about this conversation, such as the files that the model has read. It
   * is dropped when the conversation is cleared, rewound or exchanged for another.
   */
  public <T> T state(Class<T> type, Supplier<T> initial) {
    return type.cast(state.computeIfAbsent(type, unused -> initial.get()));
  }

  /** Rises with each compaction: what the model was shown before then, it may no longer see. */
  public int generation() {
    return generation.get();
  }

  /** Exchanges the messages for a shorter account of the same conversation. */
  public synchronized void compact(Turn turn, List<Message> shorter) {
    messages = List.copyOf(shorter);
    generation.incrementAndGet();
    sink.compacted(turn, shorter);
  }

  /** Becomes another conversation, whose {@code earlier} messages the sink already has. */
  public synchronized void restore(List<Message> earlier, Sink next) {
    clear();
    messages = List.copyOf(earlier);
    sink = next;
  }

  public synchronized void clear() {
    messages = List.of();
    state.clear();
  }

  private record Relay(Transcript users) implements Sink {
    @Override
    public void added(Turn turn, Message message) {
      users.record("subagent", Map.of("message", message));
    }

    @Override
    public void recorded(String kind, Map<String, ?> facts) {
      users.record(kind, facts);
    }
  }
}
