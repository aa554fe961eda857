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
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** A connection that opens with {@code initialize}: the protocol up to 2025-11-25. */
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
  private final AtomicReference<@Nullable ServerFailure> loss = new AtomicReference<>();

  private volatile JsonNode greeting = Json.object();

  private record Pending(
      CompletableFuture<JsonNode> answer,
      CompletableFuture<Object> id,
      Consumer<JsonNode> progress) {}

  private HandshakeConnection(McpClientTransport transport, Path root, Runnable changed) {
    this.transport = transport;
    Object roots = Map.of("roots", List.of(Map.of("uri", root.toUri().toString())));
    McpClientSession.NotificationHandler relist = params -> Mono.fromRunnable(changed);
    transport.setExceptionHandler(this::classify);
    session =
        new McpClientSession(
            Duration.ofDays(1), // Each request has a limit of its own.
            new Watched(),
            Map.of(
                McpSchema.METHOD_PING, params -> Mono.just(Map.of()),
                McpSchema.METHOD_ROOTS_LIST, params -> Mono.just(roots)),
            Map.of(
                McpSchema.METHOD_NOTIFICATION_TOOLS_LIST_CHANGED, relist,
                McpSchema.METHOD_NOTIFICATION_PROMPTS_LIST_CHANGED, relist,
                McpSchema.METHOD_NOTIFICATION_PROGRESS,
                    params -> Mono.fromRunnable(() -> report(params))),
            connecting -> connecting.doOnError(failure -> lose(ServerFailure.of(failure))));
  }

  /** {@code changed} runs, and must not block, when the server's tools or prompts change. */
  static HandshakeConnection open(
      McpClientTransport transport, Path root, Runnable changed, Duration timeout)
      throws ServerFailure, InterruptedException {
    HandshakeConnection connection = new HandshakeConnection(transport, root, changed);
    ObjectNode hello = Json.object().put("protocolVersion", ProtocolVersions.MCP_2025_11_25);
    hello.putObject("capabilities").putObject("roots");
    hello.putObject("clientInfo").put("name", "lungo").put("version", LungoVersion.CURRENT);
    try {
      connection.greeting =
          connection.request(McpSchema.METHOD_INITIALIZE, hello, timeout, unused -> {});
      connection
          .tell(McpSchema.METHOD_NOTIFICATION_INITIALIZED, Json.object())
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
  public JsonNode greeting() {
    return greeting;
  }

  @Override
  public JsonNode request(
      String method, ObjectNode params, Duration timeout, Consumer<JsonNode> progress)
      throws ServerFailure, InterruptedException {
    String token = Ids.next();
    Pending call = new Pending(new CompletableFuture<>(), new CompletableFuture<>(), progress);
    if (method.equals(McpSchema.METHOD_TOOLS_CALL)) {
      params.putObject("_meta").put("progressToken", token);
    }
    pending.put(token, call);
    ServerFailure lost = loss.get();
    if (lost != null) {
      pending.remove(token);
      throw lost;
    }
    var subscription =
        session
            .sendRequest(method, params, TREE)
            .contextWrite(version().put(Pending.class, call))
            .subscribe(call.answer()::complete, call.answer()::completeExceptionally);
    Disposable watch =
        method.equals(McpSchema.METHOD_INITIALIZE) ? Disposables.disposed() : watch(call);
    try {
      return call.answer().get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException failure) {
      throw classify(failure);
    } finally {
      pending.remove(token);
      watch.dispose();
      subscription.dispose();
      if (!call.answer().isDone() && !method.equals(McpSchema.METHOD_INITIALIZE)) {
        call.id().thenAccept(id -> tell("notifications/cancelled", Map.of("requestId", id)));
      }
    }
  }

  @Override
  public Optional<ServerFailure> loss() {
    return Optional.ofNullable(loss.get());
  }

  @Override
  public void close() {
    lose(new ServerFailure(Kind.BROKEN, "lungo closed the connection"));
    transport
        .closeGracefully()
        .contextWrite(version())
        .onErrorComplete()
        .toFuture()
        .completeOnTimeout(null, 1, TimeUnit.SECONDS)
        .join();
  }

  private CompletableFuture<Void> tell(String method, Object params) {
    return session.sendNotification(method, params).contextWrite(version()).toFuture();
  }

  private Context version() {
    return Context.of(
        VERSION_KEY, greeting.path("protocolVersion").asText(ProtocolVersions.MCP_2025_11_25));
  }

  private void report(Object params) {
    JsonNode progress = transport.unmarshalFrom(params, TREE);
    Pending call = pending.get(progress.path("progressToken").asText());
    if (call != null) {
      call.progress().accept(progress);
    }
  }

  /** The HTTP transports do not report a stream that breaks, so a long call is watched by pings. */
  private Disposable watch(Pending call) {
    return Flux.interval(FIRST_PING, PING_PAUSE)
        .flatMap(
            tick ->
                session
                    .sendRequest(McpSchema.METHOD_PING, Json.object(), TREE)
                    .onErrorComplete(
                        failure ->
                            !Set.of(Kind.FORGOTTEN, Kind.UNREACHABLE)
                                .contains(classify(failure).kind)))
        .contextWrite(version())
        .subscribe(
            alive -> {},
            gone ->
                call.answer()
                    .completeExceptionally(
                        new ServerFailure(Kind.BROKEN, "it went away during the call")));
  }

  /** A forgotten session fails no other call: those under way may have been acted on. */
  private ServerFailure classify(Throwable failure) {
    ServerFailure trouble = ServerFailure.of(failure);
    if (trouble.kind == Kind.FORGOTTEN) {
      loss.compareAndSet(null, trouble);
    }
    // From then on the transport sends no session, which the server turns away at the door.
    ServerFailure lost = loss.get();
    return trouble.kind == Kind.TURNED_AWAY && lost != null ? lost : trouble;
  }

  private void lose(ServerFailure reason) {
    loss.compareAndSet(null, reason);
    pending.values().forEach(call -> call.answer().completeExceptionally(reason));
  }

  /** Notes the id that the SDK gives each request, which it takes to cancel one. */
  private final class Watched implements McpClientTransport {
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
