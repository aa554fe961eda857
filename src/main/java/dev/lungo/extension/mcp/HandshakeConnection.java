package dev.lungo.extension.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.config.LungoVersion;
import dev.lungo.conversation.Ids;
import dev.lungo.extension.mcp.ServerFailure.Kind;
import dev.lungo.platform.json.Json;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpClientSession;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.ProtocolVersions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/**
 * A connection that opens with an {@code initialize} request, as in protocol versions up to
 * 2025-11-25.
 */
final class HandshakeConnection implements McpConnection {
  private static final TypeRef<JsonNode> TREE = new TypeRef<>() {};

  /** Where the SDK's HTTP transport looks for the version to put in its header. */
  private static final String VERSION_KEY =
      "io.modelcontextprotocol.client.negotiated-protocol-version";

  private static final Duration FIRST_PING = Duration.ofSeconds(2);
  private static final Duration PING_PAUSE = Duration.ofSeconds(30);

  private final McpClientTransport transport;
  private final McpClientSession session;
  private final Map<String, Pending> pending = new ConcurrentHashMap<>();
  private final ServerQuestions questions = new ServerQuestions();
  private final AtomicReference<@Nullable ServerFailure> closedBy = new AtomicReference<>();

  private volatile JsonNode serverInfo = Json.object();

  private record Pending(
      CompletableFuture<JsonNode> answer, CompletableFuture<Object> id, Caller caller) {}

  private HandshakeConnection(McpClientTransport transport, Path root, Runnable changed) {
    this.transport = transport;
    Object roots = Map.of("roots", List.of(Map.of("uri", root.toUri().toString())));
    McpClientSession.NotificationHandler relist = params -> Mono.fromRunnable(changed);
    transport.setExceptionHandler(this::classify);
    session =
        new McpClientSession(
            Duration.ofDays(1), // Each request has its own timeout.
            new IdRecorder(),
            Map.of(
                McpSchema.METHOD_PING,
                params -> Mono.just(Map.of()),
                McpSchema.METHOD_ROOTS_LIST,
                params -> Mono.just(roots),
                McpSchema.METHOD_ELICITATION_CREATE,
                params -> Mono.fromFuture(questions.ask(transport.unmarshalFrom(params, TREE)))),
            Map.of(
                McpSchema.METHOD_NOTIFICATION_TOOLS_LIST_CHANGED, relist,
                McpSchema.METHOD_NOTIFICATION_PROMPTS_LIST_CHANGED, relist,
                McpSchema.METHOD_NOTIFICATION_PROGRESS,
                    params -> Mono.fromRunnable(() -> report(params))),
            connecting -> connecting.doOnError(failure -> fail(ServerFailure.of(failure))));
  }

  /** {@code changed} runs, and must not block, when the server's tools or prompts change. */
  static HandshakeConnection open(
      McpClientTransport transport, Path root, Runnable changed, Duration timeout)
      throws ServerFailure, InterruptedException {
    HandshakeConnection connection = new HandshakeConnection(transport, root, changed);
    ObjectNode params = Json.object().put("protocolVersion", ProtocolVersions.MCP_2025_11_25);
    ObjectNode capabilities = params.putObject("capabilities");
    capabilities.putObject("roots");
    capabilities.putObject("elicitation"); // Empty means forms, in every version of the protocol.
    params.putObject("clientInfo").put("name", "lungo").put("version", LungoVersion.CURRENT);
    try {
      connection.serverInfo =
          connection.request(McpSchema.METHOD_INITIALIZE, params, timeout, Caller.NOBODY);
      connection
          .sendNotification(McpSchema.METHOD_NOTIFICATION_INITIALIZED, Json.object())
          .get(timeout.toMillis(), TimeUnit.MILLISECONDS);
      return connection;
    } catch (ServerFailure | ExecutionException | TimeoutException failure) {
      ServerFailure reason = connection.classify(failure);
      connection.close();
      throw reason;
    } catch (InterruptedException cancelled) {
      connection.close();
      throw cancelled;
    }
  }

  @Override
  public JsonNode serverInfo() {
    return serverInfo;
  }

