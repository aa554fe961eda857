package dev.lungo.extension.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Optional;

/** An open connection to a server, in the handshake or the stateless version of the protocol. */
interface McpConnection extends AutoCloseable {

  /** The longest message that a server may send. */
  int MAX_MESSAGE_SIZE = 16 << 20;

  /** What the server said of itself: its {@code capabilities} and {@code instructions}. */
  JsonNode serverInfo();

  /** Sends a request and waits. After an interrupt or the timeout, the server is told to stop. */
  JsonNode request(String method, ObjectNode params, Duration timeout, Caller caller)
      throws ServerFailure, InterruptedException;

  /** Why the connection can no longer be used. Empty while it works. */
  Optional<ServerFailure> failure();

  @Override
  void close();
}
