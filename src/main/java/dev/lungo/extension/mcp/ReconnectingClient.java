package dev.lungo.extension.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.extension.mcp.ServerFailure.Kind;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.ErrorMessages;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests to one server. It connects on first use, and again when the connection is lost.
 */
final class ReconnectingClient {
  private static final int MAX_PAGES = 100;

  private final String name;
  private final ServerConfig config;
  private final McpEnvironment environment;
  private final Runnable changed;
  private final ReentrantLock connecting = new ReentrantLock();
  private @Nullable McpConnector connector;
  private volatile @Nullable McpConnection connection;

  private volatile boolean closed;

  /** {@code changed} runs, and must not block, when the server's lists may have changed. */
  ReconnectingClient(
      String name, ServerConfig config, McpEnvironment environment, Runnable changed) {
    this.name = name;
    this.config = config;
    this.environment = environment;
    this.changed = changed;
  }

  JsonNode serverInfo() throws IOException, InterruptedException {
    try {
      return connect().serverInfo();
    } catch (ServerFailure failure) {
      throw withAdvice(failure);
    }
  }

  JsonNode request(String method, ObjectNode params) throws IOException, InterruptedException {
    return request(method, params, Caller.NOBODY);
  }

  /** A request is sent a second time only when the server has said that it did not act on it. */
  JsonNode request(String method, ObjectNode params, Caller caller)
      throws IOException, InterruptedException {
    Duration timeout = config.timeout().orElse(environment.callTimeout());
    try {
      try {
        return connect().request(method, params, timeout, caller);
      } catch (ServerFailure failure) {
        if (failure.kind != Kind.SESSION_LOST) {
          throw failure;
        }
        return connect().request(method, params, timeout, caller);
      }
    } catch (ServerFailure failure) {
      throw withAdvice(failure);
    }
  }

  /** The items under {@code key} on every page of a list. */
  List<JsonNode> list(String method, String key) throws IOException, InterruptedException {
    List<JsonNode> items = new ArrayList<>();
    Set<String> cursors = new HashSet<>();
    ObjectNode params = Json.object();
    while (true) {
      JsonNode page = request(method, params);
      page.path(key).forEach(items::add);
      String next = page.path("nextCursor").asText("");
      if (next.isEmpty() || !cursors.add(next) || cursors.size() == MAX_PAGES) {
        return items;
      }
      params = Json.object().put("cursor", next);
    }
  }

  /** Why the last connection ended, if it has. */
  Optional<String> disconnectReason() {
    return Optional.ofNullable(connection)
        .flatMap(McpConnection::failure)
        .map(ErrorMessages::describe);
  }

  /** Ends the connection. The next request opens another. */
  void disconnect() {
    McpConnection open = connection;
    connection = null;
    if (open != null) {
      open.close();
    }
  }

  void close() {
    closed = true;
    disconnect();
  }

  private McpConnection connect() throws IOException, InterruptedException {
    connecting.lockInterruptibly();
    try {
      McpConnection last = connection;
      if (last != null && last.failure().isEmpty()) {
        return last;
      } else if (connector == null) {
        connector = new McpConnector(config, environment, changed);
      }
      if (closed) {
        throw new IOException("lungo is closing");
      }
      disconnect();
      McpConnection fresh = connector.open();
      connection = fresh;
      if (closed) {
        disconnect();
      }
      return fresh;
    } finally {
      connecting.unlock();
    }
  }

  private IOException withAdvice(ServerFailure failure) {
    if (failure.kind != Kind.UNAUTHORIZED) {
      return failure;
    }
    return new IOException(
        failure.getMessage()
            + (config.headers().containsKey("Authorization")
                ? "; check its Authorization header"
                : "; log in with `lungo mcp login " + name + "`"),
        failure);
  }
}
