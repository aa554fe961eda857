package dev.lungo.builtin.compiler.lsp;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.calls;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.agent.AgentBuilder;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.platform.process.Shell;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.ScriptedModel.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The protocol's hard cases, with {@link FakeLanguageServer} in the place of ty. */
@DisabledOnOs(OS.WINDOWS)
class LanguageServersTest {
  private Project project;
  private Path programs;
  private Path pids;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    programs = Files.createDirectory(temporary.resolve("bin"));
    pids = Files.createFile(temporary.resolve("pids"));
    project.environment.put("LUNGO_LSP_PATH", programs.toString());
    project.write("cart.py", "def total():\n    pass\nbroken()\n");
    project.write("till é.py", "total()\n# end\n");
  }

  private void install(Path program, String script) throws IOException {
    Files.createDirectories(program.getParent());
    assertThat(Files.writeString(program, "#!/bin/sh\n" + script).toFile().setExecutable(true))
        .isTrue();
  }

  private String fake(String manner) {
    return Stream.of(
            System.getProperty("java.home") + "/bin/java",
            "-XX:TieredStopAtLevel=1",
            "-Xlog:disable",
            "-cp",
            System.getProperty("java.class.path"),
            FakeLanguageServer.class.getName(),
            manner,
            pids.toString())
        .map(Shell::quote)
        .reduce("exec", (line, word) -> line + " " + word);
  }

  private void install(String manner) throws IOException {
    install(programs.resolve("ty"), fake(manner));
  }

  private AgentBuilder agent(ScriptedModel model) {
    return project
        .agent(model)
        .mode(Mode.BYPASS)
        .set("sandbox.enabled", "false")
        .set("trust", "true")
        .set("compiler.wait", "5m");
  }

  private static ScriptedModel script(Step... steps) {
    return new ScriptedModel(
            calls(call("read_file", "path", "cart.py"), call("read_file", "path", "till é.py")))
        .then(steps);
  }

  /** The results of the steps. */
  private List<String> play(Step... steps) {
    ScriptedModel model = script(steps);
    try (Agent agent = agent(model).build()) {
      agent.run("Do the task.");
    }
    return model.toolResults().subList(2, model.toolResults().size());
  }

  private static Step edit(String file, String from, String to) {
    return call("edit_file", "path", file, "old_text", from, "new_text", to);
  }

  private static Step append(String line) {
    return edit("till é.py", "# end", line + "\n# end");
  }

  private List<Long> started() throws IOException {
    return Files.readAllLines(pids).stream().map(Long::valueOf).toList();
  }

  private void awaitAllEnded() throws Exception {
    Project.await(
        "the end", () -> started().stream().allMatch(pid -> ProcessHandle.of(pid).isEmpty()));
  }

  private static String doctor(Agent agent) {
    return ((SlashCommand.Text) Project.slash(agent, "doctor", "")).text();
  }

  @ParameterizedTest
  @ValueSource(strings = {"pull", "push", "register", "cancel"})
  void onlyNewErrorsAreReportedInTheFileAndItsCallers(String manner) throws Exception {
    install(manner);

    List<String> results =
        play(
            edit("cart.py", "def total", "\ndef total"),
            edit("cart.py", "def total():\n    pass", "def all():\n    pass\ntypo()"),
            edit("cart.py", "typo()", "def total():\n    pass"));

    assertThat(results.get(0)).doesNotContain("error");
    assertThat(results.get(1))
        .endsWith("errors:\ncart.py:4: unknown typo\ntill é.py:1: unknown total");
    assertThat(results.get(2)).doesNotContain("error");
    assertThat(started()).hasSize(1);
    awaitAllEnded();
  }

  @Test
  void theServerSeesWhatCommandsAndTheUserDid() throws Exception {
    install("pull");
    project.write("shop/pyproject.toml", "");
    project.write("shop/old.py", "");

    List<String> results =
        play(
            append("total()"),
            call("run_command", "command", "echo 'def made(): pass' > made.py"),
            append("made()"),
            request -> {
              project.write("shop/old.py", "def saved(): pass\n");
              return append("saved()").reply(request);
            },
            call("run_command", "command", "echo 'def gone(): pass' > shop/old.py"),
            append("gone()"),
            call("run_command", "command", "echo 'def last(): pass' >> made.py"),
            append("# seen"),
            call("run_command", "command", "rm made.py"),
            append("last()"));

    assertThat(results.subList(0, 9)).noneMatch(text -> text.contains("error"));
    assertThat(results.get(9)).endsWith("errors:\ntill é.py:7: unknown last");
  }

  @Test
  void aFileThatTheServerRefusesLeavesTheOthersChecked() throws Exception {
    install("pull");
    project.write("stray.py", "total()\n");

    List<String> results = play(edit("cart.py", "def total", "def all"));

    assertThat(results.get(0)).endsWith("errors:\ntill é.py:1: unknown total");
    assertThat(started()).hasSize(1);
  }

  @Test
  void anUndoIsSeenToo() throws Exception {
    install("pull");
    ScriptedModel model =
        script(
            edit("cart.py", "broken()", "def extra():\n    pass"),
            ScriptedModel.says("Done."),
            append("extra()"));
    try (Agent agent = agent(model).build()) {
      agent.run("Do the task.");
      Project.slash(agent, "undo", "");
      agent.run("Go on.");
    }

    assertThat(model.lastToolResult()).endsWith("errors:\ntill é.py:2: unknown extra");
  }

  @Test
  void aServerThatWasKilledIsStartedAgain() throws Exception {
    install("pull");

    List<String> results =
        play(
            append("total()"),
            request -> {
              ProcessHandle first = ProcessHandle.of(started().get(0)).orElseThrow();
              first.destroyForcibly();
              Project.await("its end", () -> !first.isAlive());
              return append("typo()").reply(request);
            });

    assertThat(results.get(1)).endsWith("unknown typo");
    assertThat(project.notices()).noneMatch(text -> text.contains("does not check"));
  }

  @ParameterizedTest
  @CsvSource({
    "crash, it ended",
    "flood, it sent more than 64 MB",
    "huge, it sent more than 64 MB",
    "garbage, it does not follow the protocol"
  })
  void aServerThatFailsTwiceIsGivenUpAndOnlyTheUserIsTold(String manner, String reason)
      throws Exception {
    install(manner);

    List<String> results = play(append("typo()"), append("other()"));
    Project.await("the notice", () -> project.notices().toString().contains("does not check"));

    assertThat(results).allMatch(text -> text.startsWith("Edited") && !text.contains("error"));
    assertThat(project.notices())
        .filteredOn(text -> text.startsWith("ty does not check edits, because " + reason))
        .hasSize(1);
    assertThat(started()).hasSize(2);
    awaitAllEnded();
  }

  @Test
  void aServerThatHangsHoldsUpNeitherTheEditNorTheEnd() throws Exception {
    install("hang");
    ScriptedModel model =
        script(
            request -> {
              Project.await("the start", () -> !started().isEmpty());
              return append("typo()").reply(request);
            });
    try (Agent agent = agent(model).set("compiler.wait", "1s").build()) {
      agent.run("Do the task.");
    }

    assertThat(model.lastToolResult()).startsWith("Edited").doesNotContain("error");
    awaitAllEnded();
  }

  @Test
  void aProgramThatIsNoServerIsPassedOverInSilenceButDoctorNamesIt() throws Exception {
    install(programs.resolve("ty"), "echo 'not installed' >&2");
    project.write("main.go", "package main\n");
    try (Agent agent = agent(new ScriptedModel()).build()) {
      assertThat(doctor(agent))
          .contains("Python: ty does not check edits, because it ended")
          .contains("Go: none; it needs gopls");
    }
    install(programs.resolve("pyright-langserver"), fake("pull"));

    assertThat(play(append("typo()")).get(0)).endsWith("unknown typo");
    assertThat(project.notices()).noneMatch(text -> text.contains("does not check"));
    try (Agent agent = agent(new ScriptedModel()).build()) {
      assertThat(doctor(agent)).contains("Python: " + programs.resolve("pyright-langserver"));
    }
  }

  @Test
  void withNoSandboxAProjectsOwnServerRunsOnlyIfItIsTrusted() throws Exception {
    install(project.root.resolve(".venv/bin/ty"), fake("pull"));
    ScriptedModel model = script(append("other()"));
    try (Agent agent = agent(model).set("trust", "false").build()) {
      agent.run("Do the task.");
      assertThat(doctor(agent)).contains("the project is not trusted");
    }

    assertThat(started()).isEmpty();
    assertThat(play(append("typo()")).get(0)).endsWith("unknown typo");
  }

  @Test
  void theSettingTurnsThemOff() throws Exception {
    install("pull");
    project.settings("{\"compiler\": {\"languageServers\": false}}");

    assertThat(play(append("typo()")).get(0)).doesNotContain("error");
    assertThat(started()).isEmpty();
  }
}
