package dev.lungo.history.undo;

import static dev.lungo.history.undo.UndoFixture.read;
import static dev.lungo.history.undo.UndoFixture.run;
import static dev.lungo.history.undo.UndoFixture.write;
import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.Receipt;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.testing.Project;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Undo leaves the user's own edits alone. */
class UsersEditsTest {
  private Project project;
  private UndoFixture session;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    project.write("a.txt", "1\n2\n3\n4\n5\n");
    project.write("b.txt", "b\n");
    session = new UndoFixture(project);
  }

  @AfterEach
  void end() {
    session.close();
  }

  @Test
  void leavesALaterCommitTheIndexAndTheStashAlone() throws Exception {
    project.commitAll();
    session.turn("Edit", read("a.txt"), write("a.txt", "agent\n"));
    assertThat(project.read("a.txt")).isEqualTo("agent\n");
    project.sh("echo user > b.txt; git commit -qm mine b.txt; echo s > s; git add s");
    var git = TreeFixture.describe(project.root.resolve(".git"));
    session.text("undo");
    assertThat(project.read("a.txt")).isEqualTo("1\n2\n3\n4\n5\n");
    assertThat(project.read("b.txt")).isEqualTo("user\n");
    assertThat(TreeFixture.describe(project.root.resolve(".git"))).isEqualTo(git);
  }

  @Test
  void aConflictIsShownAndOverwritesNothingUntilTheUserChooses() throws Exception {
    session.turn(
        "Edit", read("a.txt"), write("a.txt", "agent\n"), read("b.txt"), write("b.txt", "agent\n"));
    project.write("a.txt", "user\n");
    SlashCommand.Reply conflict = session.slash("undo");
    assertThat(((SlashCommand.Choice) conflict).title())
        .contains("conflict in a.txt", "-agent", "+user");
    assertThat(project.read("a.txt") + project.read("b.txt")).isEqualTo("user\nagent\n");

    session.pick(conflict, "Keep the later edits");
    assertThat(project.read("a.txt") + project.read("b.txt")).isEqualTo("user\nb\n");
    session.text("redo");
    session.pick(session.slash("undo"), "Overwrite");
    assertThat(project.read("a.txt")).startsWith("1\n");
    session.text("redo");
    assertThat(project.read("a.txt")).isEqualTo("user\n");
  }

  @Test
  void mergesALaterEditOfTheSameFileToTheByte() throws Exception {
    project.write("a.txt", "1\r\n2\r\n3\r\n4\r\n5");
    session.turn("Edit", run("printf 'A\\r\\n2\\r\\n3\\r\\n4\\r\\n5' > a.txt"));
    project.sh("printf 'A\\r\\n2\\r\\n3\\r\\n4\\r\\nU' > a.txt; chmod 600 a.txt");
    assertThat(session.text("undo")).contains("merged   a.txt");
    assertThat(project.read("a.txt")).isEqualTo("1\r\n2\r\n3\r\n4\r\nU");
    assertThat(project.sh("ls -l a.txt")).startsWith("-rw-------");
  }

  @Test
  void deletesOnlyWhatTheAgentMade() throws Exception {
    project.write(".gitignore", "");
    project.commitAll();
    session.turn("Make", write("made/one.txt", "1"), run("touch made/two.txt"));
    project.sh(
        "echo data/ >> .gitignore; mkdir data; echo db > data/db.bin; echo t > todo.txt; echo m > made/mine");
    session.text("undo");
    assertThat(project.sh("cat .gitignore data/db.bin todo.txt; ls made"))
        .isEqualTo("data/\ndb\nt\nmine\n");
  }

  @Test
  void editsBetweenTheCallsOfATurnStayTheUsers() throws Exception {
    Receipt receipt =
        session.turn(
            "Edit",
            run("printf 'A\\n2\\n3\\n4\\n5\\n' > a.txt"),
            session.meanwhile(
                "printf 'A\\n2\\nU\\n4\\n5\\n' > a.txt; rm b.txt", run("echo Z >> a.txt")),
            session.meanwhile("echo mine > c.txt", says("Done.")));
    assertThat(receipt.changes())
        .containsExactly(new Receipt.Change("a.txt", Receipt.Kind.MODIFIED, 2, 1, true));
    session.text("undo");
    assertThat(project.read("a.txt")).isEqualTo("1\n2\nU\n4\n5\n");
    assertThat(project.root.toFile().list()).containsExactlyInAnyOrder("a.txt", "c.txt");
  }

  @Test
  void aRefusedEditIsNoChange() throws Exception {
    Receipt receipt =
        session.turn(
            "Edit",
            read("b.txt"),
            session.meanwhile(
                "echo user > b.txt", call("write_file", "path", "b.txt", "content", "agent")));
    assertThat(receipt.changes()).isEmpty();
    assertThat(session.text("undo")).isEqualTo("Nothing to undo.");
  }

  @Test
  void whatChangesBetweenCallsWhileAJobRunsIsUndoneOnlyOnRequest() throws Exception {
    Receipt receipt =
        session.turn(
            "Serve",
            call(
                "run_command",
                "command",
                "touch started; echo ready; sleep 60",
                "background",
                true),
            session.meanwhile("touch unknown", write("edited", "e")));
    assertThat(receipt.changes())
        .extracting(Receipt.Change::path)
        .containsExactly("edited", "started");
    assertThat(receipt.warnings()).singleElement().asString().endsWith(": unknown");
    assertThat(receipt.jobs()).hasSize(1);
    session.text("undo");
    assertThat(project.root.toFile().list()).containsExactlyInAnyOrder("a.txt", "b.txt", "unknown");
    session.text("redo");
    session.text("undo all");
    assertThat(project.root.toFile().list()).containsExactlyInAnyOrder("a.txt", "b.txt");
  }

  @Test
  void whatAJobDestroysAfterItsTurnCanBeHadBack() throws Exception {
    String before = project.sh("cat a.txt b.txt");
    String job =
        "echo ready; until [ -e go ]; do sleep 0.02; done; rm a.txt; echo lost > b.txt; rm go; sleep 60";
    session.turn("Serve", call("run_command", "command", job, "background", true));
    project.sh("touch go; while [ -e go ]; do sleep 0.02; done");
    assertThat(session.text("undo")).containsPattern("may be yours: a.txt");
    assertThat(session.text("undo all")).contains("Serve", "restored a.txt");
    assertThat(project.read("b.txt")).isEqualTo("lost\n");
    session.text("recover 1");
    assertThat(project.sh("cat a.txt b.txt")).isEqualTo(before);
  }

  @Test
  void aJobIsStillWatchedAfterAnUndo() throws Exception {
    String before = project.read("b.txt");
    String job = "echo ready; until [ -e go ]; do sleep 0.02; done; rm b.txt go; sleep 60";
    session.turn(
        "Serve", write("new.txt", "new"), call("run_command", "command", job, "background", true));
    assertThat(session.text("undo all")).contains("new.txt");
    project.sh("touch go; while [ -e go ]; do sleep 0.02; done");

    session.text("recover 2");

    assertThat(project.read("b.txt")).isEqualTo(before);
  }

  @Test
  void aVersionSavedBetweenTwoOfTheAgentsChangesCanBeHadBack() throws Exception {
    session.turn(
        "Draft",
        write("draft", "the agent's"),
        session.meanwhile("echo mine > draft", run("rm draft; touch other")));
    assertThat(session.text("undo")).containsPattern("You saved this.*draft");
    session.text("recover 1");
    assertThat(project.read("draft")).isEqualTo("mine\n");
  }
}
