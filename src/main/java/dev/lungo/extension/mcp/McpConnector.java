package dev.lungo.extension.mcp;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lungo.conversation.Cancellation;
import dev.lungo.extension.mcp.ServerFailure.Kind;
import dev.lungo.extension.mcp.oauth.ServerCredentials;
import io.modelcontextprotocol.client.transport.HttpClientSseClientTransport;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.client.transport.customizer.McpHttpClientTransportAuthorizationErrorHandler;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.modern.client.transport.HttpClientMcpTransport;
import io.modelcontextprotocol.modern.client.transport.McpHttpAuthorizationErrorHandler;
import io.modelcontextprotocol.modern.client.transport.McpHttpRequestCustomizer;
import io.modelcontextprotocol.modern.client.transport.StdioMcpClientTransport;
import io.modelcontextprotocol.spec.McpClientTransport;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;

/**
 * Opens connections to one server, over its transport and in the protocol version that it knows.
 */
final class McpConnector {
  /** Long enough for {@code npx} to download a server. */
  private static final Duration START_TIMEOUT = Duration.ofMinutes(2);

  private final ServerConfig config;
  private final McpEnvironment environment;
  private final Runnable changed;
  private final ObjectMapper jackson = new ObjectMapper();
  private final McpJsonMapper mapper = new JacksonMcpJsonMapper(jackson);

  McpConnector(ServerConfig config, McpEnvironment environment, Runnable changed) {
    this.config = config;
    this.environment = environment;
    this.changed = changed;
  }

  McpConnection open() throws IOException, InterruptedException {
    if (config.transport() == ServerConfig.Transport.STDIO) {
      return handshakeOrStateless(
          new PipeTransport(new ServerProcess(config, environment), mapper), this::statelessPipes);
    }
    ServerCredentials credentials = new ServerCredentials(environment.remote(config));
    URI url = config.url();
    if (config.transport() == ServerConfig.Transport.SSE) {
      return HandshakeConnection.open(
          sse(url, credentials), environment.workspace(), changed, START_TIMEOUT);
    }
    try {
      return open(url, credentials);
    } catch (ServerFailure failure) {
      // Redirects are not followed, since they would get our headers. But Python's servers often
      // redirect only to add or remove a slash, so try that address.
      if (failure.kind != Kind.REDIRECTED || url.getRawQuery() != null) {
        throw failure;
      }
      String address = url.toString();
      return open(
          URI.create(
              address.endsWith("/") ? address.substring(0, address.length() - 1) : address + "/"),
          credentials);
    }
  }

  private McpConnection open(URI url, ServerCredentials credentials)
      throws IOException, InterruptedException {
    return handshakeOrStateless(
        streamable(url, credentials), () -> statelessHttp(url, credentials));
  }

  /**
   * Tries the handshake first: nearly every server knows it, and some old ones crash on a stateless
   * discovery request.
   */
  private McpConnection handshakeOrStateless(
      McpClientTransport transport, Cancellation.Blocking<McpConnection, IOException> stateless)
      throws IOException, InterruptedException {
    try {
      return HandshakeConnection.open(transport, environment.workspace(), changed, START_TIMEOUT);
    } catch (ServerFailure first) {
      if (first.kind != Kind.REJECTED && first.kind != Kind.CLIENT_ERROR) {
        throw first;
      }
      try {
        return stateless.call();
      } catch (ServerFailure second) {
        throw second.kind == Kind.UNAUTHORIZED ? second : first;
      }
    }
  }

  private McpClientTransport streamable(URI url, ServerCredentials credentials) {
    return HttpClientStreamableHttpTransport.builder(url.toString())
        .endpoint(url.toString())
        .jsonMapper(mapper)
        .clientBuilder(OptionalStreamClient.wrapping(environment.http().get()))
        .maxResponseSize(McpConnection.MAX_MESSAGE_SIZE)
        .addHttpRequestCustomizer(
            (request, method, uri, body, context) ->
                credentials.headers().forEach(request::setHeader))
        .authorizationErrorHandler(
            McpHttpClientTransportAuthorizationErrorHandler.fromSync(
                (sent, answer, context) ->
                    credentials.recover(sent.headers(), answer.statusCode(), answer.headers())))
        .build();
  }

  @SuppressWarnings("deprecation") // So is the transport, but servers still use it.
  private McpClientTransport sse(URI url, ServerCredentials credentials) {
    return HttpClientSseClientTransport.builder(url.resolve("/").toString())
        .sseEndpoint(url.toString())
        .jsonMapper(mapper)
        .clientBuilder(environment.http().get())
        .maxResponseSize(McpConnection.MAX_MESSAGE_SIZE)
        .addHttpRequestCustomizer(
            (request, method, uri, body, context) ->
                credentials.headers().forEach(request::setHeader))
        .build();
  }

  private McpConnection statelessPipes() throws IOException {
    ServerProcess process = new ServerProcess(config, environment);
    return new StatelessConnection(
        StdioMcpClientTransport.builder(process.output(), process.input())
            .jsonMapper(mapper)
            .start(),
        process,
        jackson,
        changed);
  }

  private McpConnection statelessHttp(URI url, ServerCredentials credentials) throws IOException {
    return new StatelessConnection(
        HttpClientMcpTransport.builder(url)
            .jsonMapper(mapper)
            .clientBuilder(environment.http().get())
            .maxResponseSize(McpConnection.MAX_MESSAGE_SIZE)
            .requestCustomizer(
                McpHttpRequestCustomizer.fromSync(
                    (request, headers, context) -> credentials.headers().forEach(headers::set)))
            .authorizationErrorHandler(
                McpHttpAuthorizationErrorHandler.fromSync(
                    (sent, answer, context) ->
                        credentials.recover(sent.headers(), answer.statusCode(), answer.headers())))
            .build(),
        null,
        jackson,
        changed);
  }
}
