package dev.lungo.builtin.web;

import static dev.lungo.testing.ScriptedModel.call;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.lungo.agent.Agent;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.ToolException;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.net.PrivateAddresses;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.tool.FetchedContent;
import dev.lungo.tool.Tool;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Names come from a table, and every connection goes to one server on loopback. */
class WebFetchTest {
  private final List<String> served = new CopyOnWriteArrayList<>();
  private final List<String> lookedUp = new CopyOnWriteArrayList<>();
  private final List<Effect.External> checked = new ArrayList<>();
  private final Map<String, String> names =
      new HashMap<>(Map.of("a.test", "203.0.113.1", "b.test", "203.0.113.2"));
  private Project project;
  private FetchedContent viewer;

  private HttpServer server;
  private Proxy route;
  private boolean allowed = true;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    viewer = new FetchedContent(new Workspace(project.root, List.of()));

    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.start();
    route = new Proxy(Proxy.Type.HTTP, server.getAddress());
    serve("/text", 200, "text/plain", "plain words".getBytes(UTF_8));
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void aPageBecomesReadableText() {
    String html =
        """
        <meta charset=iso-8859-1><title>Café</title><script>track()</script><nav>Menu</nav>
        <main><h2>Use <a href=#use>it</a></h2><p>Call   <code>f()</code>, see <a href=more>more</a>.
        <ul><li><p>one</p><ul><li>two</ul></ul><pre>if x:
            y</pre><table><tr><th>k<th>v<tr><td>a<td>1</table></main>
        """;
    serve("/docs/page", 200, "text/html", html.getBytes(ISO_8859_1));
    assertThat(fetch("http://a.test/docs/page"))
        .isEqualTo(
            """
            Café

            ## Use it
            Call `f()`, see [more](http://a.test/docs/more).
            - one
              - two
            ```
            if x:
                y
            ```
            | k | v
            | a | 1""");
    assertThat(checked).isEmpty();
  }

  @Test
  void onlyARedirectToAnotherHostIsCheckedAgain() {
    redirect("/one", "/two");
    redirect("/two", "http://b.test/text");
    assertThat(fetch("http://a.test/one"))
        .contains("Redirected to http://b.test/text", "plain words");
    assertThat(checked).extracting(Effect.External::target).containsExactly("domain:b.test");

    allowed = false;
    lookedUp.clear();
    assertThat(fetch("http://a.test/one")).contains("refused");
    assertThat(lookedUp).doesNotContain("b.test");
  }

  @Test
  void aNameThatLeadsToAPrivateAddressNeedsPermissionForThatAddress() {
    names.put("a.test", "10.1.2.3");
    allowed = false;
    assertThat(fetch("http://a.test/text")).contains("refused");
    assertThat(checked.get(0).target()).isEqualTo("domain:10.1.2.3");
    assertThat(checked.get(0).warning()).contains("a.test", "private");
    assertThat(served).isEmpty();
  }

  @Test
  void theCheckedAddressIsTheOneUsed() {
    route = Proxy.NO_PROXY;
    names.put("a.test", "127.0.0.1");
    redirect("/one", "/text");
    assertThat(fetch("http://a.test:" + server.getAddress().getPort() + "/one"))
        .contains("plain words");
    assertThat(lookedUp).containsExactly("a.test");
  }

  @Test
  void aProxyMayKnowNamesThatThisMachineDoesNot() {
    assertThat(fetch("http://unknown.test/text")).isEqualTo("plain words");
    route = Proxy.NO_PROXY;
    assertThat(fetch("http://unknown.test/text")).contains("no such host");
  }

  @Test
  void aSecretNeverLeavesInAUrl() {
    for (String url :
        List.of("http://a.test/?k=hunter2", "http://a.test/%68unter2", "http://hunter2.a.test/")) {
      assertThat(fetch(url)).contains("holds a secret");
    }
    assertThat(lookedUp).isEmpty();
  }

  @Test
  void failuresAreShortAndClear() {
    serve("/gone", 404, "text/html", ("<p>" + "Not here. ".repeat(500)).getBytes(UTF_8));
    serve("/huge", 200, "text/plain", new byte[11 << 20]);

    redirect("/loop", "/loop");
    redirect("/file", "file:///notes.txt");
    assertThat(fetch("http://a.test/gone")).startsWith("HTTP 404.\nNot here.").hasSizeLessThan(600);
    assertThat(fetch("http://a.test/huge")).contains("limit of 10 MB");

    assertThat(fetch("http://a.test/loop")).contains("10 redirects");
    assertThat(fetch("http://a.test/file")).contains("not to a web page");
    assertThat(fetch("file:///notes.txt")).contains("http or https");
  }

  @ParameterizedTest
  @CsvSource({
    "203.0.113.9,true", "172.32.0.1,true", "100.128.0.1,true", "2001:db8::1,true",
        "64:ff9b::cb00:7101,true",
    "127.0.0.2,false", "0.0.0.0,false", "10.0.0.1,false", "172.16.0.1,false", "192.168.1.1,false",
    "169.254.1.1,false", "100.100.1.1,false", "255.255.255.255,false", "::,false", "::1,false",
    "fe80::1,false", "fd00::1,false", "::ffff:10.0.0.1,false", "64:ff9b::a00:1,false",
        "2002:a00:1::,false"
  })
  void tellsPublicAddressesFromPrivateOnes(String address, boolean open) throws Exception {
    assertThat(PrivateAddresses.isPublic(PrivateAddresses.literal(address).orElseThrow()))
        .isEqualTo(open);
  }

  private String fetch(String url) {
    OkHttpClient client =
        new OkHttpClient.Builder()
            .dns(this::lookUp)
            .proxySelector(ProxySelector.of((InetSocketAddress) route.address()))
            .build();
    WebFetch.PermissionCheck permission =
        (invocation, effect) -> {
          checked.add((Effect.External) effect);
          if (!allowed) {
            throw new ToolException("refused");
          }
        };

    Tool tool =
        WebTools.tool(
            () -> new WebFetch(client, viewer, text -> text.replace("hunter2", "*"), permission));
    ScriptedModel model = new ScriptedModel(call("web_fetch", "url", url));
    try (Agent agent = project.agent(model).mode(Mode.BYPASS).tool(tool).build()) {
      agent.run("Fetch it.");
    }
    return model.lastToolResult();
  }

  private List<InetAddress> lookUp(String host) throws UnknownHostException {
    lookedUp.add(host);
    String address = host.equals("127.0.0.1") ? host : names.get(host);
    if (address == null) {
      throw new UnknownHostException(host);
    }
    return List.of(InetAddress.getByName(address));
  }

  private void redirect(String path, String location) {
    server.createContext(
        path,
        exchange -> {
          exchange.getResponseHeaders().set("Location", location);
          exchange.sendResponseHeaders(302, -1);
          exchange.close();
        });
  }

  private void serve(String path, int status, String type, byte[] body) {
    server.createContext(
        path,
        exchange -> {
          served.add(path);
          exchange.getResponseHeaders().set("Content-Type", type);
          exchange.sendResponseHeaders(status, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
  }
}
