package dev.lungo.history.undo;

import static dev.lungo.history.undo.UndoFixture.run;
import static dev.lungo.testing.ScriptedModel.says;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.Receipt;
import dev.lungo.platform.files.Workspace;
import dev.lungo.testing.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PatchTest {
  private Project project;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--index-version 2", "--index-version 4", "--split-index"})
  void aTrackedFileInAnIgnoredFolderIsNotIgnored(String format) throws Exception {
    project.write("a/" + "long".repeat(40), "");
    project.write("src/build/deep/B.java", "old\n");
    project.commitAll();
    project.sh("echo build/ > .gitignore; git add -N .gitignore; git update-index " + format);
    try (UndoFixture session = new UndoFixture(project)) {
      Receipt receipt =
          session.turn("Go", run("cd src/build; echo new > deep/B.java; touch B.class"));

      assertThat(receipt.changes())
          .extracting(Receipt.Change::path)
          .contains("src/build/deep/B.java");
      assertThat(patch(session)).contains("-old\n+new\n").doesNotContain("B.class");
      assertThat(project.notices())
          .contains("The patch leaves out what git ignores: src/build/B.class.");
      session.text("undo");
      assertThat(project.read("src/build/deep/B.java")).isEqualTo("old\n");
    }
  }

  @Test
  void whatChangesWhileAJobRunsIsIncludedAndNamed() throws Exception {
    try (UndoFixture session = new UndoFixture(project)) {
      session.turn(
          "Go",
          run("touch started; sleep 60 &"),
          session.meanwhile("echo late > made", says("Done.")));

      assertThat(patch(session)).contains("+late");
      assertThat(project.notices()).contains("The patch includes what a job or you changed: made.");
    }
  }

  @Test
  void aRenamedFileHasGainedNoSecret() throws Exception {
    project.write("a.py", "password = \"q7Zr2Lm9Xc4Vb8Nw1Ks5\"\n");
    try (UndoFixture session = new UndoFixture(project)) {
      assertThat(session.turn("Move", run("mv a.py b.py")).warnings()).isEmpty();
      assertThat(session.turn("Copy", run("cp b.py c.py")).warnings())
          .containsExactly("now holds a secret: c.py");
    }
  }

  @Test
  void aFileWhosePartWouldShowASecretIsLeftOutAndNamed() throws Exception {
    String secret = "q7Zr2Lm9Xc4Vb8Nw1Ks5";
    project.write(".env", "API_TOKEN=" + secret + "\n");
    project.write("near", secret + "\n");
    project.write("far", secret + "\n1\n2\n3\n4\n");
    try (UndoFixture session = new UndoFixture(project)) {
      Receipt receipt =
          session.turn(
              "Go",
              run(
                  ". ./.env; echo t=$API_TOKEN > gen; printf '\\0%s' $API_TOKEN > bin;"
                      + " echo more >> near; echo more >> far"));

      assertThat(receipt.warnings()).containsExactly("now holds a secret: gen");
      assertThat(patch(session)).contains("b/far").doesNotContain(secret, "b/bin");
      assertThat(project.notices())
          .contains("The patch leaves out what would show a secret: bin, gen, near.");
    }
  }

  @Test
  void namesWhatACommandMadeInAnIgnoredFolderAndKnowsWhichOfItIsWork() throws Exception {
    project.write(".gitignore", "lib/\n*.log\n*.db\n");
    try (UndoFixture session = new UndoFixture(project)) {
      session.turn(
          "Go",
          run("mkdir -p src/lib; echo x > src/lib/a.js; echo l > a.log; printf '\\0' > t.db"));
      patch(session);
    }
    assertThat(project.notices())
        .contains("The patch leaves out what git ignores: a.log, src/lib/a.js, t.db.");

    Workspace workspace = new Workspace(project.root, List.of());
    SnapshotScope scope = new SnapshotScope(workspace, project.home, List.of(), Map.of());
    PatchExport export = new PatchExport(scope, text -> text, notice -> {});
    new UndoHistory(scope, UndoFixture.store(project), turn -> true).patch(export);
    assertThat(export.missingWork()).containsExactly("src/lib/a.js");
  }

  private static String patch(UndoFixture session) throws IOException {
    return new String(session.agent.controls().patch(), UTF_8);
  }
}
