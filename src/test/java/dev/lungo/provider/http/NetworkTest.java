package dev.lungo.provider.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.lungo.cli.warmup.SelfSignedCertificate;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.provider.AtAnEndpoint;
import dev.lungo.provider.FakeEndpoint;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NetworkTest extends AtAnEndpoint {
  private static SelfSignedCertificate authority;

  @BeforeAll
  static void sign(@TempDir Path folder) throws Exception {
    authority = SelfSignedCertificate.in(folder, "model.invalid");
  }

  private static FakeEndpoint secureServer() throws IOException {
    HttpsServer server = HttpsServer.create();
    server.setHttpsConfigurator(new HttpsConfigurator(authority.context()));
    return new FakeEndpoint(server);
  }

  @Test
  void aCompanysCertificateIsTrustedOnlyWithItsFile() throws IOException {
    try (FakeEndpoint secure = secureServer()) {
      String url = secure.url().replace("http:", "https:");

      assertThat(failure("baseUrl", url)).contains("is not trusted", "caFile");
      assertThat(secure.posts).isEmpty();
      assertThat(retries()).isEmpty();
      assertThat(failure("baseUrl", url, "caFile", "a.txt")).contains("Cannot use the CA file");
      assertThat(run("baseUrl", url, "caFile", authority.pem().toString())).isEqualTo(done());
      project.environment.put("NODE_EXTRA_CA_CERTS", authority.pem().toString());
      assertThat(run("baseUrl", url)).isEqualTo(done());
    }
  }

  @Test
  void httpsGoesThroughTheProxyWithItsLogin() throws IOException {
    List<String> heard = new CopyOnWriteArrayList<>();
    try (FakeEndpoint secure = secureServer();
        ServerSocket proxy = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      BackgroundThreads.call("proxy", () -> tunnel(proxy, secure.port(), heard));
      String[] settings = {
        "baseUrl", "https://model.invalid/v1", "caFile", authority.pem().toString()
      };

      project.environment.put(
          "HTTPS_PROXY", "http://me:wrong-word@127.0.0.1:" + proxy.getLocalPort());
      assertThat(failure(settings))
          .contains("proxy refused the login")
          .doesNotContain("wrong-word");
      project.environment.put("HTTPS_PROXY", "http://me:p%40ss@127.0.0.1:" + proxy.getLocalPort());
      assertThat(run(settings)).isEqualTo(done());

      assertThat(heard)
          .contains("CONNECT model.invalid:443 HTTP/1.1")
          .noneMatch(line -> line.contains(KEY));
      assertThat(secure.last().headers().getFirst("Proxy-Authorization")).isNull();
    }
  }

  /** Refuses wrong logins, then joins one client to the given port whatever it asks for. */
  private static long tunnel(ServerSocket proxy, int port, List<String> heard) throws IOException {
    while (true) {
      try (Socket client = proxy.accept()) {
        new BufferedReader(new InputStreamReader(client.getInputStream(), ISO_8859_1))
            .lines()
            .takeWhile(line -> !line.isEmpty())
            .forEach(heard::add);
        boolean known = heard.contains("Proxy-Authorization: Basic bWU6cEBzcw==");
        client
            .getOutputStream()
            .write(
                ("HTTP/1.1 "
                        + (known ? "200 OK" : "407 Who\r\nConnection: close\r\nContent-Length: 0")
                        + "\r\n\r\n")
                    .getBytes(ISO_8859_1));
        if (known) {
          try (Socket server = new Socket("127.0.0.1", port)) {
            BackgroundThreads.call(
                "back", () -> server.getInputStream().transferTo(client.getOutputStream()));
            return client.getInputStream().transferTo(server.getOutputStream());
          }
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      https://a.invalid       |                         | secure:1
      http://a.invalid        |                         | all:2
      https://localhost:9     |                         | direct
      https://127.0.0.2       |                         | direct
      https://[::1]           |                         | direct
      https://127.0.0.1.invalid |                       | secure:1
      https://a.invalid       | *                       | direct
      https://a.corp.invalid  | x, .CORP.invalid        | direct
      https://corp.invalid    | *.corp.invalid          | direct
      https://acorp.invalid   | corp.invalid            | secure:1
      https://a.invalid:8443  | a.invalid:8443          | direct
      https://a.invalid       | a.invalid:8443          | secure:1
      https://192.0.2.200     | fd00::/8,192.0.2.128/25 | direct
      https://192.0.2.100     | 192.0.2.128/25          | secure:1
      """)
  void theVariablesChooseTheProxy(String url, String exempt, String expected) {
    ProxySettings proxies =
        new ProxySettings(
            Map.of(
                "https_proxy",
                "secure:1",
                "ALL_PROXY",
                "socks5://all:2",
                "NO_PROXY",
                Objects.toString(exempt, "")));

    Proxy proxy = proxies.select(URI.create(url)).get(0);

    assertThat(
            proxy.address() instanceof InetSocketAddress address
                ? address.getHostString() + ":" + address.getPort()
                : "direct")
        .isEqualTo(expected);
  }
}
