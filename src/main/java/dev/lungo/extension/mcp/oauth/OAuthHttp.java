package dev.lungo.extension.mcp.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;

/** Makes the HTTP requests of OAuth for one MCP server. It never follows a redirect. */
final class OAuthHttp {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final int MAX_BYTES = 1 << 20;

  private final HttpClient client;
  private final URI server;

  /** An answer's status, its {@code WWW-Authenticate} header, and its body if that is JSON. */
  record Answer(int status, String challenge, JsonNode json) {
    boolean isOk() {
      return status / 100 == 2 && json.isObject();
    }

    /** The OAuth error in the body, or else the HTTP status. */
    String error() {
      String said = json.path("error_description").asText(json.path("error").asText());
      return said.isBlank() ? "HTTP " + status : said;
    }
  }

  OAuthHttp(RemoteServer server) {
    this.client = server.http().get().build();
    this.server = server.url();
  }

  Answer get(String address) throws IOException, InterruptedException {
    return send(request(address).header("Accept", "application/json"));
  }

  Answer post(String address, JsonNode body) throws IOException, InterruptedException {
    return send(
        request(address)
            .header("Content-Type", "application/json")
            .header("Accept", "application/json, text/event-stream")
            .POST(HttpRequest.BodyPublishers.ofString(Json.write(body))));
  }

  /** Requests tokens, with the endpoint, client and resource that {@code login} holds. */
  Answer requestTokens(JsonNode login, Map<String, String> grant)
      throws IOException, InterruptedException {
    HttpRequest.Builder request = request(login.path("token_endpoint").asText());
    JsonNode registration = login.path("client");
    Map<String, String> form = new LinkedHashMap<>(grant);
    form.put("resource", login.path("resource").asText());
    String id = registration.path("client_id").asText();
    String secret = registration.path("client_secret").asText("");
    String method =
        secret.isEmpty() ? "none" : registration.path("token_endpoint_auth_method").asText();
    if (method.equals("none") || method.equals("client_secret_post")) {
      form.put("client_id", id);
      form.put("client_secret", method.equals("none") ? "" : secret);
    } else {
      String pair = URLEncoder.encode(id, UTF_8) + ":" + URLEncoder.encode(secret, UTF_8);
      request.header(
          "Authorization", "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8)));
    }
    return send(
        request
            .header("Content-Type", "application/x-www-form-urlencoded")
            .header("Accept", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(encode(form))));
  }

  /**
   * Checks an address that a server gave us. It must be https. Plain http is allowed only between
   * local addresses, so that a remote server cannot point lungo at a local port.
   */
  URI checked(String address) throws IOException {
    try {
      URI uri = new URI(address);
      if (uri.getHost() != null
          && ("https".equalsIgnoreCase(uri.getScheme())
              || ("http".equalsIgnoreCase(uri.getScheme()) && isLocal(uri) && isLocal(server)))) {
        return uri;
      }
    } catch (URISyntaxException malformed) {
      // Reported below.
    }
    throw new IOException(
        "OAuth needs https addresses, and '" + address.split("\\?", 2)[0] + "' is not one");
  }

  /** A query or form, without the fields that are empty. */
  static String encode(Map<String, String> fields) {
    return fields.entrySet().stream()
        .filter(field -> !field.getValue().isEmpty())
        .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
        .collect(Collectors.joining("&"));
  }

  private static boolean isLocal(URI uri) {
    return uri.getHost().matches("(?i)localhost|127(\\.\\d+){3}|\\[::1]");
  }

  private HttpRequest.Builder request(String address) throws IOException {
    return HttpRequest.newBuilder(checked(address)).timeout(TIMEOUT);
  }

  private Answer send(HttpRequest.Builder builder) throws IOException, InterruptedException {
    HttpRequest request = builder.build();
    HttpResponse<InputStream> response;
    try {
      response = client.send(request, HttpResponse.BodyHandlers.ofInputStream());
    } catch (IOException failure) {
      throw new IOException(request.uri().getAuthority() + ": " + describe(failure), failure);
    }
    String challenge = String.join(", ", response.headers().allValues("WWW-Authenticate"));
    // The request's timeout covers only the headers, so the body gets a timeout of its own.
    CompletableFuture<JsonNode> json =
        BackgroundThreads.call(
            "mcp-oauth", () -> Json.parseLeniently(response.body().readNBytes(MAX_BYTES)));
    try (InputStream unused = response.body()) {
      boolean stream =
          response.headers().firstValue("Content-Type").orElse("").contains("event-stream");
      return new Answer(
          response.statusCode(),
          challenge,
          json.get(stream ? 0 : TIMEOUT.toSeconds(), TimeUnit.SECONDS));
    } catch (ExecutionException | TimeoutException notJson) {
      return new Answer(response.statusCode(), challenge, Json.array());
    }
  }

  /** The JDK's client wraps the real cause, and gives a refused connection no message. */
  private static String describe(Throwable failure) {
    if (failure instanceof ConnectException) {
      return "nothing answers at its address";
    }
    return failure.getCause() == null
        ? PlainText.line(ErrorMessages.describe(failure), 300)
        : describe(failure.getCause());
  }
}
