package dev.lungo.builtin.shell;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.calls;
import static dev.lungo.testing.Shells.after;
import static dev.lungo.testing.Shells.play;
import static dev.lungo.testing.Shells.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Message;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the model is told of a command that is long, slow, or follows a failed edit. */
class CommandOutputTest {
  private static final String NOISY =
      "seq -f 'line %g is fine' 1500; echo 'line 7 is odd'; seq -f 'line %g is fine' 1500";

  private Project project;

  @BeforeEach
  void makeProject(@TempDir Path folder) throws IOException {
    project = new Project(folder);
  }

  @Test
  void checkIsCondensedAndItsGapsCanBeRead() throws IOException {
    project.write("test.sh", NOISY);
    ScriptedModel.Step readSaved =
        request -> {
          String cut =
              ((Message.ToolResult) request.messages().get(request.messages().size() - 1)).text();
          String name = cut.replaceAll("(?s).*(saved:\\d+).*", "$1");
          return call("read_file", "path", name, "offset", 1500, "limit", 1).reply(request);
        };

    ScriptedModel model = play(project, run("sh test.sh"), readSaved);

    assertThat(model.toolResults().get(0))
        .startsWith("line 1 is fine\n")
        .contains("[… 3-1500]\nline 7 is odd\n")
        .hasSizeLessThan(400);
    assertThat(model.lastToolResult()).contains("line 1500 is fine");
  }

  @Test
  void longRunGetsLessRoomIfItsTestsPassed() throws IOException {
    StringBuilder log = new StringBuilder();
    Random random = new Random(1);
    for (int line = 0; line < 900; line++) {
      log.append("[WARNING] bean ");
      random.ints(60, 'g', 'z').forEach(log::appendCodePoint);
      log.append('\n');
    }
    project.write("log.txt", log.toString());
    project.write(
        "test.sh",
        "cat log.txt; echo \"[INFO] Tests run: 9, Failures: $1, Errors: 0, Skipped: 0\"");

    ScriptedModel model = play(project, run("sh test.sh 0"), run("sh test.sh 1"));

    assertThat(model.toolResults().get(0))
        .contains("Tests run: 9", "for lack of room", "saved:")
        .hasSizeLessThan(12_000);
    assertThat(model.toolResults().get(1)).hasSizeGreaterThan(24_000);
  }

  @Test
  void textThatWasAskedForIsWholeWhateverTheStatus() throws Exception {
    project.sh("seq -f 'test_%g ... ok' 1500 > old.log");

    assertThat(play(project, run("sed -n 1,1500p old.log; exit 1")).lastToolResult())
        .isEqualTo(project.read("old.log") + "[exit 1]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cat a.py && sh test.sh",
        "sh test.sh; sed -n 1,3000p a.py",
        "sh test.sh | tail -1600; cat a.py | head -3000; sh test.sh",
        "bash -c 'sh show.sh; sh test.sh'"
      })
  void readThatIsJoinedToACheckIsWhole(String line) throws Exception {
    project.write("test.sh", line.contains("tail") ? NOISY.replace("1500", "20") : NOISY);
    project.write("show.sh", "cat a.py");
    project.sh("seq -f 'value_%g = 1' 1400 | sed G > a.py");

    String result = play(project, run(line)).lastToolResult();

    assertThat(result).contains(project.read("a.py"), "line 7 is odd");
    assertThat(result.length() - project.read("a.py").length()).isLessThan(2000);
  }

  @Test
  void longReadAndLongFailureShareTheRoom() throws Exception {
    project.write("test.sh", "seq -f 'a.c:%g:1: error: no' 3000 | sed 's/.*:\\(.*\\):1.*/& \\1/'");
    project.sh("seq -f 'the value_%g = 1' 9000 > a.py");

    assertThat(play(project, run("cat a.py; sh test.sh")).lastToolResult())
        .contains("value_600 ", "value_9000 ", "a.c:1:1", "for lack of room")
        .doesNotContain("characters left out");
  }

