package dev.lungo.history.undo;

import static dev.lungo.history.undo.UndoFixture.run;
import static dev.lungo.history.undo.UndoFixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Receipt;
import dev.lungo.testing.NeedsSandbox;
import dev.lungo.testing.Project;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What does not fit the budget is protected until the user agrees, and is never deleted. */
@NeedsSandbox
class PastTheBudgetTest {
  private final List<String> asked = new ArrayList<>();
  private Approval answer = Approval.ONCE;
  private Project project;

  @BeforeEach
  void start(@TempDir Path temporary) throws Exception {
    project = new Project(temporary);
    project.settings("{\"undo\": {\"maxMegabytes\": 1}}");
    project.sh("mkdir data; seq 300000 > data/big; echo small > data/small");
  }

  private UndoFixture session() {
    return new UndoFixture(
        project,
        agent ->
            agent.approver(
                request -> {
                  asked.add(request.reason());
                  return answer;
                }));
  }

  @ParameterizedTest
  @ValueSource(strings = {"rm -rf data", "echo > data/big", "mv data old", "sed -i 1d data/big"})
  void isReadOnlyAndTheModelIsToldHowToAsk(String command) throws Exception {
    String before = project.sh("cksum data/big");
    try (UndoFixture session = session()) {
      session.turn("Destroy", run(command), run("echo fine > data/new"));
      assertThat(session.model.toolResults().get(0))
          .contains("undo has no copy: data/big", "again");
      assertThat(project.read("data/new")).isEqualTo("fine\n");
      session.text("undo");
    }
    assertThat(asked).isEmpty();
    assertThat(project.sh("cksum data/big") + project.read("data/small"))
        .isEqualTo(before + "small\n");
  }

  @Test
  void theSecondTryAsksAndUndoKeepsTheOnlyCopy() throws Exception {
    try (UndoFixture session = session()) {
      String pack = "gzip -f data/big";
      Receipt receipt = session.turn("Pack", run(pack), run(pack));
      assertThat(asked).singleElement().asString().contains("data/big");
      assertThat(receipt.warnings()).contains("changed, and undo has no copy of: data/big");
      assertThat(session.text("undo")).containsPattern("only copy.*data/big.gz");
    }
    assertThat(project.sh("gunzip < data/big.gz | tail -1")).isEqualTo("300000\n");
  }

  @Test
  void withNoSandboxACommandAsksFirst() throws Exception {
    project.settings(
        "{\"undo\": {\"maxMegabytes\": 1}, \"sandbox\": false, \"permissions\": {\"allow\": [\"Bash\"]}}");
    answer = Approval.UNATTENDED;
    try (UndoFixture session = session()) {
      assertThat(session.turn("Destroy", run("sh -c 'rm data/big'")).refused())
          .contains("rm data/big");
    }
    assertThat(asked).singleElement().asString().contains("data/big");
    assertThat(project.root.resolve("data/big")).exists();
  }

  @Test
  void manyFilesAreProtectedByTheirFolderAndSourceCodeComesFirst() throws Exception {
    project.sh(
        "echo photos/ > .gitignore; mkdir -p photos src/a/b; echo code > src/a/b/c; cd photos;"
            + " head -c 4000000 /dev/urandom | split -b 20000");
    try (UndoFixture session = session()) {
      session.turn("Destroy", run("rm -rf photos src"));
      assertThat(session.model.lastToolResult()).contains("photos");
      assertThat(session.text("undo")).contains("restored src/a/b/c");
    }
    assertThat(project.root.resolve("photos").toFile().list()).hasSize(200);
  }

  @Test
  void aFolderWithTooManyFilesIsReadOnly() throws Exception {
    project.settings("{\"undo\": {\"maxFiles\": 10}}");
    project.sh("mkdir huge; for n in $(seq 20); do touch huge/$n; done");
    try (UndoFixture session = session()) {
      session.turn("Delete", run("rm huge/1"));
    }
    assertThat(project.root.resolve("huge/1")).exists();
  }

  @Test
  void aFileThatGrewPastItIsRestoredAndItsNewContentsAreSetAside() throws Exception {
    try (UndoFixture session = session()) {
      session.turn(
          "Grow",
          run("seq 400000 > data/small"),
          run("echo end >> data/small; cp data/small copy"));
      assertThat(session.text("undo"))
          .contains("restored data/small", "is now data/small.before-undo-")
          .containsPattern("Not deleted.*copy");
    }
    assertThat(project.sh("cat data/small; tail -1 data/small.before*")).isEqualTo("small\nend\n");
  }

  @Test
  void whatWasReplacedOutlivesItsGeneration() throws Exception {
    project.sh("rm data/big");
    try (UndoFixture session = session()) {
      session.turn("Write", write("essay", "an hour of writing"));
      session.text("undo");
      for (int turn = 0; turn < 8; turn++) {
        session.turn("Churn", run("head -c 900000 /dev/urandom > churn"));
      }
      session.text("recover 1");
    }
    assertThat(project.read("essay")).isEqualTo("an hour of writing");
  }

  @Test
  void agreeingToMoveItIsNotAgreeingToDeleteIt() throws Exception {
    try (UndoFixture session = session()) {
      String move = "mv data/big moved";
      session.turn("Move", run(move), run(move), run("rm moved"));
    }
    assertThat(project.sh("ls data; tail -1 moved")).isEqualTo("small\n300000\n");
  }

  @Test
  void whatLiesPastTheLongestPathIsReadOnly() throws Exception {
    String name = "d".repeat(200);
    project.sh(
        "rm data/big; mkdir deep; echo mine > deep/file; for n in $(seq 22); do mkdir up; mv deep up/"
            + name
            + "; mv up deep; done");
    try (UndoFixture session = session()) {
      session.turn("Delete", run("rm -rf deep; touch ran"));
      assertThat(project.root.resolve("ran")).exists();
      assertThat(project.sh("find deep -name file -printf %f")).isEqualTo("file");
    } finally {
      project.sh("rm -rf deep");
    }
  }
}
