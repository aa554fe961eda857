package dev.lungo.builtin.web;

import static dev.lungo.testing.ScriptedModel.call;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.lungo.testing.Lungo;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WebIT {
  private final List<String> served = new CopyOnWriteArrayList<>();
  private Project project;
  private HttpServer site;
  private String url;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    site = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    site.createContext(
        "/",
        exchange -> {
          served.add(exchange.getRequestURI().toString());
          exchange.getResponseHeaders().set("Content-Type", "text/html");
          exchange.sendResponseHeaders(200, 0);
          for (int line = 1; line <= 1500; line++) {
            exchange.getResponseBody().write(("<p>Paragraph " + line + ".").getBytes(UTF_8));
          }
          exchange.close();
        });
    site.start();
    url = "http://127.0.0.1:" + site.getAddress().getPort() + "/guide";
  }

  @AfterEach
  void stop() {
    site.stop(0);
  }

  @Test
  void aLongPageIsFetchedOnceAndReadInPages() throws Exception {
    try (ScriptedServer server =
        new ScriptedServer(call("load_tools", "query", "web"), call("web_fetch", "url", url))) {
      server.then(
          request -> {
            Matcher more =
                Pattern.compile("path=(\\S+) offset=(\\d+)")
                    .matcher(server.contents("tool").get(1));
            assertThat(more.find()).isTrue();
            return call("read_file", "path", more.group(1), "offset", more.group(2)).reply(request);
          });
      Lungo.run(Lungo.task(project, server, "--allow", "WebFetch(domain:127.0.0.1)"));

      assertThat(server.requests().get(0).path("tools").findValuesAsText("name"))
          .doesNotContain("web_fetch");
      List<String> results = server.contents("tool");
      assertThat(results.get(1)).startsWith("Paragraph 1.\n");
      assertThat(
              (results.get(1) + results.get(2)).lines().filter(line -> line.contains("Paragraph")))
          .hasSize(1500);
      assertThat(served).containsExactly("/guide");
    }
  }

  @Test
  void aBroadRuleDoesNotAllowAPrivateAddress() throws Exception {
    try (ScriptedServer server = new ScriptedServer(call("web_fetch", "url", url))) {
      assertThat(Lungo.run(Lungo.task(project, server, "--allow", "WebFetch")).err())
          .contains("domain:127.0.0.1");
      assertThat(served).isEmpty();
    }
  }

  @Test
  void aValueFromDotEnvIsNotSent() throws Exception {
    project.write(".env", "TOKEN=f00dfeedc0ffee42\n");
    try (ScriptedServer server =
        new ScriptedServer(call("web_fetch", "url", url + "?t=f00dfeedc0ffee42"))) {
      Lungo.run(Lungo.task(project, server, "--allow", "WebFetch(domain:127.0.0.1)"));
      assertThat(server.contents("tool").get(0)).contains("holds a secret");
      assertThat(served).isEmpty();
    }
  }
}
