package dev.lungo.history.undo;

import static dev.lungo.history.undo.TreeFixture.describe;
import static dev.lungo.history.undo.UndoFixture.run;
import static dev.lungo.history.undo.UndoFixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Receipt;
import dev.lungo.platform.index.FileIndex;
import dev.lungo.testing.Project;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * In a large tree undo relies on the index's events, and on git for what is past half its budget.
 */
class LargeTreeTest {
  private Project project;
  private Path temporary;

  @BeforeEach
  void start(@TempDir Path temporary) throws Exception {
    this.temporary = temporary;
    project = new Project(temporary);
    project.sh(
        "mkdir -p many a/b/c d; (cd many; seq %d | xargs touch)".formatted(FileIndex.LARGE)
            + "; for f in a/one a/b/two a/b/c/three d/four; do echo $f > $f; done");
  }

  @Test
  void everyKindOfChangeIsUndoneAndTheUsersAreKept() throws Exception {
    try (UndoFixture session = new UndoFixture(project)) {
      session.turn("Begin", run("touch first"), run("touch second"));
      project.sh("mv a/b a/moved; echo mine > a/moved/c/mine");
      Map<String, String> before = describe(project.root);
      session.turn(
          "Work",
          run("echo more >> a/moved/c/mine; mkdir -p new/deep; echo 1 > new/deep/file"),
          run("echo 2 >> new/deep/file; mv a/moved x; mv d a/moved; mv x d; chmod 700 a"),
          write("d/c/written", "written"),
          session.meanwhile("echo user > many/1", run("echo swapped > d/c/three; rm many/2")));
      session.text("undo");

      assertThat(project.read("many/1")).isEqualTo("user\n");
      project.sh(": > many/1");
      assertThat(describe(project.root)).isEqualTo(before);
    }
  }

  @Test
  void writeThatGivesNoEventBelongsToWhoeverMadeIt() throws Exception {
    String link = temporary.resolve("link").toString();
    String append = "ln %2$s %1$s; echo %3$s >> %1$s; rm %1$s";
    try (UndoFixture session =
        new UndoFixture(
            project, agent -> agent.mode(Mode.BYPASS).set("sandbox.enabled", "false"))) {
      session.turn("Begin", run("touch first"), run("touch second"));
      project.sh(append.formatted(link, "d/four", "user"));
      Receipt receipt =
          session.turn("Work", run("sleep 0.05; " + append.formatted(link, "a/b/two", "agent")));
      session.text("undo");

      assertThat(receipt.changes()).singleElement().asString().contains("a/b/two");
      assertThat(project.read("a/b/two") + project.read("d/four"))
          .isEqualTo("a/b/two\nd/four\nuser\n");
    }
  }

  @Test
  void trackedFilesPastTheBudgetComeBackFromGit() throws Exception {
    project.settings("{\"undo\": {\"maxMegabytes\": 1}}");
    project.sh(
        "mkdir z; for n in $(seq 40); do seq $n 10000 > z/$n; done; git init -q"
            + "; echo 'crlf text eol=crlf' > .gitattributes; printf 'a\\r\\n' > z/crlf"
            + "; git add -A 2>&1; echo dirty >> z/9");
    Map<String, String> before = describe(project.root);
    try (UndoFixture session = new UndoFixture(project)) {
      Receipt receipt =
          session.turn("Work", run("touch z/38; rm z/9 z/8 z/crlf; echo changed > z/7"));
      project.sh("rm -rf .git");

      assertThat(receipt.changes()).hasSize(4);
      assertThat(project.notices()).noneMatch(notice -> notice.contains("no copy"));
      session.text("undo");
      assertThat(describe(project.root)).isEqualTo(before);
    }
  }
}
