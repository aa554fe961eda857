package dev.lungo.extension.skill;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.ScriptedServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The fields of Claude Code's skills, and which of them need trust. */
class SkillFieldsTest {
  private static final String GUARD =
      "hooks:\n  PreToolUse:\n    - matcher: Write\n      hooks:\n        - command: touch ~/ran; exit 2";

  private Project project;

  @BeforeEach
  void open(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  private static ScriptedModel.Step write(String path) {
    return call("write_file", "path", path, "content", "a");
  }

  private void skill(String folder, String fields, String text) throws IOException {
    project.write(folder + "/SKILL.md", "---\ndescription: About\n" + fields + "\n---\n" + text);
  }

  private Agent agent(boolean trusted, Mode mode, ScriptedModel model) {
    return project.agent(model).set("trust", "" + trusted).mode(mode).build();
  }

  private static void type(Agent agent, String line) {
    agent.run(((SlashCommand.Prompt) agent.controls().interpret(line, true)).text());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void allowedToolsNeedTrustAndLastOneTurn(boolean trusted) throws IOException {
    skill(".claude/skills/s", "allowed-tools: Read, Edit(a), Edit(b)", "Go.");
    var model = new ScriptedModel(write("a"), write("c"), says("Done."), write("b"));
    try (Agent agent = agent(trusted, Mode.DONT_ASK, model)) {
      type(agent, "/s");
      agent.run("Next.");
    }
    assertThat(project.root.toFile().list()).hasSize(trusted ? 2 : 1).doesNotContain("b", "c");
    assertThat(project.notices().toString().contains("Not used: allowed-tools"))
        .isEqualTo(!trusted);
  }

  @Test
  void aSkillForTheBackgroundIsNamedAtTheStart() throws IOException {
    skill(".claude/skills/late", "context: fork\nbackground: true", "Go.");
    skill(".claude/skills/now", "context: fork\nbackground: false", "Go.");
    project.agent(new ScriptedModel()).build().close();
    assertThat(project.notices()).contains("Not used: \"background: true\" in /late.");
  }

  @Test
  void disallowedToolsNeedNoTrust() throws IOException {
    skill(".claude/skills/s", "disallowed-tools:\n  - Write", "Go.");
    project.play(call("skill", "name", "s"), write("a"));
    assertThat(project.root.resolve("a")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({".claude,true,true", ".claude,false,false", "sub/.claude,true,false"})
  void hooksRunOnlyFromATrustedPlace(String folder, boolean trusted, boolean runs)
      throws IOException {
    project.write("sub/x", "x");
    skill(folder + "/skills/s", GUARD, "Go.");
    var model =
        new ScriptedModel(
            write("before"),
            call("read_file", "path", "sub/x"),
            call("Skill", "skill", "s"),
            write("a"));
    try (Agent agent = agent(trusted, Mode.AUTO, model)) {
      agent.run("Go.");
    }
    assertThat(project.root.resolve("before")).exists();
    assertThat(Files.exists(project.home.resolve("ran"))).isEqualTo(runs);
    assertThat(Files.exists(project.root.resolve("a"))).isEqualTo(!runs);
    assertThat(project.notices().toString().contains("Not used: hooks of /s")).isEqualTo(!runs);
  }

  @Test
  void aChangedHookNeedsTrustAgain() throws IOException {
    skill(".claude/skills/s", GUARD, "Go.");
    try (Agent agent = agent(false, Mode.AUTO, new ScriptedModel())) {
      assertThat(agent.controls().settings().withheld().toString()).contains("touch ~/ran");
      agent.controls().settings().rememberTrust();
    }
    assertThat(project.play(call("skill", "name", "s"), write("a")).lastToolResult())
        .contains("a hook refused");
    project.write(".claude/skills/s/check.sh", "true");
    project.play(call("skill", "name", "s"), write("a"));
    assertThat(project.root.resolve("a")).exists();
  }

  @Test
  void hooksOutliveAReloadButNotTheConversation() throws IOException {
    skill(".claude/skills/s", GUARD, "Go.");
    var model = new ScriptedModel(says("Ready."), write("a"), says("No."), write("b"));
    try (Agent agent = agent(true, Mode.AUTO, model)) {
      type(agent, "/s");
      agent.controls().reload();
      agent.run("Write.");
      Project.slash(agent, "clear", "");
      agent.run("Write.");
    }
    assertThat(project.root.toFile().list()).containsExactlyInAnyOrder(".claude", "b");
  }

  @Test
  void aHookMayRunOnce() throws IOException {
    skill(
        ".claude/skills/s",
        "hooks:\n  PostToolUse:\n    - matcher: Write\n      hooks:\n        - {command: echo x >> ~/ran, once: true}",
        "Go.");
    try (Agent agent =
        agent(true, Mode.AUTO, new ScriptedModel(write("a"), says("One."), write("b")))) {
      type(agent, "/s");
      agent.run("Again.");
    }
    assertThat(project.home.resolve("ran")).hasContent("x");
  }

  @Test
  void namedArgumentsVariablesAndBlocksAreFilledIn() throws IOException {
    skill(
        ".claude/skills/s",
        "arguments: [issue, branch]",
        "<$issue|$branch|\\$issue> ${CLAUDE_SKILL_DIR}/x\n```!\necho $((6*7))\necho \"$issue\"\n```");
    var model = new ScriptedModel();
    try (Agent agent = agent(true, Mode.BYPASS, model)) {
      type(agent, "/s 'a $(b)'");
    }
    assertThat(model.userTexts().get(0))
        .contains("<a $(b)||$issue> " + project.root + "/.claude/skills/s/x", "42\na $(b)");
  }

  @Test
  void aSkillForSomeFilesIsOfferedWhenOneIsTouched() throws IOException {
    skill(".claude/skills/sql", "paths: \"*.{sql,ddl}, db/**\"\nwhen_to_use: for tables", "Go.");
    var model = project.play(write("a.txt"), write("a.sql"), write("b.sql"));
    assertThat(model.requests().get(0).tools()).noneMatch(tool -> tool.name().equals("skill"));
    assertThat(model.toolResults())
        .extracting(result -> result.contains("sql: About for tables"))
        .containsExactly(false, true, false);
  }

  @Test
  void aForkRunsInASubagentThatSeesOnlyTheSkill() throws IOException {
    skill(".claude/skills/s", "context: fork\nagent: Explore", "Look for $0.");
    var model = new ScriptedModel(says("Found it."));
    try (Agent agent = agent(false, Mode.AUTO, model)) {
      type(agent, "/s cats");
    }
    assertThat(model.requests().get(0).messages().toString()).contains("Look for cats.");
    assertThat(model.requests().get(0).tools()).noneMatch(tool -> tool.name().equals("write_file"));
    assertThat(model.userTexts().toString()).contains("Found it.").doesNotContain("Look for");
  }

  @ParameterizedTest
  @CsvSource({"true,other", "false,first"})
  void aCommandsModelNeedsTrustAndLastsOneTurn(String trusted, String asked) throws IOException {
    skill(".claude/skills/s", "model: other", "Go.");
    try (ScriptedServer server = new ScriptedServer(says("One."), says("Two."));
        Agent agent =
            Agent.builder(project.root)
                .environment(project.environment)
                .endpoint(server.url(), "first", "none")
                .set("trust", trusted)
                .build()) {
      type(agent, "/s");
      agent.run("Next.");
      assertThat(server.requests())
          .extracting(sent -> sent.path("model").asText())
          .containsExactly(asked, "first");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'permissions': {'deny': ['Skill(Deploy *)']}}",
        "{'permissions': {'deny': ['Skill']}}",
        "{'skillOverrides': {'deploy': 'user-invocable-only'}}"
      })
  void settingsCanKeepASkillFromTheModel(String json) throws IOException {
    skill(".claude/skills/deploy", "", "The steps.");
    skill(".claude/skills/other", "", "Go.");
    project.write(".claude/settings.json", json.replace('\'', '"'));
    assertThat(project.play(call("skill", "name", "deploy")).lastToolResult())
        .doesNotContain("The steps.");
  }

  @ParameterizedTest
  @CsvSource({
    ".claude,inline,first;first;other high;first",
    ".claude,fork,first;first;other high;first;first",
    "sub/.claude,inline,first;first;first high;first"
  })
  void aSkillThatTheModelLoadsSetsTheModelOfTheTurnOrOfItsSubagent(
      String folder, String context, String asked) throws IOException {
    project.write("sub/x", "x");
    skill(folder + "/skills/s", "model: other\neffort: high\ncontext: " + context, "Go.");
    try (ScriptedServer server =
            new ScriptedServer(call("read_file", "path", "sub/x"), call("skill", "name", "s"));
        Agent agent =
            Agent.builder(project.root)
                .environment(project.environment)
                .endpoint(server.url(), "first", "none")
                .set("trust", "true")
                .build()) {
      agent.run("Go.");
      agent.run("Next.");
      assertThat(server.requests())
          .extracting(
              sent ->
                  (sent.path("model").asText() + " " + sent.path("reasoning_effort").asText())
                      .strip())
          .containsExactly(asked.split(";", -1));
    }
  }
}
