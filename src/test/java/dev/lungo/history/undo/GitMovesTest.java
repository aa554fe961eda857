package dev.lungo.history.undo;

import static dev.lungo.history.undo.UndoFixture.outside;
import static dev.lungo.history.undo.UndoFixture.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.Receipt;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.testing.Project;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Undo knows where git stands, and who moved it. */
class GitMovesTest {
  private Project project;
  private UndoFixture session;

  @BeforeEach
  void start(@TempDir Path temporary) throws Exception {
    project = new Project(temporary);
    project.sh("echo a > a.txt; echo b > b.txt");
    project.commitAll();
    project.sh(
        "git config user.name a; git config user.email a@b; git branch -M main; git checkout -qb other;"
            + " echo theirs > theirs.txt; echo 2 > b.txt; git add .; git commit -qm theirs; git checkout -q main");
    session = new UndoFixture(project);
  }

  @AfterEach
  void end() {
    session.close();
  }

  @ParameterizedTest
  @CsvSource({
    "git commit -qam mine; git checkout -q other, git switch main",
    "git commit -qam mine; git pack-refs --all, which changed a.txt",
    "git checkout -q --detach, a detached HEAD"
  })
  void stopsIfTheUserHasMovedIt(String users, String explanation) throws Exception {
    session.turn("Edit", run("echo agent > a.txt"));
    project.sh(users);
    var before = TreeFixture.describe(project.root);
    assertThat(session.text("undo")).contains("Nothing was changed", explanation);
    assertThat(TreeFixture.describe(project.root)).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource({
    "git rebase -q other, theirs.txt",
    "git mv a.txt c.txt, git restore --staged",
    "git checkout -q other, git switch main"
  })
  void stopsIfTheTurnMovedItUnlessTheUserInsists(String command, String explanation)
      throws Exception {
    var before = TreeFixture.describe(project.root);
    session.turn("Git", outside(command));
    SlashCommand.Reply stop =
        session.pick(session.pick(session.slash("rewind"), "Git"), "Files only");
    assertThat(((SlashCommand.Choice) stop).title()).contains(explanation);
    assertThat(TreeFixture.describe(project.root)).isNotEqualTo(before);
    session.pick(stop, "anyway");
    assertThat(TreeFixture.describe(project.root)).isEqualTo(before);
  }

  @Test
  void aNestedRepositoryIsCheckedByItsOwnHead() throws Exception {
    project.sh("git clone -q . libs/inner");
    session.turn("Copy", run("echo theirs > libs/inner/theirs.txt"));
    project.sh("cd libs/inner; git checkout -qf other");
    assertThat(session.text("undo")).contains("In libs/inner", "git switch main");
    assertThat(project.root.resolve("libs/inner/theirs.txt")).exists();
  }

  @Test
  void goesOnOnceTheCommitIsTakenBackAndRedoChecksToo() throws Exception {
    session.turn("Edit", run("echo agent > a.txt"));
    project.sh("git commit -qam mine; git reset -q HEAD~");
    assertThat(session.text("undo")).contains("restored a.txt");
    project.sh("git checkout -q other");
    assertThat(((SlashCommand.Choice) session.slash("redo")).title()).contains("git switch main");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void whatTheUsersGitDoesDuringASandboxedCommandIsNotTheAgents() throws Exception {
    Receipt receipt = session.turnWithUserDuring("echo agent > a.txt", "git merge -q other");
    assertThat(receipt.changes()).extracting(Receipt.Change::path).containsExactly("a.txt");
    session.text("undo");
    assertThat(project.sh("git status -s; cat theirs.txt")).isEqualTo("theirs\n");
  }

  @ParameterizedTest
  @EnabledOnOs(OS.LINUX)
  @CsvSource({
    "echo mine | tee b.txt new; git stash -qu, git stash pop -q",
    "echo mine > b.txt; git commit -qam mine, git merge -q other || true",
    "true, git mv b.txt c.txt"
  })
  void norIsAPoppedStashAConflictOrARename(String earlier, String users) throws Exception {
    project.sh(earlier);
    Receipt receipt = session.turnWithUserDuring("echo agent > a.txt", users);
    assertThat(receipt.changes()).extracting(Receipt.Change::path).containsExactly("a.txt");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void norIsAChangeToWhatTheSandboxKeptReadOnly() throws Exception {
    project.write(".env", "A=1\n");
    session.turnWithUserDuring("echo agent > a.txt", "echo B=2 >> .env");
    session.text("undo all");
    assertThat(project.read("a.txt") + project.read(".env")).isEqualTo("a\nA=1\nB=2\n");
  }
}
