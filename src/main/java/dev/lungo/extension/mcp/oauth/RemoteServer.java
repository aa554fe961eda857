package dev.lungo.extension.mcp.oauth;

import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * All that this package needs to know about a server, and about how to reach it.
 *
 * @param sse whether it uses the older SSE transport, which opens with a GET request
 * @param headers the headers from the user's settings, keyed without regard to letter case
 * @param options looks up a key of the server's {@code oauth} settings; empty if it is not set
 * @param logins the private folder in which tokens are saved
 * @param http makes clients with the user's proxy and certificates
 */
public record RemoteServer(
    URI url,
    boolean sse,
    Map<String, String> headers,
    UnaryOperator<String> options,
    Path logins,
    Supplier<HttpClient.Builder> http) {

  String option(String key) {
    return options.apply(key);
  }
}
