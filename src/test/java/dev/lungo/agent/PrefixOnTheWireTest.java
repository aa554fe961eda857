package dev.lungo.agent;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.ToolCall;
import dev.lungo.model.Request;
import dev.lungo.platform.json.Json;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.ScriptedServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@link StablePrefixTest} shows for Chat Completions holds in the other wire formats. */
class PrefixOnTheWireTest {
  private final List<JsonNode> requests = new CopyOnWriteArrayList<>();
  private final List<Message.Assistant> replies = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(strings = {"responses", "messages"})
  void eachRequestBeginsWithTheLast(String format, @TempDir Path temporary) throws Exception {
    Project project = new Project(temporary);
    project.write("lib/AGENTS.md", "No logging here.\n");
    project.write("lib/A.java", "class A {}\n");
    for (ScriptedModel.Step step :
        List.of(
            call("load_tools", "query", "outline"),
            call("use_tool", "name", "outline", "arguments", "{\"path\": \"lib/A.java\"}"),
            says(""),
            says("<tool_call>{"),
            call("run_command", "command", "sleep 60", "background", true),
            says("Done."),
            call("read_file", "path", "lib/A.java"),
            says("Done."))) {
      replies.add(step.reply(new Request("", List.of(), List.of())));
    }
    HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext("/v1/" + format, exchange -> answer(exchange, format));
    server.start();
    try {
      project.settings(
          "{\"providers\":{\"own\":{\"baseUrl\":\"http://127.0.0.1:%d/v1\",\"quirks\":[\"%s\"]}}}"
              .formatted(server.getAddress().getPort(), format));
      for (String resumed : List.of("false", "true")) {
        AgentBuilder builder = Agent.builder(project.root).environment(project.environment);
        builder.mode(Mode.BYPASS).set("provider", "own").set("model", "m").set("continue", resumed);
        try (Agent agent = builder.build()) {
          assertThat(agent.run("Go.")).isEqualTo(new Outcome.Answered("Done."));
        }
        project.write("AGENTS.md", "Use tabs.\n");
      }
    } finally {
      server.stop(0);
    }

    assertThat(requests).hasSameSizeAs(replies);
    assertThat(blocks(requests.get(7)).toString()).contains("Tool job:", "Added: Use tabs.");
    for (int at = 1; at < requests.size(); at++) {
      List<JsonNode> before = blocks(requests.get(at - 1));
      assertThat(blocks(requests.get(at)).subList(0, before.size())).isEqualTo(before);
    }
  }

  /** The parts of a request in the order of a cache. Its breakpoints move, and are left out. */
  private static List<JsonNode> blocks(JsonNode request) {
    request.findParents("cache_control").forEach(one -> ((ObjectNode) one).remove("cache_control"));
    List<JsonNode> blocks = new ArrayList<>();
    List.of("tools", "system", "instructions").forEach(part -> blocks.add(request.path(part)));
    request.path("input").forEach(blocks::add);
    request.path("messages").forEach(message -> message.path("content").forEach(blocks::add));
    return blocks;
  }

  private void answer(HttpExchange exchange, String format) throws IOException {
    try (exchange) {
      Message.Assistant reply = replies.get(requests.size());
      requests.add(Json.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
      ObjectNode body = Json.object();
      if (format.equals("messages")) {
        ArrayNode content =
            body.put("type", "message").put("stop_reason", "end_turn").putArray("content");
        content.addObject().put("type", "text").put("text", reply.text());
        for (ToolCall call : reply.calls()) {
          ObjectNode use = content.addObject().put("type", "tool_use").put("id", call.id());
          use.put("name", call.name()).set("input", Json.parse(call.arguments()));
        }
      } else {
        ArrayNode output =
            body.put("object", "response").put("status", "completed").putArray("output");
        ObjectNode message = output.addObject().put("type", "message").put("role", "assistant");
        message
            .putArray("content")
            .addObject()
            .put("type", "output_text")
            .put("text", reply.text());
        for (ToolCall call : reply.calls()) {
          ObjectNode item =
              output.addObject().put("type", "function_call").put("call_id", call.id());
          item.put("name", call.name()).put("arguments", call.arguments());
        }
      }
      ScriptedServer.json(exchange, 200, Json.write(body));
    }
  }
}
