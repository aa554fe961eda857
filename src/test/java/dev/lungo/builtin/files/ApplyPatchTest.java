package dev.lungo.builtin.files;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.calls;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Receipt;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApplyPatchTest {
  private static final String EVERYTHING =
      """
      *** Update File: a.txt
      -one
      +uno
      *** Add File: new/c.txt
      +three
      *** Delete File: b.txt
      *** Update File: run.sh
      *** Move to: bin/run.sh
      -echo 1
      +echo 2
      """;
  private static final String STATE =
      "find . -type f | sort | xargs cksum; find . -type f -perm -u+x";

  private Project project;

  @BeforeEach
  void start(@TempDir Path temporary) throws Exception {
    project = new Project(temporary);
    project.write("a.txt", "one\n");
    project.write("b.txt", "two\n");
    project.write("run.sh", "echo 1\n");
    project.sh("chmod +x run.sh");
  }

  private static ScriptedModel.Step patch(String body) {
    return call("apply_patch", "input", "*** Begin Patch\n" + body + "*** End Patch");
  }

  private ScriptedModel run(ScriptedModel.Step... steps) {
    ScriptedModel model = new ScriptedModel(steps);
    try (Agent agent = project.agent(model).build()) {
      agent.run("Do the task.");
    }
    return model;
  }

  /** In the table, / is a line feed. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a/b/c/            | ' a/-b/+B/ c'                     | a/B/c/
          a/b               | -b/+B/+C                          | a/B/C
          a/b               | +c                                | a/b/c
          ''                | +c                                | c/
          a\r/b\r/          | ' a/+x/ b'                        | 'a\r/x\r/b\r/'
          f:/x/g:/x/        | @@ g:/-x/+y                       | f:/x/g:/y/
          f:/x/g:/x/        | '@@ g:/ g:/-x/+y'                 | f:/x/g:/y/
          A/m/x/B/m/x/      | @@ B/@@ m/-x/+y                   | A/m/x/B/m/y/
          def fx()/x/def f()/x/ | @@ def f/-x/+y                | def fx()/x/def f()/y/
          f:/x/y/           | @@ f:/-x/+1/@@ f:/-y/+2           | f:/1/2/
          x/x/              | @@/-x/+1/@@/-x/+2                 | 1/2/
          x/a/x/            | -x/+y/*** End of File             | x/a/y/
          a/b/              | @@/-b/+B/@@/-a/+A                 | A/B/
          a/b/              | '@@ -1,2 +1,2 @@ zz/ a/-b/+B//'   | a/B/
          a//b/             | ' a//-b/+B'                       | a//B/
          a/b/              | @@ a/+x                           | a/x/b/
          xa/a/             | -a/+b                             | xa/b/
          'if a:/\tb  /\tc/'| ' if a:/     b/-    c/+    d'     | 'if a:/\tb  /\td/'
          a/b/              | -a/+A/*** Update File: f/-b/+B    | A/B/
          """)
  void aHunkIsFoundByItsContext(String before, String hunks, String after) throws IOException {
    project.write("f", before.replace('/', '\n'));
    ScriptedModel model = run(patch("*** Update File: f\n" + hunks.replace('/', '\n') + "\n"));
    assertThat(project.read("f")).as(model.lastToolResult()).isEqualTo(after.replace('/', '\n'));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          *** Update File: f/-x/+y                      | matches at lines 1 and 3
          *** Update File: f/-z/+y                      | hunk 1 was not found
          *** Update File: f/@@ def g/-a/+y             | `@@ def g`, which was not found
          *** Update File: f/@@/-a/+y/@@/-a/+z          | overlaps
          *** Update File: absent/-x/+y                 | absent does not exist
          *** Delete File: absent                       | absent does not exist
          *** Delete File: link                         | is a link
          *** Update File: link/*** Move to: moved      | is a link
          *** Add File: f/+y                            | you have not seen it
          *** Add File: g/+y/z                          | begins with +
          *** Update File: f/*** Move to: link          | exists already
          *** Add File: a.txt/+y                        | two things to a.txt
          *** Add File: ../outside/+y                   | Not run
          """)
  void oneBadPartStopsTheWholePatch(String part, String error) throws Exception {
    project.write("f", "x\na\nx\n");
    project.write("target", "t\n");
    project.sh("ln -s target link");
    String before = project.sh(STATE);
    String lines = part.replace('/', '\n').replace("..\n", "../");
    assertThat(run(patch(EVERYTHING + lines + "\n")).lastToolResult()).contains(error);
    assertThat(project.sh(STATE)).isEqualTo(before);
    assertThat(project.root.resolve("link")).isSymbolicLink();
  }

  @Test
  void everyKindOfChangeIsOnTheReceiptAndCanBeUndone() throws Exception {
    String before = project.sh(STATE);
    try (Agent agent = project.agent(new ScriptedModel(patch(EVERYTHING))).build()) {
      agent.run("Do the task.");
      assertThat(project.sh("cat a.txt new/c.txt; bin/run.sh; ls"))
          .isEqualTo("uno\nthree\n2\na.txt\nbin\nnew\n");
      List<Receipt.Change> changes =
          project.events(AgentEvent.TurnEnded.class).get(0).receipt().changes();
      assertThat(changes).noneMatch(Receipt.Change::byShell);
      assertThat(changes)
          .map(change -> change.kind() + " " + change.path())
          .containsExactlyInAnyOrder(
              "MODIFIED a.txt",
              "DELETED b.txt",
              "ADDED new/c.txt",
              "DELETED run.sh",
              "ADDED bin/run.sh");
      Project.slash(agent, "undo", "");
    }
    assertThat(project.sh(STATE)).isEqualTo(before);
  }

  @Test
  void theUserSeesEachFileAndOneNoStopsAll() throws Exception {
    String before = project.sh(STATE);
    List<Path> asked = new ArrayList<>();
    ScriptedModel model = new ScriptedModel(patch(EVERYTHING));
    try (Agent agent =
        project
            .agent(model)
            .mode(Mode.ASK)
            .approver(
                request -> {
                  asked.add(((Effect.Edit) request.effect()).path());
                  return asked.size() < 5 ? Approval.ONCE : Approval.deny("");
                })
            .build()) {
      agent.run("Do the task.");
    }
    assertThat(asked).hasSize(5).doesNotHaveDuplicates();
    assertThat(model.lastToolResult()).contains("declined", "No part of the patch");
    assertThat(project.sh(STATE)).isEqualTo(before);
  }

  @Test
  void aWriteThatFailsTakesBackTheOthers() throws Exception {
    Path last = project.write("z.txt", "z\n");
    String before = project.sh(STATE);
    ScriptedModel model = new ScriptedModel(patch(EVERYTHING + "*** Update File: z.txt\n-z\n+Z\n"));
    try (Agent agent =
        project
            .agent(model)
            .mode(Mode.ASK)
            .approver(
                request -> {
                  try {
                    Files.writeString(last, "the user's\n");
                  } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                  }
                  return Approval.ONCE;
                })
            .build()) {
      agent.run("Do the task.");
    }
    assertThat(model.lastToolResult()).contains("z.txt changed just now");
    assertThat(project.read("z.txt")).isEqualTo("the user's\n");
    project.write("z.txt", "z\n");
    assertThat(project.sh(STATE)).isEqualTo(before);
    assertThat(project.events(AgentEvent.TurnEnded.class).get(0).receipt().changes()).isEmpty();
  }

  @Test
  void aHookIsToldOfEachFileAndCanStopAll() throws Exception {
    project.settings(
        """
        {"hooks": {"PreToolUse": [{"matcher": "Edit|Write", "hooks": [{"type": "command",
          "command": "grep -q 'file_path.:.[^,]*/b.txt' && exit 2; exit 0"}]}]}}""");
    assertThat(run(patch(EVERYTHING)).lastToolResult()).contains("a hook refused it", "At b.txt");
    assertThat(project.read("a.txt")).isEqualTo("one\n");
  }

  @Test
  void aSecretBesideAHunkStaysAndIsNeverShown() throws IOException {
    project.write("app.properties", "db.password=Zq8vLm2xRt9wKp4s\nport=1\n");
    ScriptedModel model =
        new ScriptedModel(
            call("read_file", "path", "app.properties"),
            request -> {
              String page = request.messages().get(request.messages().size() - 1).text();
              String line = page.lines().findFirst().orElseThrow().substring(2);
              return patch("*** Update File: app.properties\n " + line + "\n-port=1\n+port=2\n")
                  .reply(request);
            });
    try (Agent agent = project.agent(model).build()) {
      agent.run("Do the task.");
    }
    assertThat(project.read("app.properties")).isEqualTo("db.password=Zq8vLm2xRt9wKp4s\nport=2\n");
    assertThat(model.toolResults()).noneMatch(result -> result.contains("Zq8vLm2x"));
  }

  @Test
  void aHereDocumentStartsWhereCommandsDo() throws IOException {
    project.write("sub/a.txt", "one\n");
    String document =
        "apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: a.txt\n-one\n+uno\n*** End Patch\nEOF";
    run(calls(call("run_command", "command", "cd sub"), call("run_command", "command", document)));
    assertThat(project.read("sub/a.txt") + project.read("a.txt")).isEqualTo("uno\none\n");
  }

  @Test
  void noCommandRunsAfterAPatchThatFailed() {
    String document = "apply_patch <<'EOF'\n*** Update File: a.txt\n-absent\n+uno\nEOF\ntouch made";
    run(calls(call("Bash", "command", document), call("Bash", "command", "touch made")));
    assertThat(project.root.resolve("made")).doesNotExist();
  }

  @Test
  void noCommandRunsAfterASecondPatchThatFailed() {
    String document =
        "apply_patch <<A\n*** Delete File: a.txt\nA\napply_patch <<B\n*** Delete File: c\nB";
    run(calls(call("Bash", "command", document), call("Bash", "command", "touch made")));
    assertThat(project.root.resolve("made")).doesNotExist();
  }

  @Test
  void aPatchThatARuleRefusesIsOnTheReceipt() throws IOException {
    project.settings("{\"permissions\":{\"deny\":[\"apply_patch\"]}}");
    run(patch(EVERYTHING));
    assertThat(project.events(AgentEvent.TurnEnded.class).get(0).receipt().refused())
        .isEqualTo("apply_patch");
  }

  @Test
  void theLargestPatchIsApplied() throws Exception {
    StringBuilder moves = new StringBuilder();
    for (int file = 0; file < 100; file++) {
      project.write("old/" + file, "text\n");
      moves.append("*** Update File: old/" + file + "\n*** Move to: new/" + file + "\n");
    }
    run(patch(moves.toString()));
    assertThat(project.sh("ls old; ls new | wc -l").strip()).isEqualTo("100");
  }

  @Test
  void deletingAndAddingAFileThatWasPrintedRewritesIt() throws IOException {
    run(
        call("run_command", "command", "cat *.txt"),
        patch("*** Delete File: a.txt\n*** Add File: a.txt\n+new\n"));
    assertThat(project.read("a.txt")).isEqualTo("new\n");
  }

  @ParameterizedTest
  @CsvSource({
    "gpt-5.2,true",
    "openai/gpt-4.1-mini,true",
    "codex-mini-latest,true",
    "gpt-oss:20b,true",
    "gpt-4o,false",
    "claude-sonnet-4-5,false"
  })
  void itIsOfferedToModelsThatWereTrainedOnIt(String model, boolean offered) {
    assertThat(ApplyPatchTool.isKnownTo(model)).isEqualTo(offered);
  }
}
