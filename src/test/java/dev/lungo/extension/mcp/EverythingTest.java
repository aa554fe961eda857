package dev.lungo.extension.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.testing.Machine;
import dev.lungo.testing.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Against the protocol's reference server. */
@Tag("peers")
class EverythingTest extends McpFixture {
  /** The server would listen on every interface, and not say on which port. */
  private static final String ON_LOOPBACK =
      """
      const server = require('net').Server.prototype, listen = server.listen;
      server.listen = function () {
        return listen.call(this, 0, '127.0.0.1', () => console.log('port ' + this.address().port));
      };
      """;

  private Process remote;

  @AfterEach
  void stopServer() {
    if (remote != null) {
      remote.destroyForcibly();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"stdio", "streamableHttp", "sse"})
  void toolsResourcesAndPromptsWork(String transport) throws Exception {
    serve(transport);
    try (Agent agent = agent()) {
      assertThat(offered(agent)).contains("mcp__all__get-sum");
      assertThat(use(agent, "mcp__all__get-sum", "a", 2, "b", 40)).contains("42");
      assertThat(use(agent, "mcp__all__echo", "message", "héllo 中")).isEqualTo("Echo: héllo 中");

      use(agent, "mcp__all__get-sum", "a", "two");
      assertThat(lastOutput().status()).isEqualTo(ToolOutput.Status.FAILED);
      use(agent, "mcp__all__get-tiny-image");
      assertThat(lastOutput().images()).hasSize(1);
      use(agent, "mcp__all__trigger-long-running-operation", "duration", 0.4, "steps", 2);
      assertThat(project.events(AgentEvent.ToolProgress.class))
          .extracting(AgentEvent.ToolProgress::text)
          .contains("1 of 2\n");
      assertThat(use(agent, "mcp__all__get-roots-list")).contains(project.root.toString());

      assertThat(use(agent, "mcp__all__read_resource"))
          .contains("demo://resource/dynamic/text/{resourceId}");
      assertThat(use(agent, "mcp__all__read_resource", "uri", "demo://resource/dynamic/text/7"))
          .contains("Resource 7");
      assertThat(Project.slash(agent, "mcp__all__args-prompt", "Oslo"))
          .isInstanceOfSatisfying(
              SlashCommand.Prompt.class, prompt -> assertThat(prompt.text()).contains("Oslo"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"streamableHttp", "sse"})
  void serverThatDiesDuringACallFailsIt(String transport) throws Exception {
    serve(transport);
    try (Agent agent = agent()) {
      agent.subscribe(
          event -> {
            if (event instanceof AgentEvent.ToolProgress) {
              remote.destroyForcibly();
            }
          });
      var result =
          BackgroundThreads.call(
              "turn",
              () ->
                  use(
                      agent,
                      "mcp__all__trigger-long-running-operation",
                      "duration",
                      600,
                      "steps",
                      3000));
      assertThat(result.get(40, TimeUnit.SECONDS)).startsWith("Error: MCP server all: ");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"stdio", "streamableHttp", "sse"})
  void aFormWithEveryKindOfFieldIsFilledIn(String transport) throws Exception {
    serve(transport);
    Iterator<String> answers =
        List.of(
                "Answer",
                "Ada",
                "Yes",
                "Leave it out",
                "ada",
                "ada@example.com",
                "https://example.com",
                "1815-12-10",
                "101",
                "Enter a value",
                "2",
                "Use 3.14",
                "Ross",
                "Piano;Bass",
                "Wonder Woman",
                "Trout",
                "Dogs",
                "Send")
            .iterator();
    try (Agent agent =
        attended()
            .set("unattended", "true")
            .set("mcp.wait", "90s")
            .asker(question -> List.of(answers.next().split(";")))
            .build()) {
      String result = use(agent, "mcp__all__trigger-elicitation-request");
      assertThat(Json.parse(result.substring(result.indexOf('{'), result.indexOf("\n}") + 2)))
          .isEqualTo(
              json(
                  """
              {'action': 'accept', 'content': {'name': 'Ada', 'check': true, 'email': 'ada@example.com',
               'homepage': 'https://example.com', 'birthdate': '1815-12-10', 'integer': 2, 'number': 3.14,
               'untitledSingleSelectEnum': 'Ross', 'untitledMultipleSelectEnum': ['Piano', 'Bass'],
               'titledSingleSelectEnum': 'hero-3', 'titledMultipleSelectEnum': ['fish-3'],
               'legacyTitledEnum': 'pet-2'}}
              """));
    }
  }

  private void serve(String transport) throws Exception {
    String script =
        Machine.peer("mcp")
            .resolve("node_modules/@modelcontextprotocol/server-everything/dist/index.js")
            .toString();
    if (transport.equals("stdio")) {
      servers.putObject("all").put("command", "node").putArray("args").add(script).add(transport);
      return;
    }
    Path log = project.write("server.log", "");
    ProcessBuilder builder =
        new ProcessBuilder(
            "node", "-r", project.write("loopback.cjs", ON_LOOPBACK).toString(), script, transport);
    builder.environment().keySet().retainAll(Set.of("PATH"));
    remote = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    Project.await("its port", () -> Files.readString(log).matches("(?s).*port \\d+\n.*"));
    String port = Files.readString(log).replaceFirst("(?s).*port (\\d+)\n.*", "$1");
    servers
        .putObject("all")
        .put("url", "http://127.0.0.1:" + port + (transport.equals("sse") ? "/sse" : "/mcp"));
  }
}
