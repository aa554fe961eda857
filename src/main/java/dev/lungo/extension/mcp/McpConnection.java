package dev.lungo.extension.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/** An open line to a server, in either era of the protocol. */
interface McpConnection extends AutoCloseable {

  /** The longest message that a server may send. */
  int MOST_MESSAGE_SIZE = 16 << 20;

  /** What the server said of itself: its {@code capabilities} and {@code instructions}. */
  JsonNode greeting();

  /** Sends a request and waits. After an interrupt or the timeout, the server is told to stop. */
  JsonNode request(String method, ObjectNode params, Duration timeout, Consumer<JsonNode> progress)
      throws ServerFailure, InterruptedException;

  /** Why it can no longer be used, if that is so. */
  Optional<ServerFailure> loss();

  @Override
  void close();
}
