package dev.lungo.extension.mcp.oauth;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.platform.json.Json;
import java.io.IOException;
import java.net.URI;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The OAuth server that issues tokens for an MCP server, found through the metadata of RFC 9728 and
 * RFC 8414.
 *
 * @param resource the name of the server, to which its tokens are bound
 * @param scopes those that the server asks for
 * @param metadata the authorization server's endpoints and abilities
 */
record AuthorizationServer(String resource, List<String> scopes, JsonNode metadata) {

  /** {@code challenge} is the server's {@code WWW-Authenticate} header, or empty. */
  static AuthorizationServer discover(URI server, String challenge, OAuthHttp web)
      throws IOException, InterruptedException {
    String named = parameter(challenge, "resource_metadata");
    String known = origin(server) + "/.well-known/oauth-protected-resource";
    JsonNode protection =
        first(
            named.isEmpty() ? List.of(known + path(server), known) : List.of(named),
            "authorization_servers",
            web);
    String resource = protection.path("resource").asText(origin(server) + server.getRawPath());
    URI claimed = web.checked(resource);
    if (!(origin(server) + path(server) + "/").startsWith(origin(claimed) + path(claimed) + "/")) {
      throw new IOException("its metadata asks for a token for another server, " + resource);
    }
    String scope = parameter(challenge, "scope");
    List<String> scopes =
        scope.isBlank()
            ? texts(protection.path("scopes_supported"))
            : List.of(scope.strip().split(" +"));
    URI issuer = web.checked(protection.at("/authorization_servers/0").asText(origin(server)));
    return new AuthorizationServer(resource, scopes, metadata(issuer, !protection.isEmpty(), web));
  }

  String get(String key) {
    return metadata.path(key).asText("");
  }

  List<String> list(String key) {
    return texts(metadata.path(key));
  }

  private static JsonNode metadata(URI issuer, boolean named, OAuthHttp web)
      throws IOException, InterruptedException {
    String origin = origin(issuer);
    JsonNode metadata =
        first(
            List.of(
                origin + "/.well-known/oauth-authorization-server" + path(issuer),
                origin + "/.well-known/openid-configuration" + path(issuer),
                origin + path(issuer) + "/.well-known/openid-configuration"),
            "token_endpoint",
            web);
    if (!metadata.isEmpty()) {
      // The path is not compared: servers with tenants often give a template or leave it out.
      String claimed = metadata.path("issuer").asText(origin);
      if (!origin(web.checked(claimed)).equals(origin)) {
        throw new IOException("its authorization server claims to be another, " + claimed);
      }
      return metadata;
    } else if (named) {
      throw new IOException("its authorization server, " + issuer + ", publishes no metadata");
    }
    return Json.object() // What the protocol of 2025-03-26 says to assume.
        .put("issuer", origin)
        .put("authorization_endpoint", origin + "/authorize")
        .put("token_endpoint", origin + "/token")
        .put("registration_endpoint", origin + "/register");
  }

  /** The first of these documents that has {@code key}; an empty one if none does. */
  private static JsonNode first(List<String> addresses, String key, OAuthHttp web)
      throws IOException, InterruptedException {
    for (String address : new LinkedHashSet<>(addresses)) {
      OAuthHttp.Answer answer = web.get(address);
      if (answer.isOk() && answer.json().has(key)) {
        return answer.json();
      }
    }
    return Json.object();
  }

  private static String parameter(String challenge, String name) {
    Matcher value =
        Pattern.compile("(?i)\\b" + name + "=(?:\"([^\"]*)\"|([^\\s,]*))").matcher(challenge);
    return value.find() ? Objects.requireNonNullElse(value.group(1), value.group(2)) : "";
  }

  private static List<String> texts(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).toList();
  }

  private static String origin(URI uri) {
    return (uri.getScheme() + "://" + uri.getHost()).toLowerCase(Locale.ROOT)
        + (uri.getPort() < 0 ? "" : ":" + uri.getPort());
  }

  private static String path(URI uri) {
    return uri.getRawPath().replaceFirst("/$", "");
  }
}
