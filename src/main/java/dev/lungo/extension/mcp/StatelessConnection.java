package dev.lungo.extension.mcp;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.config.LungoVersion;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.client.McpClient;
import io.modelcontextprotocol.modern.client.McpSyncClient;
import io.modelcontextprotocol.modern.client.SubscriptionEvent;
import io.modelcontextprotocol.modern.client.transport.McpClientTransport;
import io.modelcontextprotocol.modern.client.transport.StdioMcpClientTransport;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A connection to a server that knows only the protocol of 2026-07-28, which has no handshake. */
final class StatelessConnection implements McpConnection {
  private static final Duration DISCOVERY_TIMEOUT = Duration.ofSeconds(30);

  private final McpClientTransport transport;
  private final @Nullable ServerProcess process;
  private final ObjectMapper mapper;
  private final McpSyncClient client;
  private final JsonNode serverInfo;
  private McpSyncClient.@Nullable Listening listening;

  /**
   * The SDK refuses a whole result for one block of a type that it does not know. This takes any.
   */
  @JsonTypeInfo(use = JsonTypeInfo.Id.NONE)
  @JsonDeserialize(as = AnyContent.class)
  private interface AnyType {}

  private record AnyContent(@JsonValue JsonNode block) implements McpSchema.Content {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    AnyContent {}

    @Override
    public String type() {
      return block.path("type").asText();
    }

    @Override
    public Map<String, Object> meta() {
      return Map.of();
    }
  }

  /** The connection takes charge of {@code process}, even if it cannot be opened. */
  StatelessConnection(
      McpClientTransport transport,
      @Nullable ServerProcess process,
      ObjectMapper mapper,
      Runnable changed)
      throws ServerFailure {
    this.transport = transport;
    this.process = process;
    this.mapper = mapper.copy().addMixIn(McpSchema.Content.class, AnyType.class);
    client =
        McpClient.sync(transport)
            .jsonMapper(new JacksonMcpJsonMapper(this.mapper))
            .clientInfo(McpSchema.Implementation.builder("lungo", LungoVersion.CURRENT).build())
            .roundTimeout(DISCOVERY_TIMEOUT)
            .build();
    try {
      serverInfo = mapper.valueToTree(client.discover());
    } catch (RuntimeException failure) {
      close();
      throw ServerFailure.of(failure);
    }
    if (serverInfo.path("capabilities").findValuesAsText("listChanged").contains("true")) {
      listen(changed);
    }
  }

  @Override
  public JsonNode serverInfo() {
    return serverInfo;
  }

  @Override
  public JsonNode request(String method, ObjectNode params, Duration timeout, Caller caller)
      throws ServerFailure, InterruptedException {
    String name = params.path("name").asText();
    String cursor = params.path("cursor").textValue();
    JsonNode arguments = params.get("arguments");
    try {
      return mapper.valueToTree(
          switch (method) {
            case "tools/list" -> client.tools().cursor(cursor).list();
            case "prompts/list" -> client.prompts().cursor(cursor).list();
            case "resources/list" -> client.resources().cursor(cursor).list();
            case "resources/templates/list" -> client.resourceTemplates().cursor(cursor).list();
            case "resources/read" ->
                client.resource(params.path("uri").asText()).roundTimeout(timeout).read();
            case "prompts/get" ->
                client
                    .prompt(name)
                    .arguments(
                        mapper.convertValue(arguments, new TypeReference<Map<String, String>>() {}))
                    .roundTimeout(timeout)
                    .get();
            case "tools/call" ->
                client
                    .tool(name)
                    .arguments(
                        mapper.convertValue(arguments, new TypeReference<Map<String, Object>>() {}))
                    .progress(step -> caller.progress(mapper.valueToTree(step)))
                    .formElicitation(form -> elicit(form, caller))
                    .roundTimeout(timeout)
                    .call();
            default -> throw new IllegalArgumentException(method);
          });
    } catch (RuntimeException failure) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      throw failure().orElseGet(() -> ServerFailure.of(failure));
    }
  }

  @Override
  public Optional<ServerFailure> failure() {
    return process == null || process.isAlive()
        ? Optional.empty()
        : Optional.of(process.exitFailure());
  }

  @Override
  public void close() {
    if (listening != null) {
      listening.close();
    }
    if (process != null) {
      process.close();
    }
    if (transport instanceof StdioMcpClientTransport pipes) {
      pipes.close();
    }
  }

  private McpSchema.ElicitResult elicit(McpSchema.ElicitFormRequest form, Caller caller) {
    try {
      return mapper.convertValue(
          caller.elicit(mapper.valueToTree(form)), McpSchema.ElicitResult.class);
    } catch (InterruptedException cancelled) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(cancelled);
    }
  }

  private void listen(Runnable changed) {
    try {
      listening =
          client
              .listen()
              .toolsChanged()
              .promptsChanged()
              .open(
                  event -> {
                    if (!(event instanceof SubscriptionEvent.Subscribed)) {
                      changed.run();
                    }
                  });
    } catch (RuntimeException refused) {
      // Its lists stay as they are until it is restarted.
    }
  }
}
