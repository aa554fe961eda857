package dev.lungo.safety.sandbox.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLContext;

/** A web server on loopback. It serves {@link #files}, and echoes the body of a POST. */
final class LoopbackSite implements AutoCloseable {
  final Map<String, byte[]> files = new ConcurrentHashMap<>(Map.of("/", "pong".getBytes(UTF_8)));
  final List<HttpExchange> requests = new CopyOnWriteArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;

  LoopbackSite() throws IOException {
    this(HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0));
  }

  private LoopbackSite(HttpServer server) {
    this.server = server;
    server.createContext("/", this::handle);
    server.setExecutor(threads);
    server.start();
  }

  static LoopbackSite secure(SSLContext tls) throws IOException {
    HttpsServer server = HttpsServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    return new LoopbackSite(server);
  }

  int port() {
    return server.getAddress().getPort();
  }

  void put(String path, String text) {
    files.put(path, text.getBytes(UTF_8));
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      requests.add(exchange);
      String path = exchange.getRequestURI().getPath();
      String method = exchange.getRequestMethod();
      byte[] body =
          method.equals("POST") ? exchange.getRequestBody().readAllBytes() : files.get(path);
      exchange.getResponseHeaders().set("Content-Type", path.endsWith("/") ? "text/html" : "a/b");
      boolean empty = body == null || method.equals("HEAD");
      exchange.sendResponseHeaders(body == null ? 404 : 200, empty ? -1 : body.length);
      if (!empty) {
        exchange.getResponseBody().write(body);
      }
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