  @Override
  public JsonNode request(String method, ObjectNode params, Duration timeout, Caller caller)
      throws ServerFailure, InterruptedException {
    String token = Ids.next();
    Pending call = new Pending(new CompletableFuture<>(), new CompletableFuture<>(), caller);
    if (method.equals(McpSchema.METHOD_TOOLS_CALL)) {
      params.putObject("_meta").put("progressToken", token);
    }
    pending.put(token, call);
    ServerFailure closed = closedBy.get();
    if (closed != null) {
      pending.remove(token);
      throw closed;
    }
    questions.enter(caller);
    var subscription =
        session
            .sendRequest(method, params, TREE)
            .contextWrite(version().put(Pending.class, call))
            .subscribe(call.answer()::complete, call.answer()::completeExceptionally);
    Disposable watch =
        method.equals(McpSchema.METHOD_INITIALIZE) ? Disposables.disposed() : watch(call);
    try {
      return questions.await(call.answer(), timeout);
    } catch (ExecutionException | TimeoutException failure) {
      throw classify(failure);
    } finally {
      pending.remove(token);
      questions.leave(caller);
      watch.dispose();
      subscription.dispose();
      if (!call.answer().isDone() && !method.equals(McpSchema.METHOD_INITIALIZE)) {
        call.id()
            .thenAccept(id -> sendNotification("notifications/cancelled", Map.of("requestId", id)));
      }
    }
  }

  @Override
  public Optional<ServerFailure> failure() {
    return Optional.ofNullable(closedBy.get());
  }

  @Override
  public void close() {
    fail(new ServerFailure(Kind.BROKEN, "lungo closed the connection"));
    transport
        .closeGracefully()
        .contextWrite(version())
        .onErrorComplete()
        .toFuture()
        .completeOnTimeout(null, 1, TimeUnit.SECONDS)
        .join();
  }

  private CompletableFuture<Void> sendNotification(String method, Object params) {
    return session.sendNotification(method, params).contextWrite(version()).toFuture();
  }

  private Context version() {
    return Context.of(
        VERSION_KEY, serverInfo.path("protocolVersion").asText(ProtocolVersions.MCP_2025_11_25));
  }

  private void report(Object params) {
    JsonNode progress = transport.unmarshalFrom(params, TREE);
    Pending call = pending.get(progress.path("progressToken").asText());
    if (call != null) {
      call.caller().progress(progress);
    }
  }

  /**
   * Pings the server during a long call, since the HTTP transports do not report a broken stream.
   */
  private Disposable watch(Pending call) {
    return Flux.interval(FIRST_PING, PING_PAUSE)
        .flatMap(
            tick ->
                session
                    .sendRequest(McpSchema.METHOD_PING, Json.object(), TREE)
                    .onErrorComplete(
                        failure ->
                            !Set.of(Kind.SESSION_LOST, Kind.UNREACHABLE)
                                .contains(classify(failure).kind)))
        .contextWrite(version())
        .subscribe(
            alive -> {},
            gone ->
                call.answer()
                    .completeExceptionally(
                        new ServerFailure(Kind.BROKEN, "it went away during the call")));
  }

  /**
   * Classifies a failure. A lost session ends the connection but does not fail the other calls in
   * progress, since the server may already have acted on them.
   */
  private ServerFailure classify(Throwable failure) {
    ServerFailure classified = ServerFailure.of(failure);
    if (classified.kind == Kind.SESSION_LOST) {
      closedBy.compareAndSet(null, classified);
    }
    // After losing its session the transport sends no session id, so the server answers with 4xx.
    ServerFailure closed = closedBy.get();
    return classified.kind == Kind.CLIENT_ERROR && closed != null ? closed : classified;
  }

  private void fail(ServerFailure reason) {
    closedBy.compareAndSet(null, reason);
    pending.values().forEach(call -> call.answer().completeExceptionally(reason));
  }

  /** Records the id that the SDK gives each request, which is needed to cancel the request. */
  private final class IdRecorder implements McpClientTransport {
    @Override
    public Mono<Void> sendMessage(JSONRPCMessage message) {
      return Mono.deferContextual(
          context -> {
            if (message instanceof McpSchema.JSONRPCRequest request) {
              context
                  .<Pending>getOrEmpty(Pending.class)
                  .ifPresent(call -> call.id().complete(request.id()));
            }
            return transport.sendMessage(message);
          });
    }

    @Override
    public Mono<Void> connect(Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
      return transport.connect(handler);
    }

    @Override
    public Mono<Void> closeGracefully() {
      return transport.closeGracefully();
    }

    @Override
    public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
      return transport.unmarshalFrom(data, type);
    }
  }
}
