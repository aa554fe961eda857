package dev.lungo.history.undo;

import static dev.lungo.history.undo.UndoFixture.outside;
import static dev.lungo.history.undo.UndoFixture.run;
import static dev.lungo.history.undo.UndoFixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.Receipt;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.testing.NeedsSandbox;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Undo covers everything that cannot be rebuilt. */
class CoverageTest {
  private Project project;
  private UndoFixture session;

  @BeforeEach
  void start(@TempDir Path temporary) throws Exception {
    project = new Project(temporary);

    session = new UndoFixture(project);
  }

  @AfterEach
  void end() {
    session.close();
  }

  @Test
  void bringsBackIgnoredFoldersDatabasesAndBigFiles() throws Exception {
    project.sh(
        "printf 'data/\\nbuild/\\n*.db*\\n' > .gitignore; mkdir -p data/deep build; touch Makefile;"
            + " echo by hand > data/deep/labels.csv; echo notes > build/notes; echo log > dev.db-wal;"
            + " head -c 2000000 /dev/urandom > dev.db; yes a,b | head -c 20000000 > train.csv");
    String sums = "cksum data/deep/labels.csv build/notes dev.db dev.db-wal train.csv";
    String before = project.sh(sums);
    Receipt receipt =
        session.turn("Clean", run("rm -r data build dev.db-wal; gzip dev.db; echo a > train.csv"));
    assertThat(receipt.changes()).extracting(Receipt.Change::path).contains("data/deep/labels.csv");
    assertThat(receipt.warnings()).isEmpty();
    session.text("undo");
    assertThat(project.sh(sums)).isEqualTo(before);
    assertThat(project.root.resolve("dev.db.gz")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({
    "target, pom.xml",
    "build, build.gradle.kts",
    "node_modules, package.json",
    "obj, App.csproj",
    "env, env/pyvenv.cfg",
    "anything, anything/CACHEDIR.TAG",
    "out, out/CMakeCache.txt"
  })
  void buildOutputIsKnownByEvidenceAndDrawsNoWarning(String folder, String evidence)
      throws Exception {
    project.write(".gitignore", folder + "/\n");
    project.write(evidence, "");
    project.write(folder + "/lib/made", "by a build");
    session.turn("Write", write("a.txt", "a"));
    Receipt receipt = session.turn("Clean", run("rm -r " + folder));
    assertThat(receipt.changes()).isEmpty();
    assertThat(receipt.warnings()).isEmpty();
    assertThat(session.text("undo")).contains("Write");
    assertThat(project.root.resolve(folder)).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"target", "build", "node_modules", "venv", "dist"})
  void aNameAloneIsNoEvidence(String folder) throws Exception {
    project.write(".gitignore", folder + "/\n");
    project.write(folder + "/mine", "mine");
    session.turn("Clean", run("rm -r " + folder));
    session.text("undo");
    assertThat(project.read(folder + "/mine")).isEqualTo("mine");
  }

  @Test
  void whatAPersonPutInBuildOutputComesBackAndWhatWasBuiltDoesNot() throws Exception {
    project.sh(
        "printf 'dist/\\ntarget/\\n' > .gitignore; mkdir -p dist/data target/classes; touch package.json pom.xml;"
            + " touch dist/app.js dist/logo-3fa9c2d1.png dist/data/labels.csv target/notes.md target/a.jar target/classes/a.properties");

    assertThat(
            session
                .turn("Build", run("echo 2 | tee dist/app.js dist/robots.txt target/cp.txt"))
                .changes())
        .isEmpty();
    session.turn("Clean", run("rm dist/robots.txt target/cp.txt; rm -r dist target"));
    session.text("undo");

    assertThat(project.sh("find dist target -type f ! -name '*.txt' | sort"))
        .isEqualTo("dist/data/labels.csv\ntarget/notes.md\n");
  }

  @Test
  @NeedsSandbox
  void withUndoOffTheQuestionsComeBack() throws Exception {
    project.sh(
        "printf 'data/\\nnode_modules/\\n' > .gitignore; mkdir data node_modules; touch package.json data/a.csv node_modules/a");
    project.commitAll();
    project.settings("{\"undo\": {\"enabled\": false}}");

    ScriptedModel model =
        project.play(
            run("rm -rf data"),
            run("find . -name '*.csv' -delete"),
            run("git clean -fdx"),
            run("rm -rf node_modules"));

    assertThat(model.toolResults().subList(0, 3))
        .allMatch(result -> result.contains("needs approval"));
    assertThat(model.toolResults().get(0)).contains("data/a.csv (ignored by git)");
    assertThat(project.root.resolve("data/a.csv")).exists();
    assertThat(project.root.resolve("node_modules")).doesNotExist();
  }

  @Test
  void mavensOutputNeedsNoIgnoreRule() throws Exception {
    project.sh("mkdir -p target/maven-status; touch pom.xml target/a.jar");
    assertThat(session.turn("Clean", run("rm -r target")).changes()).isEmpty();
  }

  @Test
  void aDatabaseGoesBackAlsoOnceItsLogHasBeenMovedIntoIt() throws Exception {
    project.write("dev.db", "SQLite format 3\0rows");
    session.turn("Test", run("echo delete > dev.db-wal"));
    project.sh("cat dev.db-wal >> dev.db; rm dev.db-wal");
    session.pick(session.slash("undo"), "Overwrite");
    assertThat(project.read("dev.db")).isEqualTo("SQLite format 3\0rows");
  }

  @Test
  void aNestedRepositoryComesBackWithItsCommits() throws Exception {
    project.sh("git init -q deep/er; cd deep/er; echo a > a; git add a; " + commit("only-here"));
    Receipt receipt = session.turn("Move", run("mv deep/er moved"), outside("rm -rf moved deep"));
    assertThat(receipt.changes()).extracting(Receipt.Change::path).containsExactly("deep/er/a");
    assertThat(session.text("undo")).contains("restored deep/er/.git\n");
    assertThat(project.sh("cd deep/er; git fsck; git status -s; git log --format=%s"))
        .isEqualTo("only-here\n");
  }

  @Test
  void aNestedRepositoryWithLaterCommitsIsLeftWhole() throws Exception {
    session.turn(
        "Start", outside("git init -q n; cd n; echo a > a; git add a; " + commit("first")));
    project.sh("cd n; echo b > b; git add b; " + commit("mine"));
    session.pick(session.slash("undo"), "Keep the later edits");
    assertThat(project.sh("cd n; git fsck; git log --format=%s")).isEqualTo("mine\nfirst\n");
  }

  @Test
  void aDatabaseIsNeverPutUnderALaterLog() throws Exception {
    project.write("app.db", "SQLite format 3\0old");
    session.turn("Migrate", run("echo new >> app.db"));
    project.write("app.db-wal", "later rows");
    SlashCommand.Reply conflict = session.slash("undo");
    session.pick(conflict, "Keep the later edits");
    assertThat(project.read("app.db")).contains("new");
    session.pick(session.slash("undo app.db"), "Overwrite");
    assertThat(project.read("app.db")).endsWith("old");
    assertThat(project.root.resolve("app.db-wal")).doesNotExist();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aLinkKeepsTheBytesOfItsTarget() throws Exception {
    project.sh("ln -s \"$(printf '../caf\\351+%%.txt')\" one; ln -s /tmp/é two");
    String targets = "readlink one two | od -c";
    String before = project.sh(targets);
    session.turn("Remove", run("rm one two"));
    session.text("undo");
    assertThat(project.sh(targets)).isEqualTo(before);
  }

  @Test
  void coversDeepFolders() throws Exception {
    String deep = "d/".repeat(300) + "file";
    project.write(deep, "deep");
    session.turn("Remove", run("rm -r d"));
    session.text("undo");
    assertThat(project.read(deep)).isEqualTo("deep");
  }

  @Test
  void countsTheLinesOfABigFileWithoutLoadingIt() throws Exception {
    project.sh("seq 1000000 > data.csv");
    session.turn(
        "Edit", run("sed -i -e 5d -e '500000s/0/x/' data.csv; printf 'a\\nb\\n' >> data.csv"));
    assertThat(session.text("diff")).contains("too big to show: +3 -2 lines");
  }

  @Test
  void removesTheDraftThatAKillLeft() throws Exception {
    session.turn("Write", write("a.txt", "a"));
    Path journal = TurnJournal.filesIn(UndoFixture.store(project).generations().get(0)).get(0);
    Files.writeString(journal, Files.readString(journal).replace("\nended\t.", ""));
    project.write(".lungo-0123456789ab.tmp", "half");
    session.text("undo");
    assertThat(project.root).isEmptyDirectory();
  }

  private static String commit(String message) {
    return "git -c user.name=a -c user.email=a@b commit -qm " + message;
  }
}
