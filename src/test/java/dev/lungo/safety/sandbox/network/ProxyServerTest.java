package dev.lungo.safety.sandbox.network;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.platform.net.HostPort;
import dev.lungo.provider.http.NetworkSettings;
import dev.lungo.safety.sandbox.network.NetworkPolicy.Destination;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The proxy alone, with a resolver in which every name but {@code *.invalid} is the loopback. */
class ProxyServerTest implements ProxyServer.Client {
  private final List<String> lookedUp = new CopyOnWriteArrayList<>();
  private final List<Destination> checked = new CopyOnWriteArrayList<>();
  private final List<String> notes = new CopyOnWriteArrayList<>();
  private final Map<String, String> environment = new HashMap<>();
  private Predicate<Destination> allowed = destination -> true;
  private LoopbackSite site;
  private String host;
  @TempDir private Path home;

  @BeforeEach
  void startSite() throws IOException {
    site = new LoopbackSite();
    host = "shop.test:" + site.port();
  }

  @AfterEach
  void stopSite() {
    site.close();
  }

  @Override
  public Optional<String> refusal(Destination destination) {
    checked.add(destination);
    return allowed.test(destination) ? Optional.empty() : Optional.of("No, says the rule.");
  }

  @Override
  public void note(String text) {
    notes.add(text);
  }

  @Test
  void refusedNameIsNotEvenLookedUp() throws IOException {
    allowed = destination -> false;

    assertThat(send("CONNECT SHOP.test.:443 HTTP/1.1\r\n\r\n"))
        .startsWith("HTTP/1.1 403")
        .endsWith("No, says the rule.\n");
    assertThat(checked.get(0).address()).hasToString("shop.test:443");
    assertThat(lookedUp).isEmpty();
  }

  @Test
  void nameThatLeadsToAPrivateAddressIsCheckedAgain() throws IOException {
    allowed = destination -> !destination.isPrivate();

    assertThat(send(get("http://" + host + "/"))).startsWith("HTTP/1.1 403");
    assertThat(checked.get(1))
        .isEqualTo(
            new Destination(new HostPort("localhost", site.port()), false, true, "shop.test"));
    assertThat(site.requests).isEmpty();
  }

  @Test
  void nameIsResolvedOnceAndAMirrorsAddressCountsAsARegistry() throws IOException {
    environment.put("PIP_INDEX_URL", "http://" + host + "/simple");
    allowed = Destination::registry;

    assertThat(send("CONNECT " + host + " HTTP/1.1\r\n\r\n" + get("/"))).endsWith("pong");
    assertThat(lookedUp).containsExactly("shop.test");
    assertThat(send("CONNECT shop.test:22 HTTP/1.1\r\n\r\n")).startsWith("HTTP/1.1 403");
  }

  @Test
  void plainRequestKeepsItsBodyAndGetsTheHostThatWasChecked() throws IOException {
    String post = "POST http://" + host + "/a?b HTTP/1.1\r\nHost: other.test\r\n";

    assertThat(send(post + "Content-Length: 5\r\nExpect: 100-continue\r\n\r\nhello"))
        .containsSubsequence("100 Continue", "200 OK", "Connection: close")
        .endsWith("hello");
    assertThat(send(post + "Transfer-Encoding: chunked\r\n\r\n2\r\nhe\r\n3;x\r\nllo\r\n0\r\n\r\n"))
        .endsWith("hello");
    assertThat(site.requests.get(0).getRequestURI()).hasToString("/a?b");
    assertThat(site.requests.get(0).getRequestHeaders().get("Host")).containsExactly(host);
  }

  @Test
  void usersProxyGetsItsLoginAndOnlyTheRequestThatWasChecked() throws IOException {
    try (CompanyProxy company = new CompanyProxy(site)) {
      environment.put("ALL_PROXY", company.url());

      assertThat(send(get("http://a.invalid/") + get("http://b.invalid/"))).endsWith("pong");
      assertThat(send("CONNECT a.invalid:443 HTTP/1.1\r\n\r\n" + get("/"))).endsWith("pong");
      assertThat(company.requests)
          .containsExactly("GET http://a.invalid/", "CONNECT a.invalid:443");
      assertThat(site.requests).hasSize(2);

      environment.put("ALL_PROXY", company.url().replace("hush", "wrong"));
      assertThat(send("CONNECT a.invalid:443 HTTP/1.1\r\n\r\n")).startsWith("HTTP/1.1 502");
      assertThat(notes).singleElement().asString().contains("the user's proxy said", "407");
    }
  }

  @Test
  void unknownNameIsNamedAsTheCause() throws IOException {
    assertThat(send(get("http://a.invalid/"))).startsWith("HTTP/1.1 502");
    assertThat(notes).containsExactly("Could not connect to a.invalid:80: no such host.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "GET /",
        "CONNECT a:99999",
        "CONNECT *.test:1",
        "CONNECT a\033b:1",
        "CONNECT",
        "x"
      })
  void malformedRequestIsRefusedWithoutAQuestion(String line) throws IOException {
    assertThat(send(line + " HTTP/1.1\r\n\r\n")).startsWith("HTTP/1.1 400");
    assertThat(checked).isEmpty();
  }

  private static String get(String target) {
    return "GET " + target + " HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n";
  }

  private String send(String request) throws IOException {
    OkHttpClient http =
        new NetworkSettings(environment, null, Duration.ofSeconds(30), 0, Duration.ZERO)
            .client(false)
            .newBuilder()
            .dns(this::resolve)
            .build();
    Registries registries = new Registries(new ToolSettings(environment, home, List.of()));
    try (ServerSocketChannel server =
            ServerSocketChannel.open().bind(new InetSocketAddress("127.0.0.1", 0));
        Socket client = new Socket("127.0.0.1", server.socket().getLocalPort())) {
      ProxyServer.acceptAll(
          server,
          channel ->
              new ProxyServer(() -> http, registries, Optional.empty(), this, channel).proxy());
      client.setSoTimeout(30_000);
      client.getOutputStream().write(request.getBytes(UTF_8));
      return new String(client.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private List<InetAddress> resolve(String name) throws UnknownHostException {
    lookedUp.add(name);
    if (name.endsWith(".invalid")) {
      throw new UnknownHostException(name);
    }
    return List.of(InetAddress.getByName("127.0.0.1"));
  }
}
