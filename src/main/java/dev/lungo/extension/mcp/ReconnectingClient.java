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
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Requests to one server. It connects on first use, and again when the connection is lost. */
final class ReconnectingClient {
  private static final int MOST_PAGES = 100;

  /** A session that the server forgets sooner than this did not expire. */
  private static final Duration YOUNG = Duration.ofSeconds(5);

  private final String name;
  private final ServerConfig entry;
  private final McpEnvironment host;
  private final Runnable changed;
  private final ReentrantLock connecting = new ReentrantLock();
  private @Nullable McpConnector dialer;
  private volatile @Nullable McpConnection connection;
  private volatile long openedAt;
  private volatile boolean closed;

  /** {@code changed} runs, and must not block, when the server's lists may have changed. */
  ReconnectingClient(String name, ServerConfig entry, McpEnvironment host, Runnable changed) {
    this.name = name;
    this.entry = entry;
    this.host = host;
    this.changed = changed;
  }

  JsonNode greeting() throws IOException, InterruptedException {
    try {
      return connect().greeting();
    } catch (ServerFailure failure) {
      throw explained(failure);
    }
  }

  JsonNode request(String method, ObjectNode params) throws IOException, InterruptedException {
    return request(method, params, unused -> {});
  }

  /** A request is sent a second time only when the server has said that it did not act on it. */
  JsonNode request(String method, ObjectNode params, Consumer<JsonNode> progress)
      throws IOException, InterruptedException {
    Duration timeout = entry.timeout().orElse(host.callTimeout());
    try {
      try {
        return connect().request(method, params, timeout, progress);
      } catch (ServerFailure failure) {
        if (failure.kind == Kind.TURNED_AWAY && System.nanoTime() - openedAt < YOUNG.toNanos()) {
          startOver(); // The SDK drops a session a moment before it says so.
        } else if (failure.kind != Kind.FORGOTTEN) {
          throw failure;
        }
        return connect().request(method, params, timeout, progress);
      }
    } catch (ServerFailure failure) {
      throw explained(failure);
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
      if (next.isEmpty() || !cursors.add(next) || cursors.size() == MOST_PAGES) {
        return items;
      }
      params = Json.object().put("cursor", next);
    }
  }

  /** Why the last connection ended, if it has. */
  Optional<String> loss() {
    return Optional.ofNullable(connection)
        .flatMap(McpConnection::loss)
        .map(ErrorMessages::describe);
  }

  /** Ends the connection. The next request opens another. */
  void hangUp() {
    McpConnection open = connection;
    connection = null;
    if (open != null) {
      open.close();
    }
  }

  void close() {
    closed = true;
    hangUp();
  }

  private void startOver() {
    Objects.requireNonNull(dialer).stopListening();
    hangUp();
  }

  private McpConnection connect() throws IOException, InterruptedException {
    connecting.lockInterruptibly();
    try {
      McpConnection last = connection;
      if (last != null && last.loss().isEmpty()) {
        return last;
      } else if (dialer == null) {
        dialer = new McpConnector(entry, host, changed);
      } else if (last != null && System.nanoTime() - openedAt < YOUNG.toNanos()) {
        dialer.stopListening();
      }
      hangUp();
      McpConnection fresh = dial(dialer);
      connection = fresh;
      openedAt = System.nanoTime();
      if (closed) {
        hangUp();
      }
      return fresh;
    } finally {
      connecting.unlock();
    }
  }

  private McpConnection dial(McpConnector through) throws IOException, InterruptedException {
    if (closed) {
      throw new IOException("lungo is closing");
    }
    try {
      return through.open();
    } catch (ServerFailure failure) {
      if (failure.kind != Kind.FORGOTTEN && failure.kind != Kind.TURNED_AWAY) {
        throw failure;
      }
      through.stopListening();
      return through.open();
    }
  }

  private IOException explained(ServerFailure failure) {
    if (failure.kind != Kind.UNAUTHORIZED) {
      return failure;
    }
    return new IOException(
        failure.getMessage()
            + (entry.headers().containsKey("Authorization")
                ? "; check its Authorization header"
                : "; log in with `lungo mcp login " + name + "`"),
        failure);
  }
}
