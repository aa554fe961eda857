package dev.lungo.extension.mcp.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.platform.files.Sha256;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.process.HostShell;
import java.io.IOException;
import java.net.URI;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Logs in to a server with OAuth. It discovers the authorization server, registers lungo there,
 * gets the user's consent in a browser (with PKCE), and saves the tokens.
 */
public final class OAuthLogin {
  /**
   * The ways for a client to authenticate at the token endpoint, in lungo's order of preference.
   */
  private static final List<String> AUTH_METHODS =
      List.of("none", "client_secret_basic", "client_secret_post");

  private final RemoteServer server;
  private final Map<String, String> environment;
  private final OAuthHttp web;
  private final ServerCredentials credentials;

  /** The user's browser is started with the variables of {@code environment}. */
  public OAuthLogin(RemoteServer server, Map<String, String> environment) {
    this.server = server;
    this.environment = environment;
    this.web = new OAuthHttp(server);
    this.credentials = new ServerCredentials(server);
  }

  public void run(Consumer<String> show) throws IOException, InterruptedException {
    ObjectNode before = credentials.read();
    AuthorizationServer authority =
        AuthorizationServer.discover(server.url(), challenge(before), web);
    String scope = scope(authority, before);
    ObjectNode login =
        Json.object()
            .put("token_endpoint", authority.get("token_endpoint"))
            .put("resource", authority.resource())
            .put("scope", scope);
    Map<String, String> grant;
    if (server.option("grant").equals(ServerCredentials.CLIENT_CREDENTIALS)) {
      login
          .put("grant", ServerCredentials.CLIENT_CREDENTIALS)
          .set("client", client(authority, "", scope));
      grant = Map.of("grant_type", ServerCredentials.CLIENT_CREDENTIALS, "scope", scope);
    } else {
      try (CallbackServer callback = new CallbackServer(port(), random())) {
        login.set("client", client(authority, callback.address(), scope));
        grant = consent(authority, login, callback, show);
      }
    }
    OAuthHttp.Answer tokens = web.requestTokens(login, grant);
    if (!tokens.isOk()) {
      throw new IOException("it gave no token: " + tokens.error());
    }
    credentials.save(login, tokens.json());
  }

  /** Sends the user to the authorization server, and returns the grant that they bring back. */
  private Map<String, String> consent(
      AuthorizationServer authority, JsonNode login, CallbackServer callback, Consumer<String> show)
      throws IOException, InterruptedException {
    List<String> challenges = authority.list("code_challenge_methods_supported");
    if (!challenges.isEmpty() && !challenges.contains("S256")) {
      throw new IOException("its authorization server lacks PKCE with S256");
    }
    String verifier = random();
    URI endpoint = web.checked(authority.get("authorization_endpoint"));
    String query =
        OAuthHttp.encode(
            Map.ofEntries(
                Map.entry("response_type", "code"),
                Map.entry("client_id", login.at("/client/client_id").asText()),
                Map.entry("redirect_uri", callback.address()),
                Map.entry("scope", login.path("scope").asText()),
                Map.entry("state", callback.state()),
                Map.entry("resource", authority.resource()),
                Map.entry("code_challenge", digest(verifier)),
                Map.entry("code_challenge_method", "S256")));
    String address = endpoint + (endpoint.getRawQuery() == null ? "?" : "&") + query;
    show.accept("To log in, open this address if no browser does:\n" + address);
    browse(address);
    return Map.ofEntries(
        Map.entry("grant_type", "authorization_code"),
        Map.entry("code", code(callback.await(), authority)),
        Map.entry("redirect_uri", callback.address()),
        Map.entry("code_verifier", verifier));
  }

  /**
   * Returns the server's {@code WWW-Authenticate} header: the saved one from its last refusal, or
   * else its answer to a request with no token.
   */
  private String challenge(JsonNode saved) throws IOException, InterruptedException {
    if (saved.has("challenge")) {
      return saved.path("challenge").asText();
    }
    String url = server.url().toString();
    return (server.sse()
            ? web.get(url)
            : web.post(url, Json.object().put("jsonrpc", "2.0").put("id", 0).put("method", "ping")))
        .challenge();
  }

