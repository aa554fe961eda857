package dev.lungo.builtin.shell;

import static dev.lungo.testing.Project.await;
import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static dev.lungo.testing.Shells.after;
import static dev.lungo.testing.Shells.play;
import static dev.lungo.testing.Shells.run;
import static dev.lungo.testing.Shells.sleepers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.Shells;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class JobsTest {
  private static final String UNTIL_GO = "until [ -e go ]; do sleep 0.05; done";

  private Project project;

  @BeforeEach
  void makeProject(@TempDir Path folder) throws IOException {
    project = new Project(folder);
  }

  @Test
  void whatACommandLeavesRunningBecomesAJob() {
    String seconds = Shells.uniqueSeconds();
    List<ProcessHandle> left = new ArrayList<>();

    ScriptedModel model =
        play(
            project,
            run("sleep " + seconds + " & echo ready"),
            run("(" + UNTIL_GO + "; while :; do echo t; sleep 0.1; done) & echo ready"),
            after(
                () -> project.write("go", ""),
                call("job", "action", "wait", "id", 2, "pattern", "^t$")),
            call("job", "action", "stop", "id", 1),
            after(() -> left.addAll(sleepers(seconds)), call("job", "action", "list")));

    assertThat(model.toolResults().get(0))
        .isEqualTo("ready\n[It left something running; now job 1: still running.]");
    assertThat(model.toolResults().get(1)).contains("ready", "now job 2");
    assertThat(model.toolResults().get(2)).startsWith("t\n");
    assertThat(model.lastToolResult().lines())
        .satisfiesExactly(
            first -> assertThat(first).endsWith(": stopped"),
            second -> assertThat(second).endsWith(": still running"));
    assertThat(left).isEmpty();
    assertThat(model.requests().get(0).tools()).noneMatch(tool -> tool.name().equals("job"));
    assertThat(model.userTexts()).anyMatch(note -> note.contains("Tool job:"));
  }

  @Test
  void waitingForWhatWasShownReturnsAtOnceTheFirstTime() {
    ScriptedModel model =
        play(
            project,
            run("echo ready; sleep 60 &"),
            call("job", "action", "wait", "pattern", "ready", "timeout", 20),
            call("job", "action", "wait", "pattern", "ready", "timeout", 1));

    assertThat(model.toolResults().get(1)).contains("already have");
    assertThat(model.toolResults().get(2)).contains("did not appear");
  }

  @Test
  void backgroundCommandThatFailsAtOnceIsNoJob() {
    ScriptedModel model =
        play(
            project,
            run("echo no port; exit 7", "background", true),
            call("job", "action", "read", "id", 1));

    assertThat(model.toolResults())
        .containsExactly("no port\n[exit 7]", "Error: There is no job 1. No jobs.");
  }

  @Test
  void modelIsToldOnceWhenAJobEnds() {
    Callable<Void> finish =
        () -> {
          project.write("go", "");
          await(
              "the notice",
              () -> project.notices().stream().anyMatch(text -> text.endsWith("exit 5")));
          return null;
        };

    ScriptedModel model =
        play(
            project,
            run(UNTIL_GO + "; echo broke; exit 5", "background", true, "timeout", 1),
            after(finish, says("All is well.")),
            says("It broke."));

    assertThat(model.requests()).hasSize(3);
    assertThat(model.userTexts())
        .filteredOn(text -> text.contains("has ended"))
        .singleElement()
        .asString()
        .contains("broke\n[job 1 until", "exit 5]");
  }

  @Test
  void waitingEndsWithThePatternTheTimeOrTheJob() {
    ScriptedModel model =
        play(
            project,
            run(
                UNTIL_GO + "; echo compiled; seq 50000; rm go; " + UNTIL_GO,
                "background",
                true,
                "timeout",
                1),
            call("job", "action", "wait", "pattern", "compiled", "timeout", 1),
            after(
                () -> project.write("go", ""),
                call("job", "action", "wait", "pattern", "comp.led")),
            call("job", "action", "wait", "pattern", "("),
            after(
                () -> project.sh("while [ -e go ]; do sleep 0.05; done; touch go"),
                call("job", "action", "wait")));

    assertThat(model.toolResults().get(1)).contains("still running", "did not appear");
    assertThat(model.toolResults().get(2))
        .startsWith("compiled\n")
        .doesNotContain("did not appear");
    assertThat(model.toolResults().get(3)).contains("no regex");
    assertThat(model.lastToolResult()).endsWith("exit 0]");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void watcherInTheForegroundBecomesAJob() throws IOException {
    project.write("log", "first\n");

    assertThat(play(project, run("tail -f log")).lastToolResult())
        .isEqualTo("first\n[It waits for requests or changes; now job 1: still running.]");
  }

  @Test
  void scriptThatPausesBesideItsServerIsWaitedFor() throws IOException {
    project.write("log", "");

    assertThat(
            play(project, run("tail -f log & sleep 4.5; kill $!; echo server watch dev"))
                .lastToolResult())
        .isEqualTo("server watch dev\n");
  }

  @Test
  void userMovesACommandToTheBackgroundAndStopsIt() throws Exception {
    String seconds = Shells.uniqueSeconds();
    ScriptedModel model = new ScriptedModel(run("echo begun; sleep " + seconds));
    try (Agent agent = Shells.agent(project, model)) {
      assertThat(slash(agent, "bg", "")).isEqualTo("No command is running.");
      CompletableFuture<Outcome> outcome = BackgroundThreads.call("turn", () -> agent.run("Go."));
      await(
          "the command",
          () -> !sleepers(seconds).isEmpty() && slash(agent, "bg", "").startsWith("Moved"));

      assertThat(outcome.get()).isInstanceOf(Outcome.Answered.class);
      assertThat(model.lastToolResult()).contains("The user moved it", "job 1");
      assertThat(agent.controls().status().jobs()).isEqualTo(1);
      assertThat(slash(agent, "jobs", "1")).contains("still running\nbegun");
      assertThat(slash(agent, "jobs", "open 1")).isEqualTo("Job 1 listens on no port.");
      assertThat(slash(agent, "jobs", "halt")).startsWith("Use /jobs");
      assertThat(slash(agent, "jobs", "stop 1")).endsWith("stopped");
      assertThat(sleepers(seconds)).isEmpty();

      agent.run("And now?");
      assertThat(model.userTexts()).anyMatch(text -> text.endsWith(": stopped]"));
    }
  }

  private static String slash(Agent agent, String name, String arguments) {
    return ((SlashCommand.Text) Project.slash(agent, name, arguments)).text();
  }
}
