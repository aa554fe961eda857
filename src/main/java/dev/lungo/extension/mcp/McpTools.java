package dev.lungo.extension.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.Truncation;
import dev.lungo.tool.Action;
import dev.lungo.tool.Doc;
import dev.lungo.tool.Invocation;
import dev.lungo.tool.Tool;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns the tools and resources that a server lists into tools that the model can call. */
record McpTools(String server, ReconnectingClient client, McpEnvironment environment) {
  private static final int MAX_TEXT_LENGTH = 2000;
  private static final int MAX_SCHEMA_LENGTH = 32_000;

  /** The servers whose instructions this conversation has already received. */
  private record Introduced(Set<String> servers) {}

  private record Address(@Doc("Omit it to list them.") @Nullable String uri) {}

  private interface Request {
    ToolOutput send(Invocation call) throws IOException, InterruptedException;
  }

  /** The tool for one item of {@code tools/list}; the exception says why there is none. */
  Tool tool(JsonNode item) throws ToolException {
    String name = item.path("name").asText("");
    String schema =
        SchemaAdapter.adapt(item.path("inputSchema"))
            .map(Json::write)
            .orElseThrow(() -> new ToolException("its arguments are not an object"));
    if (name.isEmpty()) {
      throw new ToolException("it has no name");
    } else if (schema.length() > MAX_SCHEMA_LENGTH) {
      throw new ToolException("its schema is longer than " + MAX_SCHEMA_LENGTH + " characters");
    } else if (item.at("/execution/taskSupport").asText().equals("required")) {
      throw new ToolException("it runs only as an MCP task");
    }
    String description = cut(item.path("description").asText(item.path("title").asText("")));
    ToolSpec spec = new ToolSpec(McpNames.of(server, name), description, schema);
    boolean readOnly = item.at("/annotations/readOnlyHint").asBoolean();
    return new Tool() {
      @Override
      public ToolSpec spec() {
        return spec;
      }

      @Override
      public Scheduling scheduling() {
        return readOnly ? Scheduling.PARALLEL : Scheduling.IN_ORDER;
      }

      @Override
      public Action plan(ObjectNode arguments, Turn turn) {
        ObjectNode params = Json.object().put("name", name).set("arguments", arguments);
        return action(
            "send " + Json.write(arguments) + " to " + server,
            readOnly,
            call ->
                new ResultContents(environment.outputs())
                    .ofCall(client.request("tools/call", params, callerOf(call)), call.turn()));
      }
    };
  }

  /** Lists and reads the server's resources. */
  Tool resourceTool() {
    return Tool.of(
        McpNames.of(server, "read_resource"),
        "Read or list the resources of the MCP server " + server + ".",
        Address.class,
        Tool.Scheduling.PARALLEL,
        (args, turn) -> {
          String uri = Objects.requireNonNullElse(args.uri(), "");
          return uri.isBlank()
              ? action("list the resources of " + server, true, call -> listResources())
              : action(
                  "read " + uri + " from " + server,
                  true,
                  call ->
                      new ResultContents(environment.outputs())
                          .ofResource(
                              client.request("resources/read", Json.object().put("uri", uri)),
                              call.turn()));
        });
  }

  private Caller callerOf(Invocation call) {
    return new Caller() {
      @Override
      public void progress(JsonNode step) {
        call.progress(describe(step));
      }

      @Override
      public JsonNode elicit(JsonNode request) throws InterruptedException {
        return environment.elicitations().answer(server, request, call.turn());
      }
    };
  }

  private ToolOutput listResources() throws IOException, InterruptedException {
    List<JsonNode> all = new ArrayList<>(client.list("resources/list", "resources"));
    try {
      all.addAll(client.list("resources/templates/list", "resourceTemplates"));
    } catch (ServerFailure noTemplates) {
      // Many servers with resources do not know this request.
    }
    return ToolOutput.ok(
        all.isEmpty()
            ? "It has none."
            : all.stream()
                .map(one -> ResultContents.describe(one, 200))
                .collect(Collectors.joining("\n")));
  }

  private Action action(String description, boolean readOnly, Request request) {
    return new Action(
        new Effect.External(server, description, readOnly, ""),
        call -> {
          try {
            return call.turn().cancellation().interruptibly(() -> send(request, call));
          } catch (IOException failure) {
            throw new ToolException(
                "MCP server " + server + ": " + ErrorMessages.describe(failure), failure);
          }
        });
  }

  /** Adds a server's instructions to its first result, so that an unused server costs no tokens. */
  private ToolOutput send(Request request, Invocation call)
      throws IOException, InterruptedException {
    String instructions = client.serverInfo().path("instructions").asText("").strip();
    ToolOutput output = request.send(call);
    Introduced introduced =
        call.turn()
            .transcript()
            .state(Introduced.class, () -> new Introduced(ConcurrentHashMap.newKeySet()));
    if (instructions.isEmpty() || !introduced.servers().add(server)) {
      return output;
    }
    String note = "[What the server " + server + " says about its use]\n" + cut(instructions);
    call.turn().transcript().pin(note);
    return output.withNote("\n" + note);
  }

  private static String describe(JsonNode step) {
    String count =
        step.path("progress").asText()
            + (step.hasNonNull("total") ? " of " + step.path("total").asText() : "");
    return step.path("message").asText(count) + "\n";
  }

  private static String cut(String text) {
    return text.length() <= MAX_TEXT_LENGTH
        ? text
        : Truncation.head(text, MAX_TEXT_LENGTH - 1) + "…";
  }
}
