package dev.lungo.history.undo;

import static dev.lungo.history.undo.UndoFixture.read;
import static dev.lungo.history.undo.UndoFixture.run;
import static dev.lungo.history.undo.UndoFixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lungo.testing.Lungo;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.ScriptedServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class UndoIT {
  private Project project;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    project.write("a.txt", "a\n");
    project.write("b.txt", "b\n");
  }

  @Test
  void undoAndRedoWorkAfterTheExitAndAResumedModelIsTold() throws Exception {
    task(List.of(), read("a.txt"), write("a.txt", "agent\n"), run("rm b.txt"));
    project.write("a.txt", "user\n");
    Lungo.Run conflict = lungo("undo");
    assertThat(conflict.status()).isEqualTo(1);
    assertThat(conflict.err()).contains("a.txt", "+user", "--skip");

    assertThat(lungo("undo", "--skip").out()).contains("restored b.txt");
    assertThat(project.read("a.txt") + project.read("b.txt")).isEqualTo("user\nb\n");
    try (ScriptedServer server = new ScriptedServer()) {
      Lungo.run(Lungo.task(project, server, "--continue"));
      assertThat(server.contents("user")).anyMatch(text -> text.contains("undid"));
    }
    assertThat(lungo("redo").status()).isZero();
    assertThat(project.root.resolve("b.txt")).doesNotExist();
  }

  @Test
  void afterAKillInMidCommandUndoTakesBackTheTurnButNotTheUsersLaterWork() throws Exception {
    try (ScriptedServer server =
        new ScriptedServer(
            read("a.txt"), write("a.txt", "agent\n"), run("rm b.txt; touch made; sleep 60"))) {
      Process process = Lungo.task(project, server, "--mode", "bypass").start();
      try {
        Project.await("the command", () -> Files.exists(project.root.resolve("made")));
        assertThat(lungo("undo").err()).contains("Another lungo is running");
      } finally {
        process.destroyForcibly().waitFor();
      }
    }
    Thread.sleep(500); // Files are told apart by their times.
    project.write("mine.txt", "mine");

    assertThat(lungo("undo").out()).contains("may be yours: mine.txt");
    assertThat(project.root.toFile().list())
        .containsExactlyInAnyOrder("a.txt", "b.txt", "mine.txt");
    assertThat(project.read("a.txt")).isEqualTo("a\n");
  }

  @Test
  void aTaskUndoesWithoutAQuestion() throws Exception {
    task(List.of(), run("rm a.txt"));
    try (ScriptedServer server = new ScriptedServer()) {
      ProcessBuilder task = Lungo.task(project, server, "--continue");
      task.command().set(task.command().indexOf("--task") + 1, "/undo");
      Lungo.Run run = Lungo.run(task);
      assertThat(run.out()).as(run.err()).contains("restored a.txt");
    }
  }

  @Test
  void takesPathsAndRecoversWhatItReplaced() throws Exception {
    task(List.of(), run("echo 1 > a.txt; echo 2 > b.txt"));
    assertThat(lungo("undo", "b.txt").out()).contains("restored b.txt").doesNotContain("a.txt");
    assertThat(lungo("undo", "--replaced").out()).startsWith("1. b.txt");
    assertThat(lungo("undo", "--recover", "7").status()).isEqualTo(1);
    assertThat(lungo("undo", "--recover", "1").status()).isZero();
    assertThat(project.read("a.txt") + project.read("b.txt")).isEqualTo("1\n2\n");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void neverFillsTheDiskAndUndoesOnAFullOne() throws Exception {
    String work =
        "rm keep.txt; for n in 1 2 3 4 5 6; do head -c 2000000 /dev/urandom > $n.bin; done";
    String script =
        "mount -t tmpfs -o size=20m x disk && mkdir disk/w && cd disk/w && echo keep > keep.txt"
            + " && export XDG_DATA_HOME=$PWD/../data && \"$@\" && head -c 1000000 /dev/zero > ../room"
            + " && { cat /dev/zero > ../filler; \"$1\" undo && cat keep.txt; }";
    Files.createDirectory(project.root.resolve("disk"));
    try (ScriptedServer server = new ScriptedServer(run(work))) {
      ProcessBuilder task = Lungo.task(project, server, "--mode", "bypass");
      task.command().addAll(0, List.of("unshare", "-Urm", "sh", "-c", script, "sh"));
      assumeTrue(project.sh("unshare -Urm echo yes || true").contains("yes"));
      Lungo.Run run = Lungo.run(task);
      assertThat(run.out()).as(run.err()).contains("restored keep.txt").endsWith("keep\n");
    }
  }

  @Test
  void makesRoomOnAFullWorkspaceDisk() throws Exception {
    assumeTrue(project.sh("unshare -Urm echo yes || true").contains("yes"));
    String script =
        "mount -t tmpfs -o size=4m x disk && cd disk && seq 200000 > a && echo log > z"
            + " && \"$@\" && \"$1\" undo && tail -qn1 a z";
    Files.createDirectory(project.root.resolve("disk"));
    try (ScriptedServer server = new ScriptedServer(run("rm a; cat /dev/zero >> z"))) {
      ProcessBuilder task = Lungo.task(project, server, "--mode", "bypass");
      task.command().addAll(0, List.of("unshare", "-Urm", "sh", "-c", script, "sh"));
      Lungo.Run run = Lungo.run(task);
      assertThat(run.out()).as(run.err()).endsWith("200000\nlog\n");
    }
  }

  @Test
  void gitAppliesThePatchToTheByte() throws Exception {
    project.sh(
        "printf '1\\r\\n2\\r\\n' > crlf; printf '\\0\\1' > bin; printf 'caf\\351\\n' > latin; echo x > run.sh;"
            + " ln -s a.txt link; ln -s a.txt was-link; touch was-empty; echo f > was-file;"
            + " printf '*.log\\nout/\\n' > .gitignore");
    project.commitAll();
    Path clone = project.root.resolveSibling("clone");
    Path patch = project.root.resolveSibling("changes.patch");
    project.sh("cp -a . ../clone");
    task(
        List.of("--patch", patch.toString()),
        write("new dir/\"é\"\tname.txt", "no newline"),
        write("out/generated.txt", "ignored"),
        run(
            "printf '1\\r\\n3\\r\\n' > crlf; printf '\\0\\2\\3' > bin; printf 'th\\351\\n' > latin; chmod +x run.sh;"
                + " ln -sf b.txt link; rm was-link was-empty was-file b.txt; echo t > was-link; ln -s a.txt was-file;"
                + " touch empty; head -c 5000 /dev/urandom > 'random bytes'; echo K=secret > .env; echo l > x.log"));

    assertThat(Files.readString(patch, StandardCharsets.ISO_8859_1))
        .doesNotContain(".env", "x.log", "generated");
    project.sh("rm -r .env x.log out; cd ../clone; git apply --whitespace=nowarn ../changes.patch");
    assertThat(TreeFixture.describe(clone))
        .isEqualTo(TreeFixture.describe(project.root))
        .containsKey("random bytes");
  }

  @Test
  void undoNamesThePartOrWorktreeOfTheProjectThatHasTheTurn() throws Exception {
    project.write("app/c.txt", "c");
    project.commitAll();
    try (ScriptedServer server = new ScriptedServer(write("new.txt", "new"))) {
      Lungo.run(
          Lungo.task(project, server, "--mode", "bypass")
              .directory(project.root.resolve("app").toFile()));
    }
    assertThat(lungo("undo").err()).contains("a turn in " + project.root.resolve("app"));

    task(List.of("--worktree", "side"), write("new.txt", "new"));
    assertThat(lungo("undo").err()).containsPattern("a turn in .*side");
  }

  private void task(List<String> flags, ScriptedModel.Step... steps) throws Exception {
    try (ScriptedServer server = new ScriptedServer(steps)) {
      ProcessBuilder task = Lungo.task(project, server, "--mode", "bypass");
      task.command().addAll(flags);
      Lungo.Run run = Lungo.run(task);
      // The one patch that is made here lacks ignored files, so that task is incomplete.
      assertThat(run.status()).as(run.err()).isEqualTo(flags.contains("--patch") ? 5 : 0);
    }
  }

  private Lungo.Run lungo(String... arguments) throws Exception {
    return Lungo.run(Lungo.command(project, arguments));
  }
}
