package dev.lungo.extension.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.platform.json.Json;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * An MCP server that lists what it is told to. As a program it speaks stdio, and notes what it
 * receives in {@code received.log}. A few tool names have a behaviour; others echo their call.
 */
public final class FakeServer {
  /** A PNG of one pixel. */
  public static final String PIXEL =
      "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

  private final ObjectNode script;
  private final Consumer<JsonNode> news;
  private JsonNode asking;

  FakeServer(ObjectNode script, Consumer<JsonNode> news) {
    this.script = script;
    this.news = news;
  }

  /** A script with these tools. Tests may add "gate", "modern", "instructions" and "prompts". */
  public static ObjectNode offering(String... names) {
    ObjectNode script = Json.object();
    ArrayNode tools = script.putArray("tools");
    for (String name : names) {
      tools
          .addObject()
          .put("name", name)
          .put("description", "Does " + name)
          .putObject("inputSchema")
          .put("type", "object");
    }
    return script;
  }

  /** The entry of {@code mcpServers} that starts it. */
  public static ObjectNode entry(ObjectNode script) {
    ObjectNode entry = Json.object().put("command", System.getProperty("java.home") + "/bin/java");
    entry
        .putArray("args")
        .add("-XX:TieredStopAtLevel=1")
        .add("-XX:+UseSerialGC")
        .add("-cp")
        .add(System.getProperty("java.class.path"))
        .add(FakeServer.class.getName())
        .add(Json.write(script));
    return entry;
  }

  public static void main(String[] args) throws Exception {
    ObjectNode script = (ObjectNode) Json.parse(args[0]);
    PrintStream out = new PrintStream(System.out, true, UTF_8);
    out.println("Server started (this line is no message)");
    while (script.has("gate") && !Files.exists(Path.of(script.path("gate").asText()))) {
      Thread.sleep(20);
    }
    Consumer<JsonNode> send = message -> out.print(Json.write(message) + "\r\n");
    FakeServer server = new FakeServer(script, send);
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      Files.writeString(
          Path.of("received.log"),
          line + "\n",
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
      server.answer(Json.parse(line)).ifPresent(send);
    }
  }

  Optional<JsonNode> answer(JsonNode request) {
    String method = request.path("method").asText();
    JsonNode params = request.path("params");
    if (asking != null && method.isEmpty()) { // The client has answered the question.
      ObjectNode result = Json.object();
      result.putArray("content").add(text(Json.write(request.path("result"))));
      ObjectNode response = Json.object().put("jsonrpc", "2.0").set("id", asking.get("id"));
      asking = null;
      return Optional.of(response.set("result", result));
    } else if (params.path("name").asText().equals("ask") && !script.has("modern")) {
      asking = request;
      return Optional.of(question(params).put("jsonrpc", "2.0").put("id", "question"));
    } else if (method.isEmpty()
        || !request.has("id")
        || params.path("name").asText().equals("hang")) {
      return Optional.empty();
    }
    ObjectNode response = Json.object().put("jsonrpc", "2.0").set("id", request.get("id"));
    ObjectNode result =
        Json.object().put("resultType", "complete").put("ttlMs", 0).put("cacheScope", "private");
    if (method.equals(script.has("modern") ? "server/discover" : "initialize")) {
      result
          .put("protocolVersion", "2025-06-18")
          .put("instructions", script.path("instructions").asText(""));
      result.putArray("supportedVersions").add("2026-07-28");
      ObjectNode capabilities = result.putObject("capabilities");
      script.forEachEntry((key, value) -> capabilities.putObject(key));
      capabilities.retain("tools", "prompts", "resources");
    } else if (method.equals("tools/list")) {
      int page = params.path("cursor").asInt();
      script
          .path("tools")
          .valueStream()
          .skip(10L * page)
          .limit(10)
          .forEach(result.putArray("tools")::add);
      if (script.path("tools").size() > 10 * (page + 1)) {
        result.put("nextCursor", Integer.toString(page + 1));
      }
    } else if (method.equals("prompts/list") || method.equals("resources/list")) {
      result.setAll(script.deepCopy().retain("prompts", "resources"));
    } else if (method.equals("prompts/get")) {
      result
          .putArray("messages")
          .addObject()
          .put("role", "user")
          .set("content", text("Filled: " + Json.write(params.path("arguments"))));
    } else if (method.equals("resources/read")) {
      result
          .putArray("contents")
          .addObject()
          .put("uri", params.path("uri").asText())
          .put("text", "Text of " + params.path("uri").asText());
    } else if (params.path("name").asText().equals("respond")) { // With what it is sent.
      if (params.path("arguments").has("error")) {
        return Optional.of(response.set("error", params.at("/arguments/error")));
      }
      result.setAll((ObjectNode) params.at("/arguments/result"));
    } else if (params.path("name").asText().equals("ask")) {
      if (params.has("inputResponses")) {
        result.putArray("content").add(text(Json.write(params.at("/inputResponses/q"))));
      } else {
        result
            .put("resultType", "input_required")
            .putObject("inputRequests")
            .set("q", question(params));
      }
    } else if (method.equals("tools/call")) {
      String name = params.path("name").asText();
      result
          .put("isError", name.equals("fail"))
          .putArray("content")
          .add(call(name, params.path("arguments")));
    } else {
      response.putObject("error").put("code", -32601).put("message", "No method " + method);
      return Optional.of(response);
    }
    return Optional.of(response.set("result", result));
  }

  /** The tool "ask" asks the user what its arguments say, and returns the result. */
  private static ObjectNode question(JsonNode call) {
    return Json.object().put("method", "elicitation/create").set("params", call.get("arguments"));
  }

  @SuppressWarnings("SystemExitOutsideMain")
  private JsonNode call(String name, JsonNode arguments) {
    switch (name) {
      case "env" -> {
        return text(System.getenv().getOrDefault(arguments.path("name").asText(), "unset"));
      }
      case "pid" -> {
        return text(Long.toString(ProcessHandle.current().pid()));
      }
      case "picture" -> {
        return Json.object()
            .put("type", "image")
            .put("mimeType", "image/png")
            .put("data", arguments.path("data").asText(PIXEL));
      }
      case "flood" -> {
        return text("x".repeat(17 << 20));
      }
      case "die" -> {
        System.err.println("Out of cheese");
        System.exit(7);
      }
      case "change" -> {
        script.setAll(offering("fresh"));
        news.accept(
            Json.object().put("jsonrpc", "2.0").put("method", "notifications/tools/list_changed"));
      }
      default -> {}
    }
    return text(name + " got " + Json.write(arguments));
  }

  private static ObjectNode text(String text) {
    return Json.object().put("type", "text").put("text", text);
  }
}
