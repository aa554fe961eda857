package dev.lungo.agent;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.testing.NeedsSandbox;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EverydayCommandsTest {
  private Project project;

  @BeforeEach
  void open(@TempDir Path temporary) throws Exception {
    project = new Project(temporary);
  }

  private static String say(Agent agent, String line) {
    return ((SlashCommand.Text) agent.controls().interpret(line, true)).text();
  }

  private static SlashCommand.Reply pick(Agent agent, SlashCommand.Reply choice, String label) {
    return agent
        .controls()
        .run(
            ((SlashCommand.Choice) choice)
                .options().stream()
                    .filter(option -> option.label().startsWith(label))
                    .findFirst()
                    .orElseThrow()
                    .handler(),
            "");
  }

  @Test
  void aReloadKeepsTheConversationTheModeAndUndoAndReadsTheFilesAgain() throws IOException {
    ScriptedModel model = new ScriptedModel(call("write_file", "path", "a.txt", "content", "one"));
    try (Agent agent = project.agent(model).build()) {
      agent.run("First.");
      String session = agent.controls().sessionId();
      agent.controls().setMode(Mode.ACCEPT_EDITS);
      project.write("AGENTS.md", "Prices are in cents.");
      project.settings("{\"permissions\": {\"deny\": [\"Edit(b.txt)\"]}}");

      assertThat(say(agent, "/reload")).startsWith("Reloaded");
      model.then(call("write_file", "path", "b.txt", "content", "two"));
      agent.run("Second.");

      assertThat(agent.controls().sessionId()).isEqualTo(session);
      assertThat(agent.controls().status().mode()).isEqualTo(Mode.ACCEPT_EDITS);
      assertThat(String.join("\n", model.userTexts())).contains("First.", "Prices are in cents.");
      assertThat(project.root.resolve("b.txt")).doesNotExist();
      Project.slash(agent, "undo", "");
      assertThat(project.root.resolve("a.txt")).doesNotExist();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"{ broken", "{\"maxSteps\": \"many\"}", "{\"mode\": \"sideways\"}"})
  void wrongSettingsLeaveTheAgentWorking(String settings) throws IOException {
    ScriptedModel model = new ScriptedModel();
    try (Agent agent = project.agent(model).build()) {
      agent.run("First.");
      project.settings(settings);
      assertThat(((SlashCommand.Text) agent.controls().interpret("/reload", true)).failed())
          .isTrue();
      assertThat(agent.run("Second.")).isInstanceOf(Outcome.Answered.class);
      assertThat(model.userTexts()).contains("First.", "Second.");
    }
  }

  @Test
  void aReloadAsksBeforeItTrustsWhatTheProjectHasAdded() throws IOException {
    ScriptedModel model = new ScriptedModel();
    try (Agent agent = project.agent(model).build()) {
      project.write(".lungo/settings.json", "{\"permissions\": {\"allow\": [\"Bash(make *)\"]}}");
      assertThat(pick(agent, agent.controls().interpret("/reload", true), "Go on").toString())
          .contains("not trusted");
      assertThat(say(agent, "/permissions")).doesNotContain("make");
      pick(agent, agent.controls().interpret("/reload", true), "Trust");
      assertThat(say(agent, "/permissions")).contains("Bash(make *)");
    }
  }

  @Test
  void aReloadNamesTheJobsThatItWouldStop() {
    ScriptedModel model =
        new ScriptedModel(
            call("run_command", "command", "echo ready; sleep 300", "background", true));
    try (Agent agent = project.agent(model).mode(Mode.BYPASS).build()) {
      agent.run("Serve.");
      SlashCommand.Reply question = agent.controls().interpret("/reload", true);
      assertThat(((SlashCommand.Choice) question).title()).contains("sleep 300");
      pick(agent, question, "Cancel");
      assertThat(agent.controls().status().jobs()).isOne();

      assertThat(pick(agent, question, "Stop").toString()).contains("Stopped job 1");
      agent.run("Go on.");
      assertThat(String.join("\n", model.userTexts())).contains("jobs and saved: output are gone");
    }
  }

  @Test
  void anAddedFolderIsOpenToToolsAndCoveredByUndoAlsoAfterAReload() throws IOException {
    Path other = Files.createDirectories(project.home.resolve("my lib"));
    Path file = other.resolve("a.txt");
    ScriptedModel.Step write = call("write_file", "path", file.toString(), "content", "one");
    ScriptedModel model = new ScriptedModel(write);
    try (Agent agent = project.agent(model).build()) {
      agent.run("Before.");
      assertThat(file).doesNotExist();
      assertThat(say(agent, "/add-dir ~/missing")).contains("There is no folder");
      assertThat(say(agent, "/add-dir '~/my lib'")).startsWith("Added " + other);
      assertThat(say(agent, "/add-dir ~/my\\ lib")).contains("already");
      say(agent, "/reload");

      model.then(write);
      agent.run("After.");
      assertThat(file).hasContent("one");
      assertThat(String.join("\n", model.userTexts())).contains(other.toString());
      Project.slash(agent, "undo", "");
      assertThat(file).doesNotExist();
    }
  }

  @Test
  @NeedsSandbox
  void anAddedFolderIsWritableInASandboxThatWasAlreadyRunning() throws IOException {
    Path other = Files.createDirectories(project.home.resolve("lib"));
    Path file = Files.writeString(other.resolve("a.txt"), "old");
    ScriptedModel model = new ScriptedModel(call("run_command", "command", "touch here"));
    try (Agent agent = project.agent(model).build()) {
      agent.run("Before.");
      say(agent, "/add-dir " + other);
      model.then(call("run_command", "command", "printf new > " + file));
      agent.run("After.");
      assertThat(file).hasContent("new");
      Project.slash(agent, "undo", "");
      assertThat(file).hasContent("old");
    }
  }

  @Test
  void eachAddedFolderCountsOnceAndOneThatIsGoneIsDropped() throws IOException {
    Path one = Files.createDirectories(project.home.resolve("one"));
    Path two = Files.createDirectories(project.home.resolve("two"));
    try (Agent agent = project.agent(new ScriptedModel()).build()) {
      say(agent, "/add-dir " + one);
      say(agent, "/add-dir " + two);
      assertThat(agent.controls().workspace().roots())
          .containsExactlyInAnyOrder(project.root, one, two);
      Files.delete(one);
      assertThat(say(agent, "/reload")).startsWith("Reloaded");
      assertThat(agent.controls().workspace().roots()).containsExactly(project.root, two);
    }
  }

  @Test
  void aMissingFolderInASettingsFileIsNamedAndSkipped() throws IOException {
    project.settings("{\"addDirs\": [\"~/missing\"]}");
    project.play();
    assertThat(project.notices())
        .anyMatch(notice -> notice.contains("missing") && notice.contains("left out"));
  }

  @Test
  void planTakesATaskAndAnApprovedPlanRunsInTheModeChosenBefore() {
    ScriptedModel model = new ScriptedModel(says("The plan."));
    try (Agent agent = project.agent(model).approver(request -> Approval.ONCE).build()) {
      say(agent, "/mode ask");
      assertThat(agent.controls().interpret("/Plan add a cache", true))
          .isEqualTo(new SlashCommand.Prompt("add a cache"));
      assertThat(agent.controls().status().mode()).isEqualTo(Mode.PLAN);
      agent.run("add a cache");
      assertThat(agent.controls().status().mode()).isEqualTo(Mode.ASK);
    }
  }

  @Test
  void aUsersOwnCommandKeepsItsNameButCannotReplaceUndo() throws IOException {
    project.write(".lungo/commands/Review.md", "Review $1 my way.");
    project.write(".lungo/commands/UNDO.md", "Not this.");
    try (Agent agent = project.agent(new ScriptedModel()).build()) {
      assertThat(agent.controls().interpret("/review x", false))
          .isEqualTo(new SlashCommand.Prompt("Review x my way."));
      assertThat(say(agent, "/lungo:review")).startsWith("Nothing to review");
      assertThat(agent.controls().interpret("/UNDO", false)).isInstanceOf(SlashCommand.Text.class);
    }
  }

  @Test
  void outsideTheReplHelpListsTheCommandsAndAKeyAfterLoginIsNotSent() {
    try (Agent agent = project.agent(new ScriptedModel()).build()) {
      assertThat(say(agent, "/login sk-123")).contains("only in the REPL").doesNotContain("sk-123");
      assertThat(say(agent, "/help")).contains("/add-dir DIR", "/review");
    }
  }
}
