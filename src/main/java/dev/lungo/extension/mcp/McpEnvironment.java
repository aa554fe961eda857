package dev.lungo.extension.mcp;

import dev.lungo.extension.mcp.oauth.RemoteServer;
import dev.lungo.platform.process.HostShell;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * What every server needs from lungo in order to start or to connect.
 *
 * @param logins the private folder of OAuth tokens
 * @param outputs the folder for the parts of a result that cannot go into a message
 * @param http makes clients with the user's proxy and certificates
 * @param callTimeout for a server that sets none
 */
record McpEnvironment(
    HostShell shell,
    Path workspace,
    Path logins,
    Supplier<Path> outputs,
    Supplier<HttpClient.Builder> http,
    Duration callTimeout,
    Elicitations elicitations) {

  /** Describes a server that has a URL to the OAuth package. */
  RemoteServer remote(ServerConfig config) {
    boolean sse = config.transport() == ServerConfig.Transport.SSE;
    return new RemoteServer(config.url(), sse, config.headers(), config::oauth, logins, http);
  }
}
