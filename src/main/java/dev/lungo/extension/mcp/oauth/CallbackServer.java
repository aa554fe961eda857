package dev.lungo.extension.mcp.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Serves the page on localhost to which the browser is redirected after a login. */
final class CallbackServer implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofMinutes(5);

  private final HttpServer server;
  private final String state;
  private final CompletableFuture<Map<String, String>> answer = new CompletableFuture<>();

  /** Port 0 is any free one. Only a visit that carries {@code state} counts. */
  CallbackServer(int port, String state) throws IOException {
    this.state = state;
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    } catch (BindException taken) {
      throw new IOException("its callback port, " + port + ", is in use", taken);
    }
    server.createContext("/callback", this::visit);
    server.start();
  }

  /**
   * The redirect address. It has Claude Code's form, so a client registered for that works here.
   */
  String address() {
    return "http://localhost:" + server.getAddress().getPort() + "/callback";
  }

  String state() {
    return state;
  }

  /** Waits for the redirect, and returns its query parameters. */
  Map<String, String> await() throws IOException, InterruptedException {
    try {
      return answer.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException timedOut) {
      throw new IOException(
          "the browser did not come back within " + TIMEOUT.toMinutes() + " minutes", timedOut);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void visit(HttpExchange exchange) throws IOException {
    Map<String, String> fields = new HashMap<>();
    for (String field : String.valueOf(exchange.getRequestURI().getRawQuery()).split("&")) {
      String[] pair = field.split("=", 2);
      fields.put(pair[0], pair.length < 2 ? "" : URLDecoder.decode(pair[1], UTF_8));
    }
    boolean ours = state.equals(fields.get("state"));
    byte[] page =
        (ours
                ? "You can close this page and go back to lungo."
                : "This is not the login that lungo waits for.")
            .getBytes(UTF_8);
    try (exchange) {
      exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
      exchange.sendResponseHeaders(ours ? 200 : 400, page.length);
      exchange.getResponseBody().write(page);
    } finally {
      if (ours) {
        answer.complete(fields);
      }
    }
  }
}
