package dev.lungo.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.json.LenientJson;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/**
 * A server on loopback that answers posts from a script, then with "Done.", and keeps their exact
 * bytes. JSON in tests is written with single quotes.
 */
public final class FakeEndpoint implements AutoCloseable {
  public final List<Post> posts = new CopyOnWriteArrayList<>();
  public final List<String> gets = new CopyOnWriteArrayList<>();

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Deque<Answer> script = new ConcurrentLinkedDeque<>();
  private final Map<String, String> pages = new ConcurrentHashMap<>();

  /** A request as it arrived. {@code port} is the client's, and tells connections apart. */
  public record Post(String target, Headers headers, String text, int port) {
    public JsonNode json() {
      return LenientJson.value(text);
    }

    public JsonNode at(String pointer) {
      return json().at(pointer);
    }

    public List<String> roles() {
      return json()
          .path("messages")
          .valueStream()
          .map(message -> message.path("role").asText())
          .toList();
    }
  }

  /** Writes one response. */
  public interface Answer {
    void send(HttpExchange exchange) throws Exception;
  }

  public FakeEndpoint() throws IOException {
    this(HttpServer.create());
  }

  public FakeEndpoint(HttpServer unbound) throws IOException {
    server = unbound;
    server.bind(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext("/", this::handle);
    server.setExecutor(threads);
    server.start();
  }

  static {
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  public FakeEndpoint then(Answer... answers) {
    script.addAll(List.of(answers));
    return this;
  }

  /** Puts an answer ahead of the rest of the script. */
  void first(Answer answer) {
    script.addFirst(answer);
  }

  /** Serves JSON at a path such as {@code /v1/models}. */
  public FakeEndpoint page(String path, String json) {
    pages.put(path, json(json));
    return this;
  }

  public int port() {
    return server.getAddress().getPort();
  }

  public String url() {
    return "http://127.0.0.1:" + port() + "/v1";
  }

  public Post last() {
    return posts.get(posts.size() - 1);
  }

  /** Turns single quotes into double, and backticks into single. */
  public static String json(String quoted) {
    return quoted.replace('\'', '"').replace('`', '\'');
  }

  /** Any response, with headers given as name, value, name, value. */
  public static Answer raw(int status, String body, String... headers) {
    return exchange -> {
      for (int at = 0; at < headers.length; at += 2) {
        exchange.getResponseHeaders().set(headers[at], headers[at + 1]);
      }
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(body.getBytes(UTF_8));
      exchange.getResponseBody().flush();
    };
  }

  public static Answer error(int status, String message, String... headers) {
    return raw(
        status,
        Json.write(Json.object().set("error", Json.object().put("message", message))),
        headers);
  }

  public static Answer events(String... chunks) {
    return raw(200, sse(chunks), "Content-Type", "text/event-stream");
  }

  public static String sse(String... chunks) {
    return String.join("", Stream.of(chunks).map(chunk -> "data: " + chunk + "\n\n").toList());
  }

  public static String delta(String quoted) {
    return json("{'choices':[{'delta':" + quoted + "}]}");
  }

  public static String text(String text) {
    return "{\"choices\":[{\"delta\":" + Json.write(Json.object().put("content", text)) + "}]}";
  }

  public static String finish(String reason) {
    return json("{'choices':[{'delta':{},'finish_reason':'" + reason + "'}]}");
  }

  public static String usage(String quoted) {
    return json("{'choices':[],'usage':" + quoted + "}");
  }

  /** A whole call that reads a file. */
  public static String read(String id, String path) {
    return delta(
        "{'tool_calls':[{'index':0,'id':'"
            + id
            + "','function':{'name':'read_file','arguments':'{\\'path\\':\\'"
            + path
            + "\\'}'}}]}");
  }

  public static Answer says(String text) {
    return events(text(text), finish("stop"), "[DONE]");
  }

  public static Answer reads(String id, String path) {
    return events(read(id, path), finish("tool_calls"), "[DONE]");
  }

  /** Sends {@code first}, then nothing until the server closes. */
  public static Answer stalls(Answer first) {
    return exchange -> {
      first.send(exchange);
      new CountDownLatch(1).await();
    };
  }

  /** A stream from the resources, written from the provider's documented behaviour. */
  public static String fixture(String name) throws IOException {
    try (InputStream in = FakeEndpoint.class.getResourceAsStream(name + ".sse")) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String target = exchange.getRequestURI().toString();
      if (exchange.getRequestMethod().equals("GET") || target.equals("/api/show")) {
        gets.add(target);
        raw(pages.containsKey(target) ? 200 : 404, pages.getOrDefault(target, "{}")).send(exchange);
        return;
      }
      String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      posts.add(
          new Post(
              target, exchange.getRequestHeaders(), body, exchange.getRemoteAddress().getPort()));
      Objects.requireNonNullElse(script.poll(), says("Done.")).send(exchange);
    } catch (Exception failure) {
      throw new IOException(failure);
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
    server.stop(0);
  }
}
