package dev.lungo.provider.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.openai.core.RequestOptions;
import com.openai.core.http.HttpMethod;
import com.openai.core.http.HttpRequest;
import com.openai.core.http.HttpResponse;
import com.openai.errors.OpenAIIoException;
import dev.lungo.conversation.Cancellation;
import dev.lungo.platform.json.Json;
import dev.lungo.provider.endpoint.BaseUrl;
import dev.lungo.provider.endpoint.ProviderPreset;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import okhttp3.OkHttpClient;

/**
 * Loads the classes of the HTTP stack by running one request against an in-memory socket. A spare
 * core does this while the program parses its flags. Nothing is sent over the network.
 */
public final class HttpPreloader {
  private static final String RESPONSE =
      """
      HTTP/1.1 200 OK
      Connection: close
      Transfer-Encoding: chunked

      c
      data:{"a":1}
      0

      """
          .replace("\n", "\r\n");

  private HttpPreloader() {}

  /** Loads the classes in the order in which the first request needs them. */
  public static void run() {
    BaseUrl url = BaseUrl.parse("http://127.0.0.1/v1", "");
    ProviderPreset.at(url);
    Duration timeout = Duration.ofSeconds(1);
    OkHttpClient client = new NetworkSettings(Map.of(), null, timeout, 0, timeout).client(false);
    HttpRequest request =
        HttpRequest.builder()
            .method(HttpMethod.POST)
            .body(new HttpConnection.JsonBody(List.of(), () -> {}))
            .baseUrl(url.resolve("a"))
            .putHeader("A", "b")
            .build();
    try (Socket unused = new NoDelaySockets().createSocket();
        HttpResponse response =
            new OkHttpTransport(
                    client.newBuilder().socketFactory(new InMemory()).build(), new Cancellation())
                .execute(request, RequestOptions.none());
        JsonParser in = Json.FACTORY.createParser(new ServerSentEvents(response.body()))) {
      in.nextToken();
      Json.read(in);
    } catch (IOException | OpenAIIoException harmless) {
      // The first real request loads the remaining classes.
    }
  }

  private static final class InMemory extends NoDelaySockets {
    @Override
    public Socket createSocket() {
      return new Socket(Proxy.NO_PROXY) {
        @Override
        public void connect(SocketAddress address, int timeout) {}

        @Override
        public InputStream getInputStream() {
          return new ByteArrayInputStream(RESPONSE.getBytes(UTF_8));
        }

        @Override
        public OutputStream getOutputStream() {
          return OutputStream.nullOutputStream();
        }
      };
    }
  }
}
