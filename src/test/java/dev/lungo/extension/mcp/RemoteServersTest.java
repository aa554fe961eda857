package dev.lungo.extension.mcp;

import static dev.lungo.extension.mcp.FakeServer.offering;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.agent.Agent;
import dev.lungo.conversation.AgentEvent;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RemoteServersTest extends McpFixture {
  private final ObjectNode script = offering("echo");
  private FakeRemote remote;

  @BeforeEach
  void startServer() throws IOException {
    remote = new FakeRemote(script);
    servers.putObject("far").put("type", "http").put("url", remote.url());
  }

  @AfterEach
  void stopServer() {
    remote.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "modern"})
  void everyRequestCarriesTheHeaders(String era) throws Exception {
    script.put(era, true);
    project.environment.put("FAR", "abc");
    servers.withObjectProperty("far").putObject("headers").put("X-Key", "${FAR}");
    try (Agent agent = agent()) {
      assertThat(use(agent, "mcp__far__echo")).isEqualTo("echo got {}");
    }
    assertThat(remote.keysSeen).containsOnly("abc null");
  }

  @Test
  void forgottenSessionIsOpenedAgain() throws Exception {
    try (Agent agent = agent()) {
      use(agent, "mcp__far__echo");
      remote.session = "second";
      assertThat(use(agent, "mcp__far__echo")).isEqualTo("echo got {}");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {400, 404})
  void missingSlashAndMissingStreamAreTolerated(int status) throws Exception {
    remote.statusOfGet = status;
    servers.putObject("far").put("url", remote.origin() + "/mcp");
    try (Agent agent = agent()) {
      for (int time = 0; time < 3; time++) {
        assertThat(use(agent, "mcp__far__echo", "n", time)).startsWith("echo got");
      }
    }
    assertThat(remote.sessionsOpened).hasValue(1);
  }

  @Test
  void serverThatGoesAwayFailsTheCallOnly() throws Exception {
    try (Agent agent = agent()) {
      use(agent, "mcp__far__echo");
      remote.close();
      assertThat(use(agent, "mcp__far__echo")).startsWith("Error: MCP server far: ");
    }
  }

  @Test
  void loginIsKeptPrivatelyRenewedAndForgotten() throws Exception {
    remote.guarded = true;
    try (Agent agent = withBrowser()) {
      assertThat(offered(agent)).isEmpty();
      assertThat(notices()).singleElement().asString().contains("lungo mcp login far");
      assertThat(mcp(agent, "login far")).contains("1 tool");
      assertThat(use(agent, "mcp__far__echo")).isEqualTo("echo got {}");
    }
    try (Stream<Path> files = Files.list(project.home.resolve(".local/share/lungo/mcp"))) {
      Path file = files.filter(path -> path.toString().endsWith(".json")).findFirst().orElseThrow();
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .isEqualTo("rw-------");
    }

    remote.expired = true;
    try (Agent first = agent();
        Agent second = agent()) {
      assertThat(use(first, "mcp__far__echo")).isEqualTo("echo got {}");
      assertThat(use(second, "mcp__far__echo")).isEqualTo("echo got {}");
      assertThat(remote.issued).as("renewed once for both").hasValue(2);
      assertThat(mcp(first, "logout far")).contains("lungo mcp login far");
    }
  }

  @Test
  void clientWithASecretLogsInAndRenewsWithNoUser() throws Exception {
    remote.guarded = true;
    servers
        .withObjectProperty("far")
        .set(
            "oauth",
            json("{'grant':'client_credentials','clientId':'client-1','clientSecret':'hush'}"));
    try (Agent agent = agent()) {
      assertThat(mcp(agent, "login far")).contains("1 tool");
      remote.expired = true;
      assertThat(use(agent, "mcp__far__echo")).isEqualTo("echo got {}");
    }
    assertThat(remote.issued).hasValue(2);
  }

  @Test
  void tokenDoesNotFollowTheNameToAnotherAddress() throws Exception {
    remote.guarded = true;
    try (Agent agent = withBrowser();
        FakeRemote other = new FakeRemote(script)) {
      assertThat(mcp(agent, "login far")).contains("1 tool");
      servers.putObject("far").put("url", other.url());
      try (Agent next = agent()) {
        use(next, "mcp__far__echo");
      }
      assertThat(other.keysSeen).containsOnly("null null");
    }
  }

  @Test
  void loginRefusesMetadataThatPointsElsewhere() throws Exception {
    remote.guarded = true;
    try (Agent agent = withBrowser()) {
      remote.claimedResource = remote.origin() + "/another";
      assertThat(mcp(agent, "login far")).contains("a token for another server");
      remote.claimedResource = remote.url();
      remote.authority = project.root.toUri().toString();
      assertThat(mcp(agent, "login far")).contains("OAuth needs https");
    }
    assertThat(remote.issued).hasValue(0);
  }

  /** An agent whose user visits each address that a notice shows, and consents. */
  private Agent withBrowser() throws IOException {
    Agent agent = agent();
    HttpClient browser =
        HttpClient.newBuilder().followRedirects(HttpClient.Redirect.ALWAYS).build();
    agent.subscribe(
        event -> {
          if (event instanceof AgentEvent.Notice notice && notice.text().contains("/ask?")) {
            URI address = URI.create(notice.text().substring(notice.text().indexOf("http")));
            browser.sendAsync(
                HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.discarding());
          }
        });
    return agent;
  }
}
