package dev.lungo.history.undo;

import static dev.lungo.history.undo.UndoFixture.outside;
import static dev.lungo.history.undo.UndoFixture.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.Receipt;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.testing.NeedsSandbox;
import dev.lungo.testing.Project;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Undo knows where git stands, and who moved it. */
class GitMovesTest {
  private static final String GIT_REFS = "git for-each-ref; cat .git/HEAD; git ls-files -s";
  private static final String GIT_STATE = GIT_REFS + "; git status -s";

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
  @ValueSource(
      strings = {
        "git rebase -q other",
        "git mv a.txt c.txt",
        "git checkout -q other",
        "git switch -c fix && echo 2 > a.txt && git commit -am fix",
        "git branch -D other; git tag v1"
      })
  void rewindTakesBackWhatTheTurnDidInGitAlsoOutsideTheSandbox(String command) throws Exception {
    var before = TreeFixture.describe(project.root);
    String git = project.sh(GIT_STATE);
    session.turn("Git", outside(command));

    session.pick(session.pick(session.slash("rewind"), "Git"), "Files only");

    assertThat(TreeFixture.describe(project.root)).isEqualTo(before);
    assertThat(project.sh(GIT_STATE)).isEqualTo(git);
  }

  @Test
  @NeedsSandbox
  void whatTheUserStagedStashedOrBranchedSinceStays() throws Exception {
    session.turn("Git", run("echo 1 > b.txt; git stash; echo agent > a.txt; git commit -am agent"));
    project.sh(
        "echo mine > b.txt; git stash -qm mine; touch new; git add new; git branch mine; git gc -q");

    assertThat(session.text("undo")).contains("restored in git: branch main, the index, the stash");

    assertThat(
            project.sh(
                "git status -s; git stash list; git log --format=%s mine; git log --format=%s"))
        .isEqualTo("A  new\nstash@{0}: On main: mine\nagent\nstart\nstart\n");
  }

  @ParameterizedTest
  @NeedsSandbox
  @CsvSource({
    "git commit -am agent, git commit -q --allow-empty -m mine, changed branch main",
    "git add a.txt, echo mine > a.txt; git add a.txt; echo agent > a.txt, changed the index",
    "git branch fix, git switch -q fix, checked out branch fix",
    "git branch fix, git worktree add -q ../tree fix, checked out branch fix",
    "git switch other, git commit -q --allow-empty -m mine, moved on",
    "git branch -D other, git reflog expire --expire=now --all; git gc -q --prune=now, deleted"
  })
  void theUsersGitIsNeverTakenBackEvenIfTheyInsist(String agents, String users, String why)
      throws Exception {
    session.turn("Git", run("echo agent > a.txt; " + agents));
    project.sh(users);
    String git = project.sh(GIT_REFS);

    SlashCommand.Reply stop = session.pick(session.interactive("undo"), "and git");
    assertThat(((SlashCommand.Choice) stop).title()).contains(why);
    session.pick(stop, "anyway");

    assertThat(project.read("a.txt")).isEqualTo("a\n");
    assertThat(project.sh(GIT_REFS)).isEqualTo(git);
  }

  @Test
  @NeedsSandbox
  void theUsersGitDuringTheAgentsIsToldApart() throws Exception {
    session.turnWithUserDuring(
        "echo agent > a.txt; git add a.txt; git tag agents", "git mv b.txt c.txt; git tag mine");

    session.text("undo");

    assertThat(project.sh("git status -s; git tag")).isEqualTo("R  b.txt -> c.txt\nmine\n");
  }

  @Test
  void theFirstCommitsOfANewRepositoryAreTakenBack() throws Exception {
    project.sh("rm -rf .git; git config --global user.name a; git config --global user.email a@b");
    session.turn(
        "Start",
        run("git init; git add a.txt; git commit -m one"),
        run("git add .; git commit -m two"));

    session.text("undo");

    assertThat(project.sh("git for-each-ref; git status -s")).isEqualTo("?? a.txt\n?? b.txt\n");
  }

  @Test
  @NeedsSandbox
  void discardedWorkComesBackAlthoughTheUsersPromptRefreshedTheIndex() throws Exception {
    project.write("a.txt", "mine\n");
    session.turnWithUserDuring(
        "git restore a.txt", "git update-index -q --refresh --force-write-index");

    session.text("undo");

    assertThat(project.read("a.txt")).isEqualTo("mine\n");
  }

  @Test
  void aPushStaysTrue() throws Exception {
    project.sh("git init -q --bare ../remote; git remote add origin ../remote");
    session.turn("Push", outside("echo 2 > a.txt; git commit -am two; git push origin main"));

    session.text("undo");

    assertThat(project.sh("git log --format=%s main..origin/main")).isEqualTo("two\n");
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
  @NeedsSandbox
  void whatTheUsersGitDoesDuringASandboxedCommandIsNotTheAgents() throws Exception {
    Receipt receipt = session.turnWithUserDuring("echo agent > a.txt", "git merge -q other");
    assertThat(receipt.changes()).extracting(Receipt.Change::path).containsExactly("a.txt");
    session.text("undo");
    assertThat(project.sh("git status -s; cat theirs.txt")).isEqualTo("theirs\n");
  }

  @ParameterizedTest
  @NeedsSandbox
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
  @NeedsSandbox
  void norIsAChangeToWhatTheSandboxKeptReadOnly() throws Exception {
    project.write(".env", "A=1\n");
    session.turnWithUserDuring("echo agent > a.txt", "echo B=2 >> .env");
    session.text("undo all");
    assertThat(project.read("a.txt") + project.read(".env")).isEqualTo("a\nA=1\nB=2\n");
  }
}
