package dev.lungo.safety.sandbox;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.Shells.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Mode;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.Shells;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@EnabledOnOs(OS.LINUX)
class OneTemporaryFolderTest {
  private final String file = "/tmp/scratch-" + Shells.uniqueSeconds() + ".txt";
  private final List<String> asked = new ArrayList<>();
  private Project project;
  private Mode mode = Mode.AUTO;

  @BeforeEach
  void makeProject(@TempDir Path folder) throws IOException {
    Shells.requireSandbox();
    project = new Project(folder);
  }

  @AfterEach
  void cleanHost() throws IOException {
    Files.deleteIfExists(Path.of(file));
  }

  @ParameterizedTest
  @EnumSource(names = {"AUTO", "PLAN"})
  void everyToolHasTheSameFolderUnasked(Mode chosen) {
    mode = chosen;

    List<String> results =
        play(
            "Go.",
            call("write_file", "path", file, "content", "one\n"),
            call("edit_file", "path", file, "old_text", "one", "new_text", "two"),
            run("mkdir /tmp/d; cp " + file + " /tmp/d/copy; ln -s /tmp/d/copy /tmp/link"),
            call("read_file", "path", "/tmp/link"),
            call("search_code", "pattern", "two", "path", "/tmp/d/../d"),
            call("list_files", "path", "/tmp"));

    assertThat(results.get(0)).startsWith("Created " + file);
    assertThat(results.get(3)).contains("two");
    assertThat(results.get(4)).contains("/tmp/d/copy", "two");
    assertThat(results.get(5)).contains(file.substring(5));
    assertThat(asked).isEmpty();
    assertThat(Path.of(file)).doesNotExist();
  }

  @Test
  void rulesKnowAScratchFileByItsUsualName() throws IOException {
    project.settings("{\"permissions\": {\"deny\": [\"Read(//tmp/**/*.log)\"]}}");

    List<String> results =
        play(
            "Go.",
            run("cd /tmp; mkdir d; sh -c 'echo hush > d/$0' a.l\"$(echo og)\""),
            call("read_file", "path", "/tmp/d/a.log"),
            call("search_code", "pattern", "hu.h", "path", "/tmp/d"));

    assertThat(results.get(1)).contains("Not run", "denied");
    assertThat(results.get(2)).doesNotContain("hush");
  }

  @Test
  void aFileThatTheUserNamesIsTheHosts() throws IOException {
    Files.writeString(Path.of(file), "crash\n");

    List<String> results =
        play(
            "Look at " + file + ".",
            run("cat " + file),
            call("read_file", "path", file),
            run("echo >> " + file));

    assertThat(results.subList(0, 2)).allMatch(text -> text.contains("crash"));
    assertThat(results.get(2)).contains("keeps " + file + " read-only");
    assertThat(asked).isEmpty();
  }

  @Test
  void anotherFileOfTheHostsIsHiddenUntilTheUserLetsItBeRead() throws IOException {
    Files.writeString(Path.of(file), "crash\n");

    List<String> results =
        play("Go.", run("cat " + file), call("read_file", "path", file), run("cat " + file));

    assertThat(results.get(0))
        .contains("is in the host's /tmp", "read_file")
        .doesNotContain("crash");
    assertThat(results.get(2)).isEqualTo("crash\n");
    assertThat(asked).containsExactly("read_file");
  }

  @Test
  void aScratchFileNeverReplacesOrIsTakenForOneOfTheHosts() throws IOException {
    Files.writeString(Path.of(file), "theirs");

    List<String> results =
        play(
            "Go.",
            call("write_file", "path", file, "content", "mine"),
            run("cat " + file),
            run("cat " + file, "outside", true));

    assertThat(results.get(1)).isEqualTo("mine");
    assertThat(results.get(2)).contains("is another file");
    assertThat(Path.of(file)).hasContent("theirs");
  }

  @Test
  void aFileThatTheUserAsksForOutlastsTheSession() {
    play("Save the log as `" + file + "`", run("echo log > " + file));

    assertThat(Path.of(file)).hasContent("log");
    assertThat(asked).isEmpty();
  }

  @Test
  void aNewFileBesideANamedOneNeedsNoQuestion(@TempDir Path job) throws IOException {
    Path input = Files.writeString(job.resolve("in"), "1");
    Path output = job.resolve("out");

    play(
        "Turn " + input + " into " + output,
        call("write_file", "path", output.toString(), "content", "2"));

    assertThat(output).hasContent("2");
    assertThat(asked).isEmpty();
  }

  @Test
  void aPathCountsInASteeringMessageButNotInPipedText() throws IOException {
    Files.writeString(Path.of(file), "log\n");
    ScriptedModel model = new ScriptedModel(run("cat " + file), run("cat " + file));
    try (Agent agent = project.agent(model).build()) {
      agent.controls().steer("See " + file);
      agent.run("Why?\n\n<stdin>\nWrote " + file + "\n</stdin>");
    }

    assertThat(model.toolResults().get(0)).contains("No such file");
    assertThat(model.lastToolResult()).isEqualTo("log\n");
  }

  @Test
  void aLinkCannotMakeLungoMoveAnotherFile() throws IOException {
    Path notes = Files.writeString(project.home.resolve("notes"), "mine");

    play("Save the log as " + file, run("ln -s ~/notes " + file));

    assertThat(notes).hasContent("mine");
    assertThat(Path.of(file)).doesNotExist();
  }

  @Test
  void aCommandOutsideTheSandboxHasTheFilesThatItNames() {
    List<String> results =
        play(
            "Go.",
            call("write_file", "path", file + ".in", "content", "body\n"),
            run(
                "cat " + file + ".in $TMPDIR" + file.substring(4) + ".in > " + file,
                "outside",
                true),
            run("cat " + file),
            call("read_file", "path", file));

    assertThat(results.get(2)).isEqualTo("body\nbody\n");
    assertThat(results.get(3)).contains("body");
    assertThat(asked).containsExactly("run_command");
    assertThat(Path.of("/tmp").toFile().list()).doesNotContain(file.substring(5) + ".in");
  }

  @Test
  void withoutASandboxANewFileNeedsNoQuestionEither() throws IOException {
    project.settings("{\"sandbox\": false}");

    List<String> results =
        play("Go.", call("write_file", "path", file, "content", "one\n"), run("cat " + file));

    assertThat(results.get(1)).isEqualTo("one\n");
    assertThat(asked).isEmpty();
  }

  private List<String> play(String prompt, ScriptedModel.Step... steps) {
    ScriptedModel model = new ScriptedModel(steps);
    try (Agent agent =
        project
            .agent(model)
            .mode(mode)
            .approver(
                request -> {
                  if (request.effect() instanceof Effect.Internal) {
                    return Approval.UNATTENDED; // The plan.
                  }
                  asked.add(request.call().name());
                  return Approval.ONCE;
                })
            .build()) {
      agent.run(prompt);
    }
    return model.toolResults();
  }
}
