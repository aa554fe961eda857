package dev.lungo.provider.http;

import com.openai.core.RequestOptions;
import com.openai.core.http.Headers;
import com.openai.core.http.HttpClient;
import com.openai.core.http.HttpRequest;
import com.openai.core.http.HttpRequestBody;
import com.openai.core.http.HttpResponse;
import com.openai.errors.OpenAIIoException;
import dev.lungo.conversation.Cancellation;
import dev.lungo.platform.process.BackgroundThreads;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import okhttp3.Call;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.BufferedSink;
import okio.BufferedSource;
import org.jspecify.annotations.Nullable;

/**
 * Implements openai-java's {@link HttpClient} on an OkHttp client that lungo has configured. The
 * SDK's own implementation always follows redirects, and its builder takes neither a socket factory
 * nor a DNS resolver.
 *
 * <p>Timeouts are those of the OkHttp client. The cancellation aborts a call at any point until its
 * response is closed, and so wakes a thread that is blocked on reading.
 */
record OkHttpTransport(OkHttpClient client, Cancellation cancellation) implements HttpClient {

  @Override
  public HttpResponse execute(HttpRequest request, RequestOptions options) {
    HttpRequestBody body = request.body();
    Request.Builder converted =
        new Request.Builder()
            .url(request.url())
            .method(request.method().name(), body == null ? null : new OkHttpBody(body));
    for (String name : request.headers().names()) {
      for (String value : request.headers().values(name)) {
        converted.addHeader(name, value);
      }
    }
    Call call = client.newCall(converted.build());
    Cancellation.Registration abort = cancellation.onCancel(call::cancel);
    try {
      return new OkHttpResponse(call.execute(), abort);
    } catch (IOException failure) {
      abort.close();
      throw new OpenAIIoException("Request failed", failure);
    }
  }

  @Override
  public CompletableFuture<HttpResponse> executeAsync(HttpRequest request, RequestOptions options) {
    return BackgroundThreads.call("http", () -> execute(request, options));
  }

  /** Does nothing, because the connection pool belongs to the caller's client. */
  @Override
  public void close() {}

  private static final class OkHttpBody extends RequestBody {
    private final HttpRequestBody body;

    OkHttpBody(HttpRequestBody body) {
      this.body = body;
    }

    @Override
    public @Nullable MediaType contentType() {
      String type = body.contentType();
      return type == null ? null : MediaType.get(type);
    }

    @Override
    public long contentLength() {
      return body.contentLength();
    }

    @Override
    public boolean isOneShot() {
      return !body.repeatable();
    }

    @Override
    public void writeTo(BufferedSink sink) throws IOException {
      try {
        body.writeTo(sink.outputStream());
      } catch (OpenAIIoException failure) {
        // OkHttp replaces a dead pooled connection only if it sees the original exception.
        throw failure.getCause() instanceof IOException cause ? cause : new IOException(failure);
      }
    }
  }

  private record OkHttpResponse(Response response, Cancellation.Registration abort)
      implements HttpResponse {
    @Override
    public int statusCode() {
      return response.code();
    }

    @Override
    public Headers headers() {
      Headers.Builder headers = Headers.builder();
      response.headers().toMultimap().forEach(headers::put);
      return headers.build();
    }

    @Override
    public InputStream body() {
      BufferedSource source = Objects.requireNonNull(response.body()).source();
      // The socket has the same timeout. This one would wake a watchdog thread for each read.
      source.timeout().clearTimeout();
      return source.inputStream();
    }

    @Override
    public void close() {
      response.close();
      abort.close();
    }
  }
}