  @Test
  void jobsOutputIsCondensedToo() throws IOException {
    project.write("test.sh", "until [ -e go ]; do sleep 0.05; done; " + NOISY + "; exit 4");

    ScriptedModel model =
        play(
            project,
            run("sh test.sh", "background", true, "timeout", 1),
            after(() -> project.write("go", ""), call("job", "action", "wait")));

    assertThat(model.lastToolResult()).contains("line 7 is odd", "exit 4").hasSizeLessThan(500);
  }

  @ParameterizedTest
  @ValueSource(strings = {"echo working; sleep 0.1", ":"})
  void commandThatIsStillAtWorkBecomesAJob(String work) throws IOException {
    project.write("test.sh", "until [ -e go ]; do " + work + "; done; echo finished");

    ScriptedModel model =
        play(
            project,
            run("sh test.sh", "timeout", 2),
            after(() -> project.write("go", ""), call("job", "action", "wait")));

    assertThat(model.toolResults().get(0)).contains("Not done after 2 s", "now job 1");
    assertThat(model.lastToolResult()).contains("finished", "exit 0");
    assertThat(project.events(AgentEvent.TurnEnded.class).get(0).receipt().warnings())
        .noneMatch(warning -> warning.contains("test.sh"));
  }

  @Test
  void checkThatOutlastsItsTimeoutAndTheTurnIsUnfinished() throws IOException {
    project.write("test.sh", "while :; do echo working; sleep 0.1; done");
    project.write("lint.sh", "true");

    play(project, run("sh test.sh", "timeout", 1), run("sh lint.sh"));

    assertThat(project.events(AgentEvent.TurnEnded.class).get(0).receipt().warnings())
        .contains("did not finish, and not seen to pass since: sh test.sh");
  }

  @Test
  void commandDoesNotRunAfterAFailedEditOfItsReply() throws IOException {
    project.write("a.txt", "one\n");

    ScriptedModel model =
        play(
            project,
            calls(
                call("read_file", "path", "a.txt"),
                run("touch before"),
                call("edit_file", "path", "a.txt", "old_text", "absent", "new_text", "two"),
                call("write_file", "path", "b.txt", "content", "b"),
                run("touch skipped")),
            calls(run("false"), call("read_file", "path", "missing"), run("touch later")));

    assertThat(model.toolResults().get(4)).startsWith("Not run: an earlier edit");
    assertThat(project.root.toFile().list()).containsOnly("a.txt", "b.txt", "before", "later");
  }

  @Test
  void workdirHoldsForOneCommand() throws IOException {
    project.write("sub/inner", "");

    ScriptedModel model =
        play(
            project,
            run("ls", "workdir", "sub"),
            run("ls"),
            run("pwd", "workdir", "/usr"),
            run("ls", "workdir", "nowhere"));

    assertThat(model.toolResults())
        .containsExactly("inner\n", "sub\n", "/usr\n", "Error: workdir nowhere is not a folder.");
  }

  /** The key is in no file, so only its header shows what it is. */
  @ParameterizedTest
  @ValueSource(strings = {"show", "test"})
  void keyWhoseHeaderIsLeftOutIsStillHidden(String script) throws IOException {
    byte[] random = new byte[4800];
    new Random(1).nextBytes(random);
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(random);
    project.write("reversed", new StringBuilder(body).reverse() + "\n");
    String header = "echo '-----BEGIN PRIVATE'' KEY-----'";
    project.write(
        script + ".sh",
        ("for n in 1 2 3; do seq 9000; " + header + "; done; ")
            + "tac reversed | rev; echo '-----END PRIVATE KEY-----'");

    String result = play(project, run("sh " + script + ".sh")).lastToolResult();

    assertThat(result).contains("[secret:private-key").doesNotContain(body.lines().toList());
  }
}
