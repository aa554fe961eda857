package dev.lungo.extension.mcp;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.ProxySelector;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.PushPromiseHandler;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;

/**
 * An HTTP client for the SDK's streamable transport, which asks for the server's notifications with
 * a GET. A server that has none should answer 405, but many answer 404 or 400. The SDK takes those
 * for the end of the session and drops the requests in progress, so here they become an I/O error,
 * which costs only the notifications. A session that really ended is noticed by the next POST.
 */
final class OptionalStreamClient extends HttpClient {
  private final HttpClient client;

  private OptionalStreamClient(HttpClient client) {
    this.client = client;
  }

  /** The SDK takes a builder, not a client. This one builds with {@code builder}, then wraps. */
  static Builder wrapping(Builder builder) {
    return (Builder)
        Proxy.newProxyInstance(
            OptionalStreamClient.class.getClassLoader(),
            new Class<?>[] {Builder.class},
            (proxy, method, arguments) ->
                method.invoke(builder, arguments) instanceof HttpClient built
                    ? new OptionalStreamClient(built)
                    : proxy);
  }

  private static <T> BodyHandler<T> checked(HttpRequest request, BodyHandler<T> handler) {
    return response -> {
      int status = response.statusCode();
      if (request.method().equals("GET") && (status == 400 || status == 404)) {
        throw new UncheckedIOException(new IOException("It sends no notifications."));
      }
      return handler.apply(response);
    };
  }

  @Override
  public <T> HttpResponse<T> send(HttpRequest request, BodyHandler<T> handler)
      throws IOException, InterruptedException {
    return client.send(request, checked(request, handler));
  }

  @Override
  public <T> CompletableFuture<HttpResponse<T>> sendAsync(
      HttpRequest request, BodyHandler<T> handler) {
    return client.sendAsync(request, checked(request, handler));
  }

  @Override
  public <T> CompletableFuture<HttpResponse<T>> sendAsync(
      HttpRequest request, BodyHandler<T> handler, PushPromiseHandler<T> pushes) {
    return client.sendAsync(request, checked(request, handler), pushes);
  }

  @Override
  public Optional<CookieHandler> cookieHandler() {
    return client.cookieHandler();
  }

  @Override
  public Optional<Duration> connectTimeout() {
    return client.connectTimeout();
  }

  @Override
  public Redirect followRedirects() {
    return client.followRedirects();
  }

  @Override
  public Optional<ProxySelector> proxy() {
    return client.proxy();
  }

  @Override
  public SSLContext sslContext() {
    return client.sslContext();
  }

  @Override
  public SSLParameters sslParameters() {
    return client.sslParameters();
  }

  @Override
  public Optional<Authenticator> authenticator() {
    return client.authenticator();
  }

  @Override
  public Version version() {
    return client.version();
  }

  @Override
  public Optional<Executor> executor() {
    return client.executor();
  }
}
