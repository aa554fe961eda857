package dev.lungo.agent;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** What the user says while a turn runs. The model receives it at the next step. */
final class Steering implements Supervisor {
  private final Queue<Remark> waiting = new ConcurrentLinkedQueue<>();
  private final Consumer<String> listener;

  /** Adds the files that go with a text to the conversation. */
  interface Attachments {
    void addTo(Turn turn) throws InterruptedException;
  }

  private record Remark(String text, Attachments attachments) {}

  /** {@code listener} gets each text just before the model does. */
  Steering(Consumer<String> listener) {
    this.listener = listener;
  }

  void add(String text, Attachments attachments) {
    waiting.add(new Remark(text, attachments));
  }

  /** Takes out what the model has not received yet. */
  List<String> drain() {
    List<String> texts = new ArrayList<>();
    for (Remark remark = waiting.poll(); remark != null; remark = waiting.poll()) {
      texts.add(remark.text());
    }
    return texts;
  }

  @Override
  public boolean addFollowUps(Message.Assistant reply, Turn turn) throws InterruptedException {
    boolean added = false;
    for (Remark remark = waiting.poll(); remark != null; remark = waiting.poll()) {
      listener.accept(remark.text());
      turn.add(Message.User.of(remark.text()));
      remark.attachments().addTo(turn);
      added = true;
    }
    return added;
  }
}
