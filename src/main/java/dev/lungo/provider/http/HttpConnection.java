package dev.lungo.provider.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.openai.core.RequestOptions;
import com.openai.core.http.HttpMethod;
import com.openai.core.http.HttpRequest;
import com.openai.core.http.HttpRequestBody;
import com.openai.core.http.HttpResponse;
import com.openai.errors.OpenAIIoException;
import dev.lungo.config.LungoVersion;
import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Outcome;
import dev.lungo.provider.endpoint.Endpoint;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/**
 * The connection to one endpoint, through openai-java's HTTP layer. The SDK's typed client is not
 * used: it takes most of a second to send its first request, and it throws on the streams of other
 * providers.
 */
public final class HttpConnection implements AutoCloseable {

  private static final Duration GET_TIMEOUT = Duration.ofSeconds(10);
  private static final int MAX_ERROR_BYTES = 64 << 10;

  private final Endpoint endpoint;
  private final NetworkSettings network;
  private final Cancellation closed = new Cancellation();
  private volatile @Nullable OkHttpClient shared;

  /** Reads the body of a successful response. */
  public interface BodyReader<T> {
    T read(InputStream body) throws IOException, RequestFailure;
  }

  public HttpConnection(Endpoint endpoint, NetworkSettings network) {
    this.endpoint = endpoint;
    this.network = network;
  }

  /**
   * A request with a body.
   *
   * @param headers those that the wire format needs
   * @param json the body, in pieces
   * @param silence how long the server may send nothing
   * @param sent is called once the body has been written
   */
  public record Post(
      String path,
      Map<String, String> headers,
      List<byte[]> json,
      Duration silence,
      Runnable sent) {}

  public <T> T post(Post post, Cancellation cancellation, BodyReader<T> reader)
      throws RequestFailure, InterruptedException {
    HttpRequest request =
        request(HttpMethod.POST, post.path(), post.headers())
            .body(new JsonBody(post.json(), post.sent()))
            .build();
    return send(request, client().newBuilder().readTimeout(post.silence()), cancellation, reader);
  }

  /** Sends a GET request for a small resource, with a total timeout of a few seconds. */
  public <T> T get(String path, Cancellation cancellation, BodyReader<T> reader)
      throws RequestFailure, InterruptedException {
    HttpRequest request = request(HttpMethod.GET, path, Map.of()).build();
    return send(request, client().newBuilder().callTimeout(GET_TIMEOUT), cancellation, reader);
  }

  /** The size of a body that is given in pieces. */
  public static long length(List<byte[]> pieces) {
    long length = 0;
    for (byte[] piece : pieces) {
      length += piece.length;
    }
    return length;
  }

  /** A cancellation for work that belongs to no turn. {@link #close} cancels it. */
  public Cancellation lifetime() {
    return closed;
  }

  /** The client is created on first use, because setting up TLS is slow. */
  public synchronized OkHttpClient client() {
    OkHttpClient client = shared;
    if (client == null) {
      client = network.client(endpoint.url().isHttps());
      shared = client;
    }
    return client;
  }

  private HttpRequest.Builder request(HttpMethod method, String path, Map<String, String> headers) {
    HttpRequest.Builder request =
        HttpRequest.builder()
            .method(method)
            .baseUrl(endpoint.url().resolve(path))
            .putHeader("User-Agent", "lungo/" + LungoVersion.CURRENT);
    if (!endpoint.key().value().isEmpty()) {
      endpoint.preset().credentials(endpoint.key().value()).forEach(request::putHeader);
    }
    headers.forEach(request::replaceHeaders);
    endpoint.headers().forEach(request::replaceHeaders);
    return request;
  }

  private <T> T send(
      HttpRequest request,
      OkHttpClient.Builder client,
      Cancellation cancellation,
      BodyReader<T> reader)
      throws RequestFailure, InterruptedException {
    cancellation.check();
    if (!endpoint.url().isLoopback()) {
      client.dns(new CancellableDns(cancellation));
    }
    try (HttpResponse response =
        new OkHttpTransport(client.build(), cancellation).execute(request, RequestOptions.none())) {
      if (response.statusCode() / 100 != 2) {
        String body = errorText(response.body());
        throw new ServerError(endpoint, response.statusCode(), response.headers().asMap(), body)
            .toFailure();
      }
      return reader.read(response.body());
    } catch (IOException | OpenAIIoException failure) {
      cancellation.check();
      throw RequestFailure.of(failure, endpoint, network);
    }
  }

  /** The start of an error's body, or as much of it as arrives within the timeout. */
  private String errorText(InputStream body) throws IOException {
    long deadline = System.nanoTime() + network.silence().toNanos();
    byte[] text = new byte[MAX_ERROR_BYTES];
    int length = 0;
    int count = 0;
    while (count >= 0 && length < text.length && System.nanoTime() - deadline < 0) {
      count = body.read(text, length, text.length - length);
      length += Math.max(count, 0);
    }
    return new String(text, 0, length, UTF_8);
  }

  @Override
  public void close() {
    closed.cancel(new Outcome.Interrupted());
    OkHttpClient client = shared;
    if (client != null) {
      client.connectionPool().evictAll();
    }
  }

  record JsonBody(List<byte[]> pieces, Runnable sent) implements HttpRequestBody {
    @Override
    public void writeTo(OutputStream out) {
      try {
        for (byte[] piece : pieces) {
          out.write(piece);
        }
        out.flush();
      } catch (IOException failure) {
        throw new OpenAIIoException("Cannot write the request", failure);
      }
      sent.run();
    }

    @Override
    public String contentType() {
      return "application/json";
    }

    @Override
    public long contentLength() {
      return length(pieces);
    }

    @Override
    public boolean repeatable() {
      return true;
    }

    @Override
    public void close() {}
  }
}
