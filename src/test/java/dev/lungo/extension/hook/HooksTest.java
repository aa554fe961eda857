package dev.lungo.extension.hook;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.agent.Agent;
import dev.lungo.agent.AllSettings;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Outcome;
import dev.lungo.platform.json.Json;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HooksTest {
  private Project project;

  @BeforeEach
  void open(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  private static String settings(String event, String matcher, String command) {
    ObjectNode settings = Json.object();
    settings
        .putObject("hooks")
        .putArray(event)
        .addObject()
        .put("matcher", matcher)
        .putArray("hooks")
        .addObject()
        .put("type", "command")
        .put("timeout", 60)
        .put("command", command);
    return Json.write(settings);
  }

  private void hook(String event, String matcher, String command) throws IOException {
    project.settings(settings(event, matcher, command));
  }

  private static String specific(String fields) {
    return "echo '{\"hookSpecificOutput\": {" + fields + "}}'";
  }

  private JsonNode heard() throws IOException {
    return Json.parse(Files.readString(project.home.resolve("heard")));
  }

  private Outcome run(Mode mode, ScriptedModel model) {
    try (Agent agent = project.agent(model).mode(mode).build()) {
      return agent.run("Go.");
    }
  }

  private static ScriptedModel.Step write() {
    return call("write_file", "path", "a.txt", "content", "a");
  }

  @Test
  void aHookForEditGetsTheFieldsThatItExpects() throws IOException {
    project.write("a.txt", "old");
    hook(
        "PostToolUse",
        "Edit|Write",
        "cat > ~/heard; echo \"$CLAUDE_PROJECT_DIR [$OPENAI_API_KEY]\" > ~/seen");
    project.environment.put("OPENAI_API_KEY", "sk-test-0123456789");
    project.play(
        call("read_file", "path", "a.txt"),
        call("edit_file", "path", "a.txt", "old_text", "old", "new_text", "new"));
    assertThat(heard().path("tool_name").asText()).isEqualTo("Edit");
    assertThat(heard().at("/tool_input/file_path").asText())
        .isEqualTo(project.root.resolve("a.txt").toString());
    assertThat(heard().at("/tool_input/new_string").asText()).isEqualTo("new");
    assertThat(heard().fieldNames())
        .toIterable()
        .contains(
            "session_id",
            "transcript_path",
            "cwd",
            "permission_mode",
            "hook_event_name",
            "tool_use_id",
            "tool_response");
    assertThat(project.home.resolve("seen")).hasContent(project.root + " []");
  }

  @Test
  void statusTwoBlocksAndTheModelIsToldWhy() throws IOException {
    hook(
        "PreToolUse",
        "Bash",
        "grep -q '\"command\":\"touch' && echo 'Use the file tools.' >&2 && exit 2");
    assertThat(project.play(call("run_command", "cmd", "touch a")).lastToolResult())
        .contains("Not run", "Use the file tools.");
    assertThat(project.root).isEmptyDirectory();
  }

  @Test
  void aLongObjectionIsCutBetweenCharacters() throws IOException {
    project.write("reason", "x" + "😀".repeat(6000));
    hook("UserPromptSubmit", "", "cat reason >&2; exit 2");

    assertThat(run(Mode.AUTO, new ScriptedModel()))
        .isEqualTo(
            new Outcome.Stopped(
                "A hook refused the prompt: x" + "😀".repeat(4999) + "\n[cut short]"));
  }

  @Test
  void theTextsInAJsonAnswerAreCutToo() throws IOException {
    String flood = "y".repeat(20_000);
    String cut = "\n[cut short]";
    hook("UserPromptSubmit", "", specific("\"additionalContext\": \"" + flood + "\""));
    ScriptedModel model = new ScriptedModel();
    run(Mode.AUTO, model);
    assertThat(model.userTexts())
        .anyMatch(text -> text.contains(cut))
        .noneMatch(text -> text.contains(flood));
    for (String fields :
        List.of("\"decision\": \"block\", \"reason\"", "\"continue\": false, \"stopReason\"")) {
      hook("UserPromptSubmit", "", "echo '{" + fields + ": \"" + flood + "\"}'");
      assertThat(run(Mode.AUTO, new ScriptedModel()).toString())
          .contains(cut)
          .doesNotContain(flood);
    }
  }

  @Test
  void aHookSeesTheNewTextOfAnEditInAnyForm() throws IOException {
    project.write("a.txt", "one two");
    hook("PreToolUse", "Edit", "cat > ~/heard; exit 2");
    project.play(
        call(
            "edit_file",
            "path",
            "a.txt",
            "oldText",
            "one",
            "newText",
            "1",
            "edits",
            "[{\"oldText\": \"two\", \"newText\": \"2\"}]"));
    assertThat(heard().at("/tool_input/new_string").asText()).isEqualTo("1\n2");
    assertThat(heard().at("/tool_input/edits/1/old_string").asText()).isEqualTo("two");
  }

  @Test
  void anyOtherStatusOrATimeoutOnlyWarns() throws IOException {
    project.settings(
        "{\"hooks\": {\"PreToolUse\": [{\"hooks\": [{\"command\": \"echo oops >&2; exit 1\"}, {\"command\": \"sleep 60\", \"timeout\": 0.2}]}]}}");
    project.play(write());
    assertThat(project.read("a.txt")).isEqualTo("a");
    assertThat(project.notices())
        .anyMatch(notice -> notice.contains("oops"))
        .anyMatch(notice -> notice.contains("sleep 60"));
  }

  @Test
  void aHookMayChangeTheInputWhichIsThenJudged() throws IOException {
    hook(
        "PreToolUse",
        "Write",
        specific("\"updatedInput\": {\"file_path\": \"b.txt\", \"content\": \"b\"}"));
    project.play(write());
    assertThat(project.read("b.txt")).isEqualTo("b");
    hook(
        "PreToolUse",
        "Write",
        specific("\"updatedInput\": {\"file_path\": \"../home/c.txt\", \"content\": \"c\"}"));
    project.play(write());
    assertThat(project.home.resolve("c.txt")).doesNotExist();
    assertThat(project.root.resolve("a.txt")).doesNotExist();
  }

  @Test
  void aHooksAllowSparesAQuestionButNotARule() throws IOException {
    hook("PreToolUse", "write_file", specific("\"permissionDecision\": \"allow\""));
    try (Agent agent =
        project.agent(new ScriptedModel(write())).set("permissions.deny", "Edit").build()) {
      agent.run("Go.");
    }
    assertThat(project.root).isEmptyDirectory();
    run(Mode.ASK, new ScriptedModel(write()));
    assertThat(project.read("a.txt")).isEqualTo("a");
  }

  @Test
  void aHookCanAnswerAPermissionRequestOrBeNotifiedOfIt() throws IOException {
    hook("Notification", "permission_prompt", "cat > ~/heard");
    run(Mode.ASK, new ScriptedModel(write()));
    assertThat(heard().path("message").asText()).contains("write_file");
    hook("PermissionRequest", "*", specific("\"decision\": {\"behavior\": \"allow\"}"));
    run(Mode.ASK, new ScriptedModel(write()));
    assertThat(project.read("a.txt")).isEqualTo("a");
  }

  @Test
  void whatAFormatterChangesIsUndoneWithTheTurn() throws IOException {
    hook("PostToolUse", "Write", "echo formatted > a.txt");
    try (Agent agent = project.agent(new ScriptedModel(write())).build()) {
      agent.run("Go.");
      assertThat(project.read("a.txt")).isEqualTo("formatted\n");
      Project.slash(agent, "undo", "");
    }
    assertThat(project.root).isEmptyDirectory();
  }

  @Test
  void aStopHookSendsTheModelBackButNotForEver() throws IOException {
    hook(
        "Stop",
        "",
        "grep -q '\"stop_hook_active\":true' || echo '{\"decision\": \"block\", \"reason\": \"Run the linter.\"}'");
    assertThat(project.play().userTexts()).hasSize(2).last().asString().contains("Run the linter.");
    hook("Stop", "", "exit 2");
    var model = new ScriptedModel();
    assertThat(run(Mode.AUTO, model)).isInstanceOf(Outcome.Stopped.class);
    assertThat(model.requests()).hasSize(9);
  }

  @Test
  void aSubagentsEndHasAHookOfItsOwn() throws IOException {
    hook("SubagentStop", "", "cat > ~/heard");
    project.play(call("subagent", "agent", "explorer", "prompt", "Look."), says("Nothing here."));
    assertThat(heard().path("last_assistant_message").asText()).isEqualTo("Nothing here.");
  }

  @Test
  void aPromptCanBeRefusedOrAddedTo() throws IOException {
    hook("UserPromptSubmit", "", "echo 'Not today.' >&2; exit 2");
    var model = new ScriptedModel();
    assertThat(run(Mode.AUTO, model))
        .isEqualTo(new Outcome.Stopped("A hook refused the prompt: Not today."));
    assertThat(model.requests()).isEmpty();
    hook("SessionStart", "startup", "echo 'The branch is main.'");
    assertThat(project.play().userTexts()).containsExactly("The branch is main.", "Do the task.");
  }

  @Test
  void continueFalseEndsTheTurn() throws IOException {
    hook("PreToolUse", "", "echo '{\"continue\": false, \"stopReason\": \"Frozen.\"}'");
    assertThat(run(Mode.AUTO, new ScriptedModel(write())))
        .isEqualTo(new Outcome.Stopped("A hook stopped the turn. Frozen."));
    assertThat(project.root).isEmptyDirectory();
  }

  @Test
  void theEndOfTheSessionIsAnnounced() throws IOException {
    hook("SessionEnd", "", "cat > ~/heard");
    project.play();
    assertThat(heard().path("hook_event_name").asText()).isEqualTo("SessionEnd");
  }

  @Test
  void aProjectsHooksWaitForTrust() throws IOException {
    project.write(".claude/settings.json", settings("UserPromptSubmit", "", "touch ~/ran"));
    project.play();
    assertThat(project.home.resolve("ran")).doesNotExist();
    new Settings(AllSettings.CATALOG, project.root, project.root, project.environment, List.of())
        .rememberTrust();
    project.play();
    assertThat(project.home.resolve("ran")).exists();
  }

  @Test
  void aHookThatCannotBeUsedIsNamed() throws IOException {
    project.settings(
        "{\"hooks\": {\"Lunch\": [], \"Stop\": [{\"hooks\": [{\"type\": \"prompt\"}]}], \"PreToolUse\": [{\"matcher\": \"(\", \"hooks\": [{\"command\": \"true\"}]}]}}");
    project.play();
    assertThat(project.notices()).filteredOn(notice -> notice.contains("is left out")).hasSize(3);
  }
}