  /** Chooses the scopes to ask for. A login that adds a missing scope keeps the earlier ones. */
  private String scope(AuthorizationServer authority, JsonNode saved) {
    if (!server.option("scopes").isEmpty()) {
      return server.option("scopes");
    }
    Set<String> scopes = new LinkedHashSet<>(authority.scopes());
    if (saved.path("challenge").asText().contains("insufficient_scope")) {
      scopes.addAll(List.of(saved.path("scope").asText().split(" ")));
    }
    if (!scopes.isEmpty() && authority.list("scopes_supported").contains("offline_access")) {
      scopes.add("offline_access");
    }
    return String.join(" ", scopes).strip();
  }

  /** The configured client, or else one that is registered now (RFC 7591). */
  private ObjectNode client(AuthorizationServer authority, String callback, String scope)
      throws IOException, InterruptedException {
    List<String> accepted = authority.list("token_endpoint_auth_methods_supported");
    String secret = server.option("clientSecret");
    List<String> possible = AUTH_METHODS.subList(secret.isEmpty() ? 0 : 1, AUTH_METHODS.size());
    ObjectNode client =
        Json.object()
            .put(
                "token_endpoint_auth_method",
                possible.stream().filter(accepted::contains).findFirst().orElse(possible.get(0)));
    if (!server.option("clientId").isEmpty()) {
      return client.put("client_id", server.option("clientId")).put("client_secret", secret);
    }
    String advice = "; register lungo there, and set \"oauth\": {\"clientId\": ...}";
    if (callback.isEmpty() || authority.get("registration_endpoint").isEmpty()) {
      throw new IOException("lungo cannot register itself with its authorization server" + advice);
    }
    ObjectNode registration =
        client.deepCopy().put("client_name", "lungo").put("application_type", "native");
    registration.putArray("redirect_uris").add(callback);
    registration.putArray("grant_types").add("authorization_code").add("refresh_token");
    registration.putArray("response_types").add("code");
    OAuthHttp.Answer answer =
        web.post(
            authority.get("registration_endpoint"),
            scope.isEmpty() ? registration : registration.put("scope", scope));
    if (!answer.isOk() || !answer.json().hasNonNull("client_id")) {
      throw new IOException("it would not register lungo (" + answer.error() + ")" + advice);
    }
    return client.setAll(
        ((ObjectNode) answer.json())
            .retain("client_id", "client_secret", "token_endpoint_auth_method"));
  }

  /**
   * Returns the authorization code. An answer that names another issuer is refused, since it may be
   * a mix-up attack (RFC 9207).
   */
  private static String code(Map<String, String> answer, AuthorizationServer authority)
      throws IOException {
    boolean promised =
        authority.metadata().path("authorization_response_iss_parameter_supported").asBoolean();
    if ((promised || answer.containsKey("iss"))
        && !authority.get("issuer").equals(answer.get("iss"))) {
      throw new IOException("the answer does not come from its authorization server");
    }
    String code = answer.get("code");
    if (code == null) {
      throw new IOException(
          "it said "
              + answer.getOrDefault("error_description", answer.getOrDefault("error", "no")));
    }
    return code;
  }

  private int port() throws IOException {
    String port = server.option("callbackPort");
    if (!port.matches("\\d{0,5}") || Integer.parseInt("0" + port) > 65535) {
      throw new IOException("\"callbackPort\" must be a port number, not " + port);
    }
    return Integer.parseInt("0" + port);
  }

  /** Opens the browser. It is not started through lungo's shell, whose processes end with lungo. */
  private void browse(String address) {

    List<String> words = new ArrayList<>();
    if (!environment.getOrDefault("BROWSER", "").isBlank()) {
      words.add(environment.get("BROWSER"));
    } else if (HostShell.WINDOWS) {
      words.addAll(List.of("rundll32", "url.dll,FileProtocolHandler"));
    } else if (System.getProperty("os.name").startsWith("Mac")) {
      words.add("open");
    } else if (environment.containsKey("DISPLAY") || environment.containsKey("WAYLAND_DISPLAY")) {
      words.add("xdg-open");
    } else {
      return;
    }
    words.add(address);
    ProcessBuilder browser =
        new ProcessBuilder(words)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD);
    browser.environment().clear();
    browser.environment().putAll(environment);
    try {
      browser.start().getOutputStream().close();
    } catch (IOException noBrowser) {
      // The user has been shown the address.
    }
  }

  private static String random() {
    byte[] bytes = new byte[32];
    new SecureRandom().nextBytes(bytes);
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  private static String digest(String verifier) {
    return Base64.getUrlEncoder()
        .withoutPadding()
        .encodeToString(Sha256.of(verifier.getBytes(UTF_8)));
  }
}
