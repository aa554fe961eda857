package dev.lungo.extension.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.lungo.platform.json.Json;
import dev.lungo.testing.ScriptedServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A {@link FakeServer} over streamable HTTP on loopback, with an OAuth server beside it. */
final class FakeRemote implements AutoCloseable {
  final List<String> keysSeen = new CopyOnWriteArrayList<>();
  final AtomicInteger issued = new AtomicInteger();
  final AtomicInteger sessionsOpened = new AtomicInteger();
  volatile boolean guarded;
  volatile boolean expired;
  volatile String session = "first";
  volatile int statusOfGet = 405;
  volatile String claimedResource;
  volatile String authority;

  private final FakeServer server;
  private final HttpServer http = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
  private volatile Map<String, String> consent = Map.of();

  FakeRemote(ObjectNode script) throws IOException {
    server = new FakeServer(script, news -> {});
    claimedResource = url();
    authority = origin();
    http.createContext("/", this::handle);
    http.start();
  }

  String origin() {
    return "http://127.0.0.1:" + http.getAddress().getPort();
  }

  String url() {
    return origin() + "/mcp/";
  }

  @Override
  public void close() {
    http.stop(0);
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      switch (exchange.getRequestURI().getPath()) {
        case "/mcp" -> redirect(exchange, url());
        case "/mcp/" -> serve(exchange, body);
        case "/about" ->
            reply(
                exchange,
                200,
                "{'resource':'%s','authorization_servers':['%s']}",
                claimedResource,
                authority);
        case "/.well-known/oauth-authorization-server" ->
            reply(
                exchange,
                200,
                "{'issuer':'%1$s','authorization_endpoint':'%1$s/ask','token_endpoint':'%1$s/give','registration_endpoint':'%1$s/join','token_endpoint_auth_methods_supported':['none','client_secret_post']}",
                origin());
        case "/join" -> reply(exchange, 201, "{'client_id':'client-1'}");
        case "/ask" -> {
          consent = form(exchange.getRequestURI().getRawQuery());
          redirect(
              exchange, consent.get("redirect_uri") + "?code=code-1&state=" + consent.get("state"));
        }
        case "/give" -> give(exchange, form(body));
        default -> reply(exchange, 404, "{}");
      }
    }
  }

  private void serve(HttpExchange exchange, String body) throws IOException {
    var headers = exchange.getRequestHeaders();
    keysSeen.add(headers.getFirst("X-Key") + " " + headers.getFirst("Authorization"));
    if (guarded
        && (expired || !("Bearer access-" + issued).equals(headers.getFirst("Authorization")))) {
      exchange
          .getResponseHeaders()
          .set(
              "WWW-Authenticate",
              "Bearer resource_metadata=\"" + origin() + "/about\", scope=\"read\"");
      reply(exchange, 401, "{}");
    } else if (!exchange.getRequestMethod().equals("POST")) {
      reply(exchange, statusOfGet, "{}");
    } else if (headers.containsKey("Mcp-Session-Id")
        ? !session.equals(headers.getFirst("Mcp-Session-Id"))
        : !body.contains("\"initialize\"") && !body.contains("2026-07-28")) {
      reply(exchange, 404, "{}");
    } else {
      if (body.contains("\"initialize\"")) {
        sessionsOpened.incrementAndGet();
      }
      Optional<JsonNode> answer = server.answer(Json.parse(body));
      exchange.getResponseHeaders().set("Mcp-Session-Id", session);
      ScriptedServer.json(
          exchange, answer.isPresent() ? 200 : 202, answer.map(Json::write).orElse(""));
    }
  }

  /** Checks PKCE and the resource, and takes each refresh token once. */
  private void give(HttpExchange exchange, Map<String, String> grant) throws IOException {
    boolean valid =
        switch (grant.get("grant_type")) {
          case "refresh_token" -> grant.get("refresh_token").equals("refresh-" + issued);
          case "client_credentials" -> "hush".equals(grant.get("client_secret"));
          default ->
              grant.get("code").equals("code-1")
                  && consent.get("scope").equals("read")
                  && digest(grant.get("code_verifier")).equals(consent.get("code_challenge"));
        };
    if (valid && url().equals(grant.get("resource")) && "client-1".equals(grant.get("client_id"))) {
      expired = false;
      reply(
          exchange,
          200,
          "{'access_token':'access-%1$d','refresh_token':'refresh-%1$d','expires_in':3600}",
          issued.incrementAndGet());
    } else {
      reply(exchange, 400, "{'error':'invalid_grant'}");
    }
  }

  private static String digest(String verifier) throws IOException {
    try {
      return Base64.getUrlEncoder()
          .withoutPadding()
          .encodeToString(MessageDigest.getInstance("SHA-256").digest(verifier.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException impossible) {
      throw new IOException(impossible);
    }
  }

  private static Map<String, String> form(String text) {
    return Stream.of(text.split("&"))
        .map(field -> field.split("=", 2))
        .collect(Collectors.toMap(pair -> pair[0], pair -> URLDecoder.decode(pair[1], UTF_8)));
  }

  private static void redirect(HttpExchange exchange, String to) throws IOException {
    exchange.getResponseHeaders().set("Location", to);
    exchange.sendResponseHeaders(307, -1);
  }

  private static void reply(HttpExchange exchange, int status, String json, Object... values)
      throws IOException {
    ScriptedServer.json(exchange, status, json.replace('\'', '"').formatted(values));
  }
}
