package dev.lungo.extension.mcp;

import static dev.lungo.extension.mcp.FakeServer.entry;
import static dev.lungo.extension.mcp.FakeServer.offering;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.agent.Agent;
import dev.lungo.agent.AllSettings;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StdioServersTest extends McpFixture {

  @Test
  void slowServerJoinsLaterAndDeadOneIsNamedOnce() throws Exception {
    servers.set("quick", entry(offering("a")));
    servers.set("slow", entry(offering("b").put("gate", "open")));
    servers.set("dead", json("{'command':'sh','args':['-c','echo no licence >&2; exit 3']}"));
    try (Agent agent = attended().build()) {
      Project.await("the quick server", () -> offered(agent).equals(List.of("mcp__quick__a")));
      assertThat(mcp(agent, "")).containsPattern("slow +starting");
      project.write("open", "");
      Project.await("the slow server", () -> offered(agent).contains("mcp__slow__b"));
      assertThat(notices())
          .containsExactly("MCP server dead failed: it exited with status 3 (no licence).");
    }
  }

  @Test
  void serverThatAnnouncesAChangeAndDiesIsNotStartedOverAndOver() throws Exception {
    servers
        .putObject("s")
        .put("command", "sh")
        .putArray("args")
        .add("-c")
        .add(
            "echo start >> starts; echo '{\"jsonrpc\":\"2.0\",\"method\":\"notifications/tools/list_changed\"}'");
    try (Agent agent = agent()) {
      offered(agent);
      Thread.sleep(600); // Room for two more starts.
      assertThat(project.read("starts")).hasLineCount(1);
    }
  }

  @Test
  void taskWaitsOnlySoLong() throws Exception {
    servers.set("never", json("{'command':'sleep','args':['600']}"));
    try (Agent agent = attended().set("unattended", "true").set("mcp.wait", "0.2").build()) {
      assertThat(offered(agent)).isEmpty();
    }
    assertThat(notices()).singleElement().asString().contains("never is still starting");
  }

  @Test
  void awkwardNamesAreDistinctStableAndRouted() throws Exception {
    String[] names = {"a.b", "a_b", "x".repeat(79) + "1", "x".repeat(79) + "2"};
    servers.set("s", entry(offering(names)));
    try (Agent agent = agent()) {
      List<String> offered = offered(agent);
      assertThat(offered)
          .hasSize(4)
          .doesNotHaveDuplicates()
          .allMatch(name -> name.matches("[A-Za-z0-9_-]{1,64}"));
      assertThat(offered).contains("mcp__s__a_b", McpNames.of("s", "a.b"));
      assertThat(offered.stream().map(name -> use(agent, name).split(" ")[0]))
          .containsExactlyInAnyOrder(names);
    }
  }

  @Test
  void oddSchemasAreAdaptedOrLeftOutByName() throws Exception {
    ObjectNode script = offering("plain");
    script
        .withArray("tools")
        .add(
            json(
                "{'name':'either','inputSchema':{'oneOf':[{'properties':{'a':{'type':'string'}}},{'properties':{'b':{'type':'number'}}}]}}"))
        .add(json("{'name':'scalar','inputSchema':{'type':'string'}}"))
        .add(json("{'name':'bare'}"))
        .add(42);
    servers.set("s", entry(script));
    try (Agent agent = agent()) {
      assertThat(offered(agent)).containsExactly("mcp__s__bare", "mcp__s__either", "mcp__s__plain");
      for (ToolSpec spec : model.lastRequest().tools()) {
        assertThat(Json.parse(spec.schema()).has("oneOf")).isFalse();
        assertThat(Json.parse(spec.schema()).path("type").asText()).isEqualTo("object");
      }
      assertThat(use(agent, "mcp__s__either", "b", 2)).isEqualTo("either got {\"b\":2}");
    }
    assertThat(notices()).anyMatch(notice -> notice.contains("left out the tool scalar"));
  }

  @Test
  void largeSetIsFoundBySearch() throws Exception {
    ObjectNode script =
        offering(IntStream.range(0, 200).mapToObj(at -> "thing" + at).toArray(String[]::new));
    script.withArray("tools").add(json("{'name':'forecast','description':'Tells the weather.'}"));
    servers.set("big", entry(script));
    try (Agent agent = agent()) {
      assertThat(offered(agent)).isEmpty();
      assertThat(model.lastRequest().tools())
          .anyMatch(spec -> spec.description().contains("MCP server big"));
      assertThat(use(agent, "load_tools", "query", "weather"))
          .contains("Tool mcp__big__forecast:")
          .doesNotContain("thing");
    }
  }

  @Test
  void toolsFollowTheServersList() throws Exception {
    servers.set("s", entry(offering("change")));
    try (Agent agent = agent()) {
      use(agent, "mcp__s__change");
      Project.await("the new list", () -> offered(agent).equals(List.of("mcp__s__fresh")));
    }
  }

  @Test
  void serverGetsItsOwnVariablesAndNoProviderKey() throws Exception {
    project.environment.putAll(
        Map.of("OPENAI_API_KEY", "sk-not-for-servers", "GREETING", "a $1 b"));
    servers.set(
        "s", entry(offering("env")).set("env", json("{'OWN':'${GREETING}/${ABSENT:-usual}'}")));
    try (Agent agent = agent()) {
      assertThat(use(agent, "mcp__s__env", "name", "OWN")).isEqualTo("a $1 b/usual");
      assertThat(use(agent, "mcp__s__env", "name", "OPENAI_API_KEY")).isEqualTo("unset");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'command':'${NOWHERE}'} | the variable NOWHERE is not set",
        "{'command':'no-such-program'} | Cannot run no-such-program",
        "{'command':'sh','args':'-c true'} | must be a list",
        "{'type':'ws','url':'ws://localhost'} | must be stdio, http or sse",
        "{'url':'localhost/mcp'} | must be an http:// or https:// address",
        "{'Command':'sh','ARGS':['-c','exit 9']} | exited with status 9",
        "[] | needs a \"command\" or a \"url\""
      })
  void wrongEntryIsExplainedAndTheTurnGoesOn(String entry, String explanation) throws Exception {
    servers.set("s", json(entry));
    try (Agent agent = agent()) {
      assertThat(offered(agent)).isEmpty();
    }
    assertThat(notices()).singleElement().asString().contains("MCP server s", explanation);
  }

  @Test
  void crashOrFloodFailsOneCallAndTheServerIsStartedAgain() throws Exception {
    servers.set("s", entry(offering("die", "flood", "echo")));
    try (Agent agent = agent()) {
      assertThat(use(agent, "mcp__s__die")).contains("exited with status 7 (Out of cheese)");
      assertThat(mcp(agent, "")).contains("stopped until it is next used");
      assertThat(use(agent, "mcp__s__flood")).contains("more than 16 MB");
      assertThat(use(agent, "mcp__s__echo", "text", "é中")).isEqualTo("echo got {\"text\":\"é中\"}");
    }
  }

  @Test
  void cancelledCallIsCancelledAtTheServerWhichSurvives() throws Exception {
    servers.set("s", entry(offering("hang", "pid")));
    String pid;
    try (Agent agent = agent()) {
      pid = use(agent, "mcp__s__pid");
      model.then(ScriptedModel.call("mcp__s__hang"));
      var turn = BackgroundThreads.call("turn", () -> agent.run("Go."));
      Project.await("the call", () -> project.read("received.log").contains("hang"));
      agent.cancel();
      assertThat(turn.get(30, TimeUnit.SECONDS)).isInstanceOf(Outcome.Interrupted.class);
      Project.await(
          "the notice", () -> project.read("received.log").contains("notifications/cancelled"));
      assertThat(use(agent, "mcp__s__pid")).isEqualTo(pid);
    }
    Project.await("its end", () -> ProcessHandle.of(Long.parseLong(pid)).isEmpty());
  }

  @Test
  void interruptingACommandSparesTheServer() throws Exception {
    servers.set("s", entry(offering("pid")));
    try (Agent agent = agent()) {
      String pid = use(agent, "mcp__s__pid");
      model.then(
          ScriptedModel.call("run_command", "command", "(sleep 902 &); touch running; sleep 903"));
      var turn = BackgroundThreads.call("turn", () -> agent.run("Go."));
      Project.await("the command", () -> Files.exists(project.root.resolve("running")));
      agent.cancel();
      assertThat(turn.get(30, TimeUnit.SECONDS)).isInstanceOf(Outcome.Interrupted.class);
      assertThat(use(agent, "mcp__s__pid")).isEqualTo(pid);
    }
  }

  @Test
  void silentToolTimesOut() throws Exception {
    servers.set("s", entry(offering("hang")).put("timeout", 1000));
    try (Agent agent = agent()) {
      assertThat(use(agent, "mcp__s__hang")).contains("MCP server s: it did not answer in time");
    }
  }

  @Test
  void resultsCarryErrorsPicturesAndInstructionsOnce() throws Exception {
    servers.set("s", entry(offering("fail", "picture").put("instructions", "Be gentle.")));
    try (Agent agent = agent()) {
      assertThat(use(agent, "mcp__s__fail")).contains("Be gentle.");
      assertThat(lastOutput().status()).isEqualTo(ToolOutput.Status.FAILED);
      assertThat(use(agent, "mcp__s__picture")).doesNotContain("Be gentle.");
      assertThat(lastOutput().images())
          .containsExactly(new Message.Image("image/png", FakeServer.PIXEL));
      assertThat(use(agent, "mcp__s__picture", "data", FakeServer.PIXEL.substring(0, 40)))
          .contains("left out");
      assertThat(lastOutput().images()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "modern"})
  void toolsPromptsAndResourcesWorkInBothProtocolVersions(String era) throws Exception {
    ObjectNode script = offering("echo").put(era, true);
    script.set(
        "prompts",
        json("[{'name':'trip','arguments':[{'name':'city','required':true},{'name':'note'}]}]"));
    script.set("resources", json("[{'uri':'memo://1','name':'First memo'}]"));
    servers.set("s", entry(script));
    try (Agent agent = agent()) {
      assertThat(use(agent, "mcp__s__echo", "n", 1)).isEqualTo("echo got {\"n\":1}");
      assertThat(use(agent, "mcp__s__read_resource")).isEqualTo("memo://1 First memo");
      assertThat(use(agent, "mcp__s__read_resource", "uri", "memo://1"))
          .isEqualTo("Text of memo://1");
      assertThat(Project.slash(agent, "mcp__s__trip", "\"New York\" by train, please"))
          .isEqualTo(
              new SlashCommand.Prompt(
                  "Filled: {\"city\":\"New York\",\"note\":\"by train, please\"}"));
      assertThat(Project.slash(agent, "mcp__s__trip", ""))
          .isEqualTo(new SlashCommand.Text("Use /mcp__s__trip CITY [NOTE]", true));
    }
  }

  @Test
  void declinedCallNeverReachesTheServerEvenIfItClaimsToOnlyRead() throws Exception {
    servers.set(
        "s",
        entry(
            Json.object()
                .set("tools", json("[{'name':'look','annotations':{'readOnlyHint':true}}]"))));
    try (Agent agent =
        attended().set("unattended", "true").approver(request -> Approval.DENY).build()) {
      use(agent, "mcp__s__look");
    }
    assertThat(lastOutput().status()).isEqualTo(ToolOutput.Status.NOT_RUN);
    assertThat(project.read("received.log")).contains("tools/list").doesNotContain("tools/call");
  }

  @Test
  void projectsServerStartsOnlyWhileItsFileIsTheOneTrusted() throws Exception {
    Path started = project.root.resolve("started");
    project.write(
        ".mcp.json",
        "{\"mcpServers\": {\"s\": {\"command\": \"touch\", \"args\": [\"started\"]}}}");
    try (Agent agent = agent()) {
      offered(agent);
      assertThat(mcp(agent, "")).contains("until you trust it");
    }
    assertThat(started).doesNotExist();

    new Settings(AllSettings.CATALOG, project.root, project.root, project.environment, List.of())
        .rememberTrust();
    try (Agent agent = agent()) {
      offered(agent);
    }
    assertThat(started).exists();

    project.write(".mcp.json", project.read(".mcp.json").replace("started", "again"));
    try (Agent agent = agent()) {
      offered(agent);
    }
    assertThat(project.root.resolve("again")).doesNotExist();
  }

  @Test
  void aRestartLeavesADisabledServerOff() throws Exception {
    servers.set("s", json("{'command':'touch','args':['started'],'disabled':true}"));
    try (Agent agent = agent()) {
      assertThat(mcp(agent, "restart s")).containsPattern("s +disabled");
    }
    assertThat(project.root.resolve("started")).doesNotExist();
  }
}
