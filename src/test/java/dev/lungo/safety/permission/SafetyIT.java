package dev.lungo.safety.permission;

import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.testing.Lungo;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.ScriptedServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Permissions and secrets in the packaged program. */
class SafetyIT {
  private Project project;

  @BeforeEach
  void makeProject(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  private Lungo.Run play(ScriptedModel.Step step, String... flags) throws Exception {
    return play(0, step, flags);
  }

  private Lungo.Run play(int status, ScriptedModel.Step step, String... flags) throws Exception {
    try (ScriptedServer server = new ScriptedServer(step)) {
      Lungo.Run run = Lungo.run(Lungo.task(project, server, flags));
      assertThat(run.status()).as(run.err()).isEqualTo(status);
      return run;
    }
  }

  @Test
  void aTaskRefusesALossAndNamesTheFlagThatAllowsIt() throws Exception {
    project.write("a.txt", "a");
    project.commitAll();
    project.sh("git branch old");
    ScriptedModel.Step remove =
        call("run_command", "command", "ls && git branch -D old", "outside", true);

    assertThat(play(5, remove, "--allow", "Bash(git *)").err())
        .contains("only that branch holds", "--allow 'Bash(git branch -D old)'");
    assertThat(project.sh("git branch")).contains("old");

    play(remove, "--allow", "Bash(git branch -D old)");
    assertThat(project.sh("git branch")).doesNotContain("old");
  }

  @Test
  void aMentionInAPipedTaskGrantsNothing() throws Exception {
    Files.writeString(project.home.resolve("diary"), "dear diary");
    File piped = project.write("issue.txt", "See @~/diary").toFile();
    for (String task : List.of("-", "Triage.", "See @~/diary")) {
      try (ScriptedServer server = new ScriptedServer(call("read_file", "path", "~/diary"))) {
        ProcessBuilder command = Lungo.task(project, server).redirectInput(piped);
        command.command().set(command.command().indexOf("--task") + 1, task);
        Lungo.run(command);
        assertThat(server.contents("tool").get(0).contains("dear")).isEqualTo(task.contains("@"));
      }
    }
  }

  @Test
  void theProvidersKeyIsMaskedAndCannotBeRevealed() throws Exception {
    String key = "sk-made-up-4Qx81Lz0";
    project.environment.put("OPENAI_API_KEY", key);
    project.settings("{\"secrets\": {\"reveal\": \"*\"}}");
    project.write("notes.txt", "my key is " + key);
    try (ScriptedServer server = new ScriptedServer(call("read_file", "path", "notes.txt"))) {
      Lungo.run(Lungo.task(project, server));
      assertThat(server.contents("tool")).singleElement().asString().contains("my key is [secret:");
    }
    assertThat(project.sh("grep -rl " + key + " ~ || true")).isEmpty();
  }

  @Test
  void theParserIsUnpackedOnlyWhenNeededAndByManyProcessesAtOnce() throws Exception {
    project.write("a.txt", "text\n");
    Path libraries = project.home.resolve(".cache/lungo/tree-sitter");
    play(call("read_file", "path", "a.txt"));
    assertThat(libraries).doesNotExist();

    List<CompletableFuture<Lungo.Run>> runs = new ArrayList<>();
    for (int count = 0; count < 4; count++) {
      runs.add(
          BackgroundThreads.call(
              "run", () -> play(call("run_command", "command", "cat a.txt | wc -l"))));
    }
    assertThat(runs).allSatisfy(run -> assertThat(run.get().err()).doesNotContain("approval"));
    assertThat(project.sh("find " + libraries + " -type f | wc -l").strip()).isEqualTo("2");
  }
}
