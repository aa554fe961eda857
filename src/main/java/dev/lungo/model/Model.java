package dev.lungo.model;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.Turn;
import java.util.OptionalInt;

/** A language model behind some endpoint. */
public interface Model {

  /**
   * Asks for one reply, emitting its text and reasoning on {@code turn} as they stream. The caller
   * adds the reply to the conversation, or charges its usage.
   *
   * @throws InterruptedException if the turn is cancelled
   */
  Message.Assistant reply(Request request, Turn turn) throws ModelException, InterruptedException;

  /** The name to show the user. */
  default String name() {
    return "model";
  }

  /** The size of the context window in tokens, as far as it is known now. Never blocks. */
  default OptionalInt contextWindow() {
    return OptionalInt.empty();
  }
}
