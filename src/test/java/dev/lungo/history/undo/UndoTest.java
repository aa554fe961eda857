package dev.lungo.history.undo;

import static dev.lungo.history.undo.UndoFixture.read;
import static dev.lungo.history.undo.UndoFixture.run;
import static dev.lungo.history.undo.UndoFixture.write;
import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Receipt;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.platform.files.Workspace;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.tool.Action;
import dev.lungo.tool.Tool;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What undo covers. */
class UndoTest {
  private Project project;
  private UndoFixture session;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    session = new UndoFixture(project);
  }

  @AfterEach
  void end() {
    session.close();
  }

  @Test
  void takesBackWhatCommandsDidWithoutGitAndRedoesIt() throws Exception {
    project.sh(
        "mkdir -p src/deep empty && echo a > src/deep/a.txt && echo b > b.txt && echo c > c.sh"
            + " && ln -s b.txt link && echo '*.log' > .gitignore && echo old > run.log"
            + " && echo x > 'tab\tand\nnewline é' && echo y > \"$(printf 'latin\\351')\"");
    var before = TreeFixture.describe(project.root);
    session.turn(
        "Tidy up",
        run("rm -r src empty run.log tab* latin*; chmod +x c.sh; ln -sf c.sh link; mv b.txt d.txt"),
        write("new/folder/e.txt", "e\n"));
    var after = TreeFixture.describe(project.root);

    assertThat(session.text("undo"))
        .contains("Tidy up", "restored src/deep/a.txt", "deleted  d.txt");
    assertThat(TreeFixture.describe(project.root)).isEqualTo(before).isNotEqualTo(after);
    assertThat(session.text("undo")).isEqualTo("Nothing to undo.");
    session.text("redo");
    assertThat(TreeFixture.describe(project.root)).isEqualTo(after);
    assertThat(session.text("redo")).isEqualTo("Nothing to redo.");
  }

  @Test
  void modesStayThroughEditOverwriteAndUndo() throws Exception {
    project.sh("echo a > run.sh; chmod 755 run.sh; echo a > key.txt; chmod 600 key.txt");
    for (String name : List.of("run.sh", "key.txt")) {
      Path file = project.root.resolve(name);
      var mode = Files.getPosixFilePermissions(file);
      session.turn(
          "Edit", read(name), call("edit_file", "path", name, "old_text", "a", "new_text", "b"));
      session.turn("Overwrite", write(name, "c\n"));
      for (String text : List.of("c\n", "b\n", "a\n")) {
        assertThat(project.read(name)).isEqualTo(text);
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(mode);
        session.text("undo");
      }
    }
  }

  @Test
  void seesAChangeThatKeepsSizeAndModificationTime() throws Exception {
    project.sh("echo 1 > a.txt; touch -t 202001010000 a.txt; sleep 0.1");
    session.turn("Change", run("echo 2 > a.txt; touch -t 202001010000 a.txt"));
    session.text("undo");
    assertThat(project.read("a.txt")).isEqualTo("1\n");
  }

  @Test
  void restoresInsideAFolderThatWasMadeReadOnly() throws Exception {
    project.write("locked/a.txt", "1");
    var before = TreeFixture.describe(project.root);
    session.turn("Lock", run("echo 2 > locked/a.txt; touch locked/b; chmod -R a-w locked"));
    session.text("undo");
    assertThat(TreeFixture.describe(project.root)).isEqualTo(before);
  }

  @Test
  void coversAddedFoldersAndEditsOutside() throws Exception {
    Path added = Files.createDirectory(project.root.resolveSibling("added"));
    Path outside = Files.writeString(project.root.resolveSibling("outside.txt"), "1");
    try (UndoFixture wide =
        new UndoFixture(
            project, agent -> agent.mode(Mode.BYPASS).set("addDirs", added.toString()))) {
      wide.turn(
          "Spread",
          run("touch '" + added + "/made'"),
          read(outside.toString()),
          write(outside.toString(), "2"));
      assertThat(added.resolve("made")).exists();
      assertThat(outside).hasContent("2");
      wide.text("undo");
    }
    assertThat(added).isEmptyDirectory();
    assertThat(outside).hasContent("1");
  }

  @Test
  void neverWritesThroughALinkThatReplacedAFolder() throws Exception {
    Path elsewhere = Files.createDirectory(project.root.resolveSibling("elsewhere"));
    project.write("dir/a.txt", "a");
    session.turn("Delete", run("rm dir/a.txt"));
    project.sh("rmdir dir; ln -s ../elsewhere dir");
    session.pick(session.slash("undo"), "Overwrite");
    assertThat(elsewhere).isEmptyDirectory();
  }

  @Test
  void theModelIsToldOfUndoAndRedo() {
    session.turn("Write it", write("a.txt", "a"));
    session.text("undo");
    session.text("redo");
    session.turn("Go on");
    assertThat(session.model.userTexts())
        .anyMatch(text -> text.contains("undid") && text.contains("a.txt"))
        .anyMatch(text -> text.contains("restored") && text.contains("a.txt"));
  }

  @Test
  void diffShowsTheLastTurnOrAllAndNoSecrets() throws Exception {
    project.write(".env", "TOKEN=hunter2hunter2\n");
    assertThat(session.text("diff")).isEqualTo("No changes.");
    session.turn("One", write("a.txt", "a\n"));
    session.turn("Two", run("echo b > b.txt; cp .env copy.txt; echo PIN=1234 > new.env"));
    assertThat(session.text("diff"))
        .contains("+++ b/b.txt", "+b", ".env")
        .doesNotContain("a.txt", "hunter2", "1234");
    assertThat(session.text("diff all")).contains("+a", "+b");
  }

  @Test
  void rewindsFilesOrConversationOrBoth() throws Exception {
    session.turn("First", write("a.txt", "1"));
    session.turn("Second", run("rm a.txt; mkdir a.txt; touch a.txt/inner"));
    session.turn("Third", run("rm -r a.txt; echo 3 > a.txt"));

    session.pick(session.pick(session.slash("rewind"), "Second"), "Files only");
    assertThat(project.read("a.txt")).isEqualTo("1");
    assertThat(session.agent.controls().messages().toString()).contains("Third", "undid");

    session.text("redo");
    session.pick(session.pick(session.slash("rewind"), "Third"), "Conversation only");
    assertThat(project.root.resolve("a.txt/inner")).exists();
    assertThat(session.agent.controls().messages().toString())
        .contains("Second")
        .doesNotContain("Third");

    session.pick(session.pick(session.slash("rewind"), "First"), "Files and conversation");
    assertThat(project.root).isEmptyDirectory();
    assertThat(session.agent.controls().messages()).isEmpty();
  }

  @Test
  void overlappingCallsAsOfSubagentsAreEachCountedOnce() throws Exception {
    project.write("a.txt", "1\n");
    Tool slow =
        Tool.of(
            "slow",
            "",
            Nothing.class,
            Tool.Scheduling.PARALLEL,
            (none, turn) ->
                new Action(
                    new Effect.External("", "slow", false, ""),
                    call -> {
                      project.sh(
                          "echo 2 >> a.txt; until grep -q 3 a.txt; do sleep 0.02; done; echo 4 >> a.txt");
                      return ToolOutput.ok("");
                    }));
    Tool edit =
        Tool.of(
            "edit",
            "",
            Nothing.class,
            Tool.Scheduling.PARALLEL,
            (none, turn) -> {
              assertThatCode(
                      () -> Project.await("the command", () -> project.read("a.txt").contains("2")))
                  .doesNotThrowAnyException();
              Workspace workspace = new Workspace(project.root, List.of());
              Effect.Edit planned =
                  workspace.planWrite(
                      project.root.resolve("a.txt"), "3\n".getBytes(StandardCharsets.UTF_8));
              return new Action(
                  planned,
                  call -> {
                    workspace.apply(planned);
                    return ToolOutput.ok("");
                  });
            });
    try (UndoFixture both =
        new UndoFixture(project, agent -> agent.mode(Mode.BYPASS).tool(slow).tool(edit))) {
      Receipt receipt = both.turn("Both", ScriptedModel.calls(call("slow"), call("edit")));
      assertThat(receipt.changes())
          .containsExactly(new Receipt.Change("a.txt", Receipt.Kind.MODIFIED, 2, 1, true));
      both.text("undo");
    }
    assertThat(project.read("a.txt")).isEqualTo("1\n");
  }

  record Nothing() {}

  @Test
  void aSessionUndoesOnlyItsOwnTurns() {
    session.turn("Mine", write("mine.txt", "a"));
    try (UndoFixture other = new UndoFixture(project)) {
      other.turn("Theirs", write("theirs.txt", "b"));
    }
    session.text("undo");
    assertThat(project.root.toFile().list()).containsExactly("theirs.txt");
  }

  @Test
  void bringsBackAWorkspaceThatACommandEmptiedOrThatVanished() throws Exception {
    project.write("dir/a.txt", "a");
    session.turn("Empty", run("rm -r dir"));
    Files.delete(project.root);
    session.text("undo");
    assertThat(project.read("dir/a.txt")).isEqualTo("a");
  }
}
