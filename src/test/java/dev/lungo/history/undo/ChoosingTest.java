package dev.lungo.history.undo;

import static dev.lungo.history.undo.UndoFixture.outside;
import static dev.lungo.history.undo.UndoFixture.run;
import static dev.lungo.history.undo.UndoFixture.write;
import static dev.lungo.testing.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.SlashCommand;
import dev.lungo.testing.Project;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The user chooses what to undo, and can get back whatever an undo replaced. */
class ChoosingTest {
  private Project project;
  private UndoFixture session;

  @BeforeEach
  void start(@TempDir Path temporary) throws Exception {
    project = new Project(temporary);
    project.write("essay.md", "draft\n");
    session = new UndoFixture(project);
  }

  @AfterEach
  void end() {
    session.close();
  }

  @Test
  void whatTheUserSavedDuringACommandIsRedoneAfterLaterTurns() throws Exception {
    session.turnWithUserDuring("true", "echo more >> essay.md; echo mine > idea.md");
    session.text("undo");
    session.turn("Later", write("later", "l"));
    session.text("redo");
    assertThat(project.sh("cat essay.md idea.md later")).isEqualTo("draft\nmore\nmine\nl");
    assertThat(session.text("undo")).contains("Work");
  }

  @Test
  void whatARedoOverwroteIsRecovered() throws Exception {
    session.turn("Edit", run("echo agent > essay.md"));
    session.text("undo");
    project.write("essay.md", "mine\n");
    session.pick(session.slash("redo"), "Overwrite");
    session.turn("Later", run("rm essay.md"));
    assertThat(session.text("recover essay.md")).containsPattern("2. essay.md .* redo of \"Edit\"");
    session.pick(session.interactive("recover"), "redo");
    assertThat(project.read("essay.md")).isEqualTo("mine\n");
  }

  @Test
  void listsFirstAndLetsTheUserLeaveOutAndAdd() throws Exception {
    session.turn(
        "Work",
        write("tool.txt", "t"),
        run("echo more >> essay.md; sleep 60 &"),
        session.meanwhile("touch unknown", says("Done.")));
    SlashCommand.Reply list = session.interactive("undo");
    assertThat(((SlashCommand.Choice) list).title())
        .containsSubsequence(
            "by the agent",
            "delete  tool.txt",
            "yours if",
            "restore essay.md",
            "May be yours",
            "unknown");
    assertThat(project.root.resolve("tool.txt")).exists();

    list = session.pick(session.pick(list, "Leave out essay.md"), "Add unknown");
    session.pick(list, "Undo 2 files");
    assertThat(project.root.toFile().list()).containsExactly("essay.md");
    assertThat(project.read("essay.md")).contains("more");
  }

  @Test
  void undoesOnePathAndThenTheRest() throws Exception {
    session.turn("First", run("mkdir src; touch src/a 'my notes' other; echo 1 >> essay.md"));
    session.turn("Second", write("last", "l"));
    assertThat(session.text("undo essay.md")).contains("part of \"First\"");
    session.text("undo my notes");
    session.text("undo src/");
    assertThat(project.root.toFile().list()).containsExactlyInAnyOrder("essay.md", "other", "last");
    assertThat(session.text("undo essay.md")).isEqualTo("Nothing to undo in essay.md.");

    project.write("essay.md", "mine");
    session.text("undo");
    assertThat(session.text("undo")).contains("deleted  other");
    assertThat(project.read("essay.md")).isEqualTo("mine");
  }

  @Test
  void undoAllAfterAnUndoFinishesThatTurn() {
    session.turn("First", write("first", "1"));
    session.turn(
        "Second", run("touch started; sleep 60 &"), session.meanwhile("touch late", says("Done.")));
    assertThat(session.text("undo")).contains("may be yours: late");
    assertThat(session.text("undo all")).contains("Second", "deleted  late");
    assertThat(project.root.resolve("first")).exists();
    assertThat(session.text("undo all")).contains("First");
  }

  @Test
  void aLogThatGoesOnGrowingDoesNotStopTheUndo() throws Exception {
    session.turn("Test", run("mkdir log; echo 1 > log/dev.log; rm essay.md"));
    project.sh("echo 2 >> log/dev.log");
    assertThat(session.text("undo")).contains("restored essay.md", "later edits: log/dev.log");
    assertThat(project.read("log/dev.log")).isEqualTo("1\n2\n");
  }

  @Test
  void aFileMovedInFromOutsideIsNotDeleted() throws Exception {
    project.sh("echo only > ../old; touch -t 202001010000 ../old");
    session.turn("Fetch", outside("mv ../old ."));
    assertThat(session.text("undo")).contains("may be yours: old");
    assertThat(project.read("old")).isEqualTo("only\n");
  }
}
