package dev.lungo.conversation;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * The messages of one conversation, as the model sees them. Every change also goes to a {@link
 * Sink}, which is how sessions are saved.
 */
public final class Transcript {
  private final Map<Class<?>, Object> state = new ConcurrentHashMap<>();
  private final AtomicInteger generation = new AtomicInteger();
  private final Set<String> pinned = new LinkedHashSet<>();
  private Sink sink = new Sink() {};
  // Readers take no lock, so a listener can read the messages while the sink is busy or calls it.
  private volatile List<Message> messages = List.of();

  /** Is told of each change before any listener is. It must not throw. */
  public interface Sink {
    default void added(Turn turn, Message message) {}

    /** From now on the model sees {@code messages} instead of all earlier ones. */
    default void compacted(Turn turn, List<Message> messages) {}

    default void recorded(String kind, Map<String, ?> facts) {}
  }

  /**
   * Appends a message. A subagent's message also goes to the audit log of the user's conversation.
   */
  public synchronized void add(Turn turn, Message message) {
    Transcript root = turn.root().transcript();
    if (root != this && messages.isEmpty()) {
      sink = new Relay(root);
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
   * is dropped when the conversation is cleared, rewound or replaced by another.
   */
  public <T> T state(Class<T> type, Supplier<T> initial) {
    return type.cast(state.computeIfAbsent(type, unused -> initial.get()));
  }

  /**
   * Marks instructions that the model is being given, so that a compaction keeps them word for
   * word. A compaction keeps only the latest of those with the same first line.
   */
  public synchronized void pin(String text) {
    pinned.remove(text);
    pinned.add(text);
  }

  /** The pinned texts, the latest last. */
  public synchronized List<String> pinned() {
    return List.copyOf(pinned);
  }

  /** Counts compactions. After one, the model may no longer see what it was shown before. */
  public int generation() {
    return generation.get();
  }

  /** Replaces the messages with a shorter version of the same conversation. */
  public synchronized void compact(Turn turn, List<Message> shorter) {
    messages = List.copyOf(shorter);
    generation.incrementAndGet();
    sink.compacted(turn, shorter);
  }

  /**
   * Switches to another conversation. Its sink, {@code next}, already has the {@code earlier}
   * messages.
   */
  public synchronized void restore(List<Message> earlier, Sink next) {
    clear();
    messages = List.copyOf(earlier);
    sink = next;
  }

  public synchronized void clear() {
    messages = List.of();
    state.clear();
    pinned.clear();
  }

  private record Relay(Transcript root) implements Sink {
    @Override
    public void added(Turn turn, Message message) {
      root.record("subagent", Map.of("message", message));
    }

    @Override
    public void recorded(String kind, Map<String, ?> facts) {
      root.record(kind, facts);
    }
  }
}
