package dev.lungo.agent;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.extension.mcp.FakeServer;
import dev.lungo.platform.json.Json;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.ScriptedServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each request begins with the one before it, whatever happens in between. */
class StablePrefixTest {
  private Project project;
  private ScriptedServer server;

  @BeforeEach
  void setUp(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    server = new ScriptedServer();
    project.write("AGENTS.md", "Use tabs.\nBe kind.\n");
    project.write("lib/A.java", "class A {}\n");
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void noFeatureTouchesThePrefix() throws Exception {
    project.write("lib/AGENTS.md", "No logging here.\n");
    project.write(".claude/skills/style/SKILL.md", "---\ndescription: Style\n---\nRule 42.\n");
    project.commitAll();
    ObjectNode servers = Json.object();
    servers.set("late", FakeServer.entry(FakeServer.offering("change").put("gate", "open")));
    String[] many = IntStream.range(0, 60).mapToObj(at -> "thing" + at).toArray(String[]::new);
    servers.set("big", FakeServer.entry(FakeServer.offering(many).put("gate", "open")));
    project.settings(Json.write(Json.object().set("mcpServers", servers)));

    try (Agent agent = agent().mode(Mode.PLAN).build()) {
      turn(agent, call("read_file", "path", "lib/A.java"), call("skill", "name", "style"));
      agent.controls().setMode(Mode.BYPASS);
      turn(
          agent,
          call("load_tools", "query", "outline"),
          use("outline", "{\"path\": \"lib/A.java\"}"),
          call("update_plan", "steps", List.of(Map.of("text", "Read", "state", "done"))),
          says(""),
          says("<tool_call>{"),
          call("run_command", "command", "sleep 60", "background", true),
          call("write_file", "path", "AGENTS.md", "content", "Use spaces.\nBe kind.\n"));
      assertThat(server.contents("tool")).anyMatch(text -> text.contains("1 class A"));
      assertThat(notes("Tool job:")).hasSize(1);
      Project.slash(agent, "remember", "The port is 81.");

      project.write("open", "");
      Project.await("the servers", () -> !mcpReport(agent).contains("starting"));
      turn(agent, use("mcp__late__change", "{}"), use("mcp__big__thing7", "{\"a\": 1}"));
      assertThat(server.contents("tool")).contains("thing7 got {\"a\":1}");
      assertThat(notes("Tool mcp__late__change:\nDoes change")).hasSize(1);
      assertThat(notes("also has: MCP server big")).hasSize(1);
      Project.await("the new list", () -> !turn(agent).notes("Tool mcp__late__fresh:").isEmpty());
      assertThat(notes("Tool mcp__late__change:\nIt is gone.")).hasSize(1);
    }
    project.sh("git checkout -q -b other");
    for (String fork : List.of("false", "false", "true")) {
      try (Agent agent = agent().set("continue", "true").set("fork", fork).build()) {
        turn(agent, call("read_file", "path", "AGENTS.md"));
      }
    }
    assertThat(notes("Changes to the system prompt"))
        .singleElement()
        .asString()
        .contains("Git: branch other", "The port is 81.")
        .doesNotContain("Be kind.");
    assertEachExtendsTheLast();
  }

  @Test
  void aResumedConversationIsToldOfChangedInstructionsAndOfTheirReturn() throws Exception {
    for (String rule : List.of("Use tabs.", "Use spaces.", "Use tabs.")) {
      project.write("AGENTS.md", rule + "\nBe kind.\n");
      try (Agent agent = agent().set("continue", "" + !server.requests().isEmpty()).build()) {
        turn(agent);
      }
    }
    assertThat(notes("Changes to the system prompt"))
        .satisfiesExactly(
            first -> assertThat(first).endsWith("\nRemoved: Use tabs.\nAdded: Use spaces."),
            second -> assertThat(second).endsWith("None any more."));
    assertEachExtendsTheLast();
  }

  @Test
  void aNewConversationOrADamagedFileGivesANewPrefix() throws Exception {
    try (Agent agent = agent().build()) {
      turn(agent);
      project.write("AGENTS.md", "Use spaces.\n");
      Project.slash(agent, "clear", "");
      assertThat(turn(agent).server.contents("system").get(0)).contains("Use spaces.");
    }
    try (Stream<Path> files = Files.walk(project.home)) {
      for (Path file : files.filter(path -> path.endsWith("prefix.json")).toList()) {
        Files.writeString(file, "{\"version\":1,\"sys");
      }
    }
    project.write("AGENTS.md", "Use both.\n");
    try (Agent agent = agent().set("continue", "true").build()) {
      assertThat(turn(agent).server.contents("system").get(0)).contains("Use both.");
    }
  }

  @Test
  void anIndirectCallIsJudgedAndShownAsTheRealOne() throws Exception {
    project.settings("{\"permissions\":{\"deny\":[\"Bash(touch *)\"]}}");
    try (Agent agent = agent().build()) {
      turn(
          agent,
          use("run_command", "{\"command\": \"touch x\"}"),
          call("use_tool", "name", "outline", "arguments", Map.of("path", "lib/A.java")),
          call("use_tool", "name", "outline", "path", "lib/A.java"),
          use("nothing", "{}"),
          use("outline", "{\"path\""),
          call("use_tool", "arguments", "{}"));
    }
    assertThat(project.root.resolve("x")).doesNotExist();
    assertThat(project.events(AgentEvent.ToolFinished.class).get(0).call().name())
        .isEqualTo("run_command");
    assertThat(server.contents("tool").subList(1, 6))
        .zipSatisfy(
            List.of("class A", "class A", "no tool 'nothing'", "not valid JSON", "name"),
            (result, wanted) -> assertThat(result).contains(wanted));
  }

  private void assertEachExtendsTheLast() {
    List<JsonNode> requests = server.requests();
    for (int at = 1; at < requests.size(); at++) {
      assertThat(Json.write(requests.get(at).path("tools")))
          .isEqualTo(Json.write(requests.get(0).path("tools")));
      String before = Json.write(requests.get(at - 1).path("messages"));
      assertThat(Json.write(requests.get(at).path("messages")))
          .startsWith(before.substring(0, before.length() - 1) + ",");
    }
  }

  private static ScriptedModel.Step use(String tool, String arguments) {
    return call("use_tool", "name", tool, "arguments", arguments);
  }

  private static String mcpReport(Agent agent) {
    return ((SlashCommand.Text) Project.slash(agent, "mcp", "")).text();
  }

  private StablePrefixTest turn(Agent agent, ScriptedModel.Step... steps) {
    server.then(steps);
    assertThat(agent.run("Go.")).isInstanceOf(Outcome.Answered.class);
    return this;
  }

  private List<String> notes(String part) {
    return server.contents("user").stream().filter(text -> text.contains(part)).toList();
  }

  private AgentBuilder agent() {
    return Agent.builder(project.root)
        .environment(project.environment)
        .endpoint(server.url(), "scripted", "key")
        .listener(project.events::add)
        .approver(request -> Approval.ONCE);
  }
}
