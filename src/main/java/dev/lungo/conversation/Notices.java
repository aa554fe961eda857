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

  /** Says it only the first time, for something that may be found out again and again. */
  public void once(String text) {
    once(text, text);
  }

  /** Says it unless something has been said on this topic before. */
  public void once(String topic, String text) {
    if (said.add(topic)) {
      accept(text);
    }
  }
}
