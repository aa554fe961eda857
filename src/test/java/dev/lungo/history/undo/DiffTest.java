package dev.lungo.history.undo;

import static dev.lungo.history.undo.UndoFixture.run;
import static dev.lungo.history.undo.UndoFixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.FileDiff;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.testing.Project;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiffTest {
  private Project project;
  private UndoFixture session;

  @BeforeEach
  void prepare(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    session = new UndoFixture(project);
  }

  @AfterEach
  void close() {
    session.close();
  }

  private SlashCommand.Patch browse() {
    return (SlashCommand.Patch) session.interactive("diff");
  }

  @Test
  void itOpensOnTheFilesWithTheirSizes() throws Exception {
    project.write("a.txt", "one\n");
    project.write("gone.txt", "x\ny\n");
    project.write("crlf.txt", "x\r\n");
    session.turn(
        "Work",
        run(
            "echo two > a.txt; rm gone.txt; echo x > crlf.txt; printf '\\0' > b.bin; echo K=hunter2hunter2 > .env"));

    assertThat(browse().files().stream().map(file -> file.path() + ": " + file.size()))
        .containsExactly(
            ".env: new secrets",
            "a.txt: +1 -1",
            "b.bin: new binary",
            "crlf.txt: format",
            "gone.txt: deleted -2");
    assertThat(session.text("diff"))
        .startsWith("5 files changed\n")
        .contains("-one\n+two")
        .doesNotContain("hunter2");
  }

  @Test
  void aPathShowsTheLastTurnThatChangedItAndAllShowsEveryTurn() {
    session.turn("One", write("my docs/a.txt", "first\n"));
    session.turn("Two", run("echo second >> 'my docs/a.txt'"), write("c.txt", "other\n"));
    session.turn("Three", write("b.txt", "last\n"));

    assertThat(session.text("diff my docs"))
        .contains(" first\n+second")
        .doesNotContain("other", "last");
    assertThat(session.text("diff all @\"my docs/a.txt\""))
        .contains("+first\n+second")
        .doesNotContain("last");
    assertThat(session.text("diff nothing.txt")).startsWith("No turn changed nothing.txt.");
  }

  @Test
  void aTurnThatOnlyMadeAFolderDoesNotHideTheOneBefore() {
    session.turn("Write", write("a.txt", "text\n"));
    session.turn("Prepare", run("mkdir empty"));

    assertThat(session.text("diff")).contains("+text");
  }

  @Test
  void aMovedFileIsOneEntryAndIsUndoneAsOne() throws Exception {
    project.write("old/Cart.java", "package old;\nclass Cart {}\n");
    project.write("notes.txt", "notes\n");
    session.turn(
        "Move",
        run(
            "mkdir new; sed s/old/new/ old/Cart.java > new/Cart.java; rm old/*; mv notes.txt read.me"));

    assertThat(browse().files().stream().map(FileDiff::size))
        .containsExactly("moved +1 -1", "moved");
    assertThat(session.text("diff old")).contains("--- a/old/Cart.java\n+++ b/new/Cart.java");
    session.pick(session.agent.controls().run(browse().files().get(1).undo(), ""), "Undo 2 files");
    assertThat(project.read("notes.txt")).isEqualTo("notes\n");
    assertThat(browse().files().stream().map(FileDiff::path)).containsExactly("new/Cart.java");
  }

  @Test
  void aRenamedClassIsAMoveButAnUnrelatedFileOfTheSameNameIsNot() throws Exception {
    project.write("Cart.java", "class Cart {\n  int total;\n}\n");
    project.write("a/index.js", "one\n");
    session.turn(
        "Rename",
        run(
            "sed s/Cart/Bag/ Cart.java > Bag.java; mkdir b; echo two > b/index.js; rm Cart.java a/*"));

    assertThat(browse().files().stream().map(FileDiff::size))
        .containsExactly("moved +1 -1", "deleted -1", "new +1");
  }

  @Test
  void aNewFileIsNoMoveOfTheEmptyOneThatHeldItsFolder() throws Exception {
    project.write("docs/.gitkeep", "");
    session.turn("Fill", run("echo text > docs/guide.md; rm docs/.gitkeep"));

    assertThat(browse().files().stream().map(FileDiff::size))
        .containsExactly("deleted -0", "new +1");
  }

  @Test
  void aSecretsFileThatWasMovedAndChangedIsStillNotShown() throws Exception {
    project.write("a/.env", "K=1\n");
    session.turn("Move", run("mkdir b; mv a/.env b; echo L=2 >> b/.env"));

    assertThat(session.text("diff")).contains("moved secrets").doesNotContain("K=1", "L=2");
  }

  @Test
  void anEditorGetsOnlyTheListOfAThousandFilesAndAScriptGetsEverything() {
    session.turn("Many", run("for n in $(seq 1000); do echo text$n > f$n; done"));

    assertThat(browse().files()).hasSize(1000);
    assertThat(browse().unified()).contains("and 800 more", "/diff PATH").doesNotContain("+text");
    assertThat(session.text("diff")).contains("+text1000\n");
  }

  @Test
  void rewindLastAsksOnlyIfTheTurnChangedFiles() {
    session.turn("Write", write("a.txt", "text\n"));
    session.turn("Only talk");

    assertThat(session.slash("rewind last"))
        .isInstanceOfSatisfying(
            SlashCommand.Switched.class, reply -> assertThat(reply.draft()).isEqualTo("Only talk"));
    session.pick(session.slash("rewind last"), "Files and conversation");
    assertThat(project.root.resolve("a.txt")).doesNotExist();
  }
}
