package dev.lungo.extension.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.agent.Agent;
import dev.lungo.agent.AgentBuilder;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.platform.json.Json;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of this package share. */
abstract class McpFixture {
  final ObjectNode servers = Json.object();
  final ScriptedModel model = new ScriptedModel();
  Project project;

  @BeforeEach
  void createProject(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  /** An agent with {@link #servers} in the user's settings, whose user allows everything. */
  AgentBuilder attended() throws IOException {
    project.settings(Json.write(Json.object().set("mcpServers", servers)));
    return project.agent(model).approver(request -> Approval.ONCE);
  }

  /** One that waits for its servers, as a task does. */
  Agent agent() throws IOException {
    return attended().set("unattended", "true").set("mcp.wait", "90s").build();
  }

  /** Runs a turn with one call, and returns what the model was told. */
  String use(Agent agent, String tool, Object... arguments) {
    model.then(ScriptedModel.call(tool, arguments));
    assertThat(agent.run("Go.")).isInstanceOf(Outcome.Answered.class);
    return model.lastToolResult();
  }

  /** Runs a turn, and returns the MCP tools that the model was offered, in its list or in notes. */
  List<String> offered(Agent agent) {
    assertThat(agent.run("hi")).isInstanceOf(Outcome.Answered.class);
    Set<String> names = new LinkedHashSet<>();
    model.lastRequest().tools().forEach(tool -> names.add(tool.name()));
    Matcher news =
        Pattern.compile("Tool (\\S+):\n(It is gone)?")
            .matcher(String.join("\n", model.userTexts()));
    while (news.find()) {
      names.remove(news.group(1));
      if (news.group(2) == null) {
        names.add(news.group(1));
      }
    }
    return names.stream().filter(name -> name.startsWith("mcp__")).toList();
  }

  ToolOutput lastOutput() {
    List<AgentEvent.ToolFinished> finished = project.events(AgentEvent.ToolFinished.class);
    return finished.get(finished.size() - 1).output();
  }

  List<String> notices() {
    return project.notices().stream().filter(notice -> notice.contains("MCP")).toList();
  }

  static String mcp(Agent agent, String arguments) {
    return ((SlashCommand.Text) Project.slash(agent, "mcp", arguments)).text();
  }

  static JsonNode json(String singleQuoted) throws IOException {
    return Json.parse(singleQuoted.replace('\'', '"'));
  }
}
