package dev.lungo.evaluation;

import static dev.lungo.evaluation.UserEndpoint.JSON;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** A model on loopback that plays its replies in order, and then says "Done.". */
final class PlaybackEndpoint implements AutoCloseable {
  static final String KEY = "sk-test-0123456789abcdef";

  final List<JsonNode> requests = new CopyOnWriteArrayList<>();
  private final List<JsonNode> replies;
  private final HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);

  PlaybackEndpoint(JsonNode... replies) throws IOException {
    this.replies = List.of(replies);
    server.createContext("/v1/chat/completions", this::serve);
    server.start();
  }

  static JsonNode says(String text) {
    return JSON.createObjectNode().put("content", text);
  }

  static JsonNode calls(String tool, Map<String, String> arguments) {
    ObjectNode delta = JSON.createObjectNode();
    ObjectNode call = delta.putArray("tool_calls").addObject().put("index", 0);
    call.put("id", "call_" + Integer.toHexString(arguments.hashCode())).put("type", "function");
    String text = JSON.valueToTree(arguments).toString();
    call.putObject("function").put("name", tool).put("arguments", text);
    return delta;
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/v1";
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      JsonNode request = JSON.readTree(exchange.getRequestBody());
      String key = exchange.getRequestHeaders().getFirst("Authorization");
      if (!("Bearer " + KEY).equals(key)) {
        send(exchange, 401, "{\"error\":{\"message\":\"Incorrect API key: " + key + "\"}}");
        return;
      }
      JsonNode delta =
          requests.size() < replies.size() ? replies.get(requests.size()) : says("Done.");
      requests.add(request);
      exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
      send(
          exchange,
          200,
          """
          data: {"choices":[{"index":0,"delta":%s,"finish_reason":"%s"}]}

          data: {"choices":[],"usage":{"prompt_tokens":1000,"completion_tokens":10,\
          "prompt_tokens_details":{"cached_tokens":250}}}

          data: [DONE]

          """
              .formatted(delta, delta.has("tool_calls") ? "tool_calls" : "stop"));
    }
  }

  private static void send(HttpExchange exchange, int status, String body) throws IOException {
    exchange.sendResponseHeaders(status, 0);
    exchange.getResponseBody().write(body.getBytes(UTF_8));
  }
}
