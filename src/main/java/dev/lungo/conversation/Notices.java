package dev.lungo.conversation;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Shows the user a message from lungo itself, at any time and from any thread. */
public final class Notices implements Consumer<String> {
  private final Consumer<String> listener;
  private final Set<String> said = ConcurrentHashMap.newKeySet();

  public Notices(Consumer<String> listener) {
    this.listener = listener;
  }

  @Override
  public void accept(String text) {
    listener.accept(text);
  }

  /** Shows the text only the first time, for a problem that may be detected repeatedly. */
  public void once(String text) {
    once(text, text);
  }

  /** Shows the text unless a message on this topic has been shown before. */
  public void once(String topic, String text) {
    if (said.add(topic)) {
      accept(text);
    }
  }
}
