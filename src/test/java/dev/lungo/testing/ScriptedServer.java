package dev.lungo.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.lungo.cli.warmup.SelfSignedCertificate;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolCall;
import dev.lungo.model.Request;
import dev.lungo.platform.json.Json;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * A Chat Completions endpoint on loopback that plays a script, then says "Done.". As real providers
 * do, it refuses a transcript whose calls and results do not pair up.
 */
public final class ScriptedServer implements AutoCloseable {
  private static final Request UNUSED = new Request("", List.of(), List.of());

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Queue<Answer> script = new ConcurrentLinkedQueue<>();
  private final List<JsonNode> requests = new CopyOnWriteArrayList<>();

  /** Any answer at all: an error, a stall, half a stream. */
  public interface Answer {
    void send(HttpExchange exchange, JsonNode request) throws Exception;
  }

  static {
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  public ScriptedServer(ScriptedModel.Step... steps) throws IOException {
    this(HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0));
    then(steps);
  }

  /** One that serves https, under a certificate for localhost. */
  public static ScriptedServer secure(SelfSignedCertificate certificate) throws IOException {
    HttpsServer server = HttpsServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(certificate.context()));
    return new ScriptedServer(server);
  }

  private ScriptedServer(HttpServer server) {
    this.server = server;
    server.createContext("/", this::handle);
    server.setExecutor(threads);
    server.start();
  }

  public ScriptedServer then(ScriptedModel.Step... steps) {
    for (ScriptedModel.Step step : steps) {
      script.add((exchange, request) -> stream(exchange, step.reply(UNUSED), 64));
    }
    return this;
  }

  public ScriptedServer thenAnswer(Answer answer) {
    script.add(answer);
    return this;
  }

  public String url() {
    return (server instanceof HttpsServer ? "https://localhost:" : "http://127.0.0.1:")
        + server.getAddress().getPort()
        + "/v1";
  }

  /** The body of each chat request so far. */
  public List<JsonNode> requests() {
    return requests;
  }

  /** The content of each message of a role in the last request. */
  public List<String> contents(String role) {
    return requests
        .get(requests.size() - 1)
        .path("messages")
        .valueStream()
        .filter(message -> message.path("role").asText().equals(role))
        .map(message -> message.path("content"))
        .map(content -> content.isTextual() ? content.asText() : content.toString())
        .toList();
  }

  public static void json(HttpExchange exchange, int status, String body) throws IOException {
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    exchange.sendResponseHeaders(status, 0);
    exchange.getResponseBody().write(body.getBytes(UTF_8));
  }

  /** Sends one chunk with this delta, after the headers if they are still due. */
  public static void delta(HttpExchange exchange, ObjectNode delta, String finish)
      throws IOException {
    if (exchange.getResponseCode() < 0) {
      exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
      exchange.sendResponseHeaders(200, 0);
    }
    ObjectNode chunk = Json.object();
    chunk
        .putArray("choices")
        .addObject()
        .put("index", 0)
        .put("finish_reason", finish)
        .set("delta", delta);
    if (finish != null) {
      chunk.putObject("usage").put("prompt_tokens", 100).put("completion_tokens", 10);
    }
    exchange.getResponseBody().write(("data: " + Json.write(chunk) + "\n\n").getBytes(UTF_8));
    exchange.getResponseBody().flush();
  }

  /** Streams a whole reply, its text in pieces of so many characters. */
  public static void stream(HttpExchange exchange, Message.Assistant reply, int piece)
      throws IOException {
    int[] text = reply.text().codePoints().toArray();
    for (int at = 0; at < text.length; at += piece) {
      String part = new String(text, at, Math.min(piece, text.length - at));
      delta(exchange, Json.object().put("content", part), null);
    }
    int index = 0;
    for (ToolCall call : reply.calls()) {
      ObjectNode delta = Json.object();
      delta
          .putArray("tool_calls")
          .addObject()
          .put("index", index++)
          .put("id", call.id())
          .putObject("function")
          .put("name", call.name())
          .put("arguments", call.arguments());
      delta(exchange, delta, null);
    }
    delta(exchange, Json.object(), index == 0 ? "stop" : "tool_calls");
    exchange.getResponseBody().write("data: [DONE]\n\n".getBytes(UTF_8));
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      if (!exchange.getRequestURI().getPath().endsWith("/chat/completions")) {
        boolean models = exchange.getRequestURI().getPath().equals("/v1/models");
        json(exchange, models ? 200 : 404, models ? "{\"data\":[{\"id\":\"scripted\"}]}" : "{}");
        return;
      }
      JsonNode request = Json.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
      requests.add(request);
      if (!pairsUp(request.path("messages"))) {
        json(exchange, 400, "{\"error\":{\"message\":\"Calls and results do not pair up.\"}}");
        return;
      }
      Answer answer = script.poll();
      if (answer == null) {
        stream(exchange, new Message.Assistant("Done.", List.of()), 64);
      } else {
        answer.send(exchange, request);
      }
    } catch (Exception failure) {
      throw new IOException(failure);
    }
  }

  private static boolean pairsUp(JsonNode messages) {
    List<String> open = new ArrayList<>();
    for (JsonNode message : messages) {
      if (message.path("role").asText().equals("tool")
          ? !open.remove(message.path("tool_call_id").asText())
          : !open.isEmpty()) {
        return false;
      }
      message.path("tool_calls").forEach(call -> open.add(call.path("id").asText()));
    }
    return open.isEmpty();
  }

  @Override
  public void close() {
    threads.shutdownNow();
    server.stop(0);
  }
}
