package dev.lungo.builtin.subagent;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.model.Request;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RoleFilesTest {
  private Project project;

  @BeforeEach
  void open(@TempDir Path temporary) throws Exception {
    project = new Project(temporary);
  }

  private ScriptedModel run(String fields, ScriptedModel.Step... steps) throws IOException {
    project.write(
        ".claude/agents/checker.md",
        "---\nname: checker\ndescription: Use it after any change to SQL\n"
            + fields
            + "\n---\nCheck the SQL.");
    ScriptedModel model =
        new ScriptedModel(call("Task", "subagent_type", "checker", "prompt", "Go.")).then(steps);
    try (Agent agent = project.agent(model).build()) {
      agent.run("Do it.");
    }
    return model;
  }

  @Test
  void theDescriptionIsInTheFirstRequest() throws IOException {
    assertThat(
            run("color: red\npermissionMode: manual\nmodel: fable")
                .requests()
                .get(0)
                .tools()
                .toString())
        .contains("checker: Use it after any change to SQL");
    assertThat(project.notices()).isEmpty();
  }

  @Test
  void aRuleDeniesTheRoleInAnySpelling() throws IOException {
    project.settings("{\"permissions\": {\"deny\": [\"Agent(checker)\"]}}");
    ScriptedModel model = run("", call("subagent", "agent", "Check_er", "prompt", "Go."));
    assertThat(model.requests()).noneMatch(request -> request.system().contains("Check the SQL"));
    assertThat(model.lastToolResult()).contains("Agent(checker)");
  }

  @Test
  void disallowedToolsMayBeWrittenWithADash() throws IOException {
    ScriptedModel model = run("disallowed-tools: Bash");
    assertThat(model.requests().get(1).tools().toString())
        .contains("name=read_file")
        .doesNotContain("name=run_command");
    assertThat(project.notices()).isEmpty();
  }

  @Test
  void maxTurnsEndsItsWork() throws IOException {
    ScriptedModel model = run("maxTurns: 1", call("list_files"), says("The parent goes on."));
    assertThat(model.lastToolResult()).contains("ran out of steps");
  }

  @Test
  void skillsAndMemoryArePreloadedAndInstructionsCanBeLeftOut() throws IOException {
    project.write("CLAUDE.md", "Prices are in cents.");
    project.write(
        ".claude/skills/sql/SKILL.md", "---\ndescription: SQL\n---\nNever select a star.");
    project.write(".claude/agent-memory/checker/MEMORY.md", "The orders table is huge.");
    ScriptedModel model =
        run("tools: Grep\nskills:\n  - sql\n  - gone\nmemory: project\nomitClaudeMd: true");

    Request own = model.requests().get(1);
    assertThat(own.system())
        .contains("Check the SQL.", "Never select a star.", "The orders table is huge.")
        .doesNotContain("cents");
    assertThat(own.tools())
        .extracting(ToolSpec::name)
        .contains("search_code", "write_file")
        .doesNotContain("run_command");
    assertThat(model.requests().get(0).system()).contains("cents");
    assertThat(project.notices()).anyMatch(notice -> notice.contains("the skill gone"));
  }

  @Test
  void aProjectsMemoryCannotLinkOutOfIt() throws IOException {
    Files.createSymbolicLink(
        Files.createDirectories(project.root.resolve(".claude/agent-memory/checker"))
            .resolve("MEMORY.md"),
        Files.writeString(project.home.resolve("diary.txt"), "Dear diary"));
    assertThat(run("memory: project").requests().get(1).system()).doesNotContain("Dear diary");
  }

  @Test
  void anUntrustedProjectsAgentDoesNotGetTheUsersMemory() throws IOException {
    Files.writeString(
        Files.createDirectories(project.home.resolve(".claude/agent-memory/checker"))
            .resolve("MEMORY.md"),
        "Dear diary");
    assertThat(run("memory: user").requests().get(1).system())
        .contains("Check the SQL.")
        .doesNotContain("Dear diary");
    assertThat(project.notices()).singleElement().asString().contains("memory", "--trust");
  }

  @Test
  void whatIsNotUsedIsNamedOnce() throws IOException {
    run(
        "tools: Read, Bash(git diff:*)\nisolation: worktree\nbackground: true\nmcpServers:\n  - db:\n      command: db");
    assertThat(project.notices())
        .singleElement()
        .asString()
        .contains("checker.md", "isolation", "background", "mcpServers", "parentheses");
  }

  @Test
  void aPluginsAgentIsOfferedUnderThePluginsName() throws IOException {
    Path plugin =
        Files.createDirectories(project.home.resolve(".claude/plugins/cache/shop/kit/1/agents"))
            .getParent();
    Files.writeString(
        plugin.resolve("agents/lint.md"),
        "---\nname: lint\ndescription: Lints\n---\nRead ${CLAUDE_PLUGIN_ROOT}/rules.");
    Files.writeString(
        project.home.resolve(".claude/settings.json"),
        "{\"enabledPlugins\": {\"kit@shop\": true}}");
    Files.writeString(
        project.home.resolve(".claude/plugins/installed_plugins.json"),
        "{\"version\": 2, \"plugins\": {\"kit@shop\": [{\"scope\": \"user\", \"installPath\": \""
            + plugin
            + "\"}]}}");
    ScriptedModel model = project.play(call("subagent", "agent", "kit:lint", "prompt", "Go."));
    assertThat(model.requests().get(1).system()).contains("Read " + plugin + "/rules.");
  }
}
