package dev.lungo.loop;

import dev.lungo.conversation.Turn;
import dev.lungo.model.ModelException;
import dev.lungo.model.Request;

/** Builds each request, and so decides what the model sees. */
@FunctionalInterface
public interface Context {

  /** The next request. It should extend the previous one, so that the provider's cache hits. */
  Request request(Turn turn) throws ModelException, InterruptedException;
}
