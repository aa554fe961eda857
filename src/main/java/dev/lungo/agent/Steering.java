package dev.lungo.agent;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** What the user says while a turn runs. The model hears it at the next step. */
final class Steering implements Supervisor {
  private final Queue<String> waiting = new ConcurrentLinkedQueue<>();
  private final Consumer<String> listener;

  /** {@code listener} gets each text just before the model does. */
  Steering(Consumer<String> listener) {
    this.listener = listener;
  }

  void add(String text) {
    waiting.add(text);
  }

  /** Takes out what the model has not yet heard. */
  List<String> drain() {
    List<String> texts = new ArrayList<>();
    for (String text = waiting.poll(); text != null; text = waiting.poll()) {
      texts.add(text);
    }
    return texts;
  }

  @Override
  public boolean addFollowUps(Message.Assistant reply, Turn turn) {
    List<String> texts = drain();
    texts.forEach(listener);
    texts.forEach(text -> turn.add(Message.User.of(text)));
    return !texts.isEmpty();
  }
}
