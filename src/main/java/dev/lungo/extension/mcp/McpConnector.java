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

/** Opens connections to one server, over its transport and in the era that it speaks. */
final class McpConnector {
  /** Long enough for {@code npx} to download a server. */
  private static final Duration START = Duration.ofMinutes(2);

  private final ServerConfig entry;
  private final McpEnvironment host;
  private final Runnable changed;
  private final ObjectMapper trees = new ObjectMapper();
  private final McpJsonMapper mapper = new JacksonMcpJsonMapper(trees);
  private volatile boolean listening = true;

  McpConnector(ServerConfig entry, McpEnvironment host, Runnable changed) {
    this.entry = entry;
    this.host = host;
    this.changed = changed;
  }

  McpConnection open() throws IOException, InterruptedException {
    if (entry.transport() == ServerConfig.Transport.STDIO) {
      return eitherEra(
          new PipeTransport(new ServerProcess(entry, host), mapper), this::statelessPipes);
    }
    ServerCredentials credentials = new ServerCredentials(host.remote(entry));
    URI url = entry.url();
    if (entry.transport() == ServerConfig.Transport.SSE) {
      return HandshakeConnection.open(events(url, credentials), host.workspace(), changed, START);
    }
    try {
      return open(url, credentials);
    } catch (ServerFailure failure) {
      // No redirect is followed, since the headers would go along; Python's servers add a slash.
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

  /**
   * Later connections open no stream for the server's news. Some servers answer that request with
   * 404, which the SDK takes for the end of the session.
   */
  void stopListening() {
    listening = false;
  }

  private McpConnection open(URI url, ServerCredentials credentials)
      throws IOException, InterruptedException {
    return eitherEra(streamable(url, credentials), () -> statelessHttp(url, credentials));
  }

  /** The handshake comes first: nearly every server knows it, and some old ones die of a probe. */
  private McpConnection eitherEra(
      McpClientTransport transport, Cancellation.Blocking<McpConnection, IOException> stateless)
      throws IOException, InterruptedException {
    try {
      return HandshakeConnection.open(transport, host.workspace(), changed, START);
    } catch (ServerFailure first) {
      if (first.kind != Kind.REJECTED && first.kind != Kind.TURNED_AWAY) {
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
        .clientBuilder(host.http().get())
        .maxResponseSize(McpConnection.MOST_MESSAGE_SIZE)
        .addHttpRequestCustomizer(
            (request, method, uri, body, context) -> {
              if (method.equals("GET") && !listening) {
                throw new IllegalStateException("Not listening.");
              }
              credentials.headers().forEach(request::setHeader);
            })
        .authorizationErrorHandler(
            McpHttpClientTransportAuthorizationErrorHandler.fromSync(
                (sent, answer, context) ->
                    credentials.recover(sent.headers(), answer.statusCode(), answer.headers())))
        .build();
  }

  @SuppressWarnings("deprecation") // So is the transport, but servers still use it.
  private McpClientTransport events(URI url, ServerCredentials credentials) {
    return HttpClientSseClientTransport.builder(url.resolve("/").toString())
        .sseEndpoint(url.toString())
        .jsonMapper(mapper)
        .clientBuilder(host.http().get())
        .maxResponseSize(McpConnection.MOST_MESSAGE_SIZE)
        .addHttpRequestCustomizer(
            (request, method, uri, body, context) ->
                credentials.headers().forEach(request::setHeader))
        .build();
  }

  private McpConnection statelessPipes() throws IOException {
    ServerProcess process = new ServerProcess(entry, host);
    return new StatelessConnection(
        StdioMcpClientTransport.builder(process.output(), process.input())
            .jsonMapper(mapper)
            .start(),
        process,
        trees,
        changed);
  }

  private McpConnection statelessHttp(URI url, ServerCredentials credentials) throws IOException {
    return new StatelessConnection(
        HttpClientMcpTransport.builder(url)
            .jsonMapper(mapper)
            .clientBuilder(host.http().get())
            .maxResponseSize(McpConnection.MOST_MESSAGE_SIZE)
            .requestCustomizer(
                McpHttpRequestCustomizer.fromSync(
                    (request, headers, context) -> credentials.headers().forEach(headers::set)))
            .authorizationErrorHandler(
                McpHttpAuthorizationErrorHandler.fromSync(
                    (sent, answer, context) ->
                        credentials.recover(sent.headers(), answer.statusCode(), answer.headers())))
            .build(),
        null,
        trees,
        changed);
  }
}
