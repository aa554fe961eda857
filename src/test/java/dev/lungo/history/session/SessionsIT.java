package dev.lungo.history.session;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.calls;
import static dev.lungo.testing.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.testing.Lungo;
import dev.lungo.testing.NeedsSandbox;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.ScriptedModel.Step;
import dev.lungo.testing.ScriptedServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SessionsIT {
  private Project project;

  @BeforeEach
  void open(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  @Test
  @NeedsSandbox
  void killedAtRandomPointsItLosesNoWholeRecordAndRunsNothingTwice() throws Exception {
    Random random = new Random(24);
    AtomicInteger calls = new AtomicInteger();
    Step next =
        request ->
            call("run_command", "command", "echo n" + calls.incrementAndGet() + ". | tee -a ran")
                .reply(request);
    project.play();
    List<String> seen = List.of();
    for (int round = 0; round < 5; round++) {
      try (var server = new ScriptedServer()) {
        Collections.nCopies(99, calls(next, next)).forEach(server::then);
        Process lungo = Lungo.task(project, server, "--continue").start();
        try {
          int steps = 1 + random.nextInt(4);
          Project.await("some steps", () -> server.requests().size() >= steps);
          Thread.sleep(random.nextInt(40));
        } finally {
          lungo.destroyForcibly().waitFor();
        }
        assertThat(server.contents("tool")).containsAll(seen);
        assertThat(server.contents("tool").size()).isGreaterThanOrEqualTo(seen.size());
        seen = server.contents("tool");
      }
    }
    try (var server = new ScriptedServer()) {
      assertThat(Lungo.run(Lungo.task(project, server, "--continue")).status()).isZero();
      List<String> ran = project.read("ran").lines().toList();
      assertThat(ran).isNotEmpty().doesNotHaveDuplicates();
      assertThat(server.requests().get(0).toString()).contains(ran);
      assertThat(server.contents("user"))
          .filteredOn(text -> text.contains("Do the task."))
          .isNotEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"TERM", "KILL"})
  @NeedsSandbox
  void callsThatASignalCutShortAreAnsweredOnResuming(String signal) throws Exception {
    try (var server =
        new ScriptedServer(
            calls(
                call("run_command", "command", "echo x >> begun; sleep 60"),
                call("run_command", "command", "touch second")))) {
      Process lungo = Lungo.task(project, server).start();
      try {
        Project.await("the command", () -> Files.exists(project.root.resolve("begun")));
        Lungo.Run rival = Lungo.run(Lungo.task(project, server, "--continue"));
        assertThat(rival.status()).isEqualTo(2);
        assertThat(rival.err()).contains("open in another lungo");
      } finally {
        project.sh("kill -" + signal + " " + lungo.pid());
        lungo.waitFor();
      }
      assertThat(Lungo.run(Lungo.task(project, server, "--continue")).status()).isZero();
      assertThat(server.contents("tool")).hasSize(2).allMatch(text -> text.contains("nterrupted"));
    }
    assertThat(project.read("begun")).isEqualTo("x\n");
    assertThat(project.root.resolve("second")).doesNotExist();
  }

  @Test
  void aDiskThatFillsMidRecordGivesOneNoticeAndSpoilsNothing() throws Exception {
    try (var server = new ScriptedServer(says("word ".repeat(60_000)))) {
      ProcessBuilder limited = Lungo.task(project, server);
      limited.command().addAll(0, List.of("sh", "-c", "ulimit -f 200; exec \"$@\"", "sh"));
      Lungo.Run full = Lungo.run(limited);
      assertThat(full.status()).as(full.err()).isZero();
      assertThat(full.out()).hasSizeGreaterThan(299_000);
      assertThat(full.err()).containsOnlyOnce("not being saved");

      Lungo.Run later = Lungo.run(Lungo.task(project, server, "--continue"));
      assertThat(later.err()).contains("damaged");
      assertThat(later.out()).isEqualTo("Done.\n");
    }
    assertThat(sessions("show").out()).contains("> Do the task.\n\n> Do the task.\nDone.");
  }

  @Test
  void sessionsAreListedShownCountedAndDeleted() throws Exception {
    project.play(call("read_file", "path", "missing.txt"));
    String id = SavedSession.idOf(SessionFixture.only(project));
    try (Agent fork =
        project.agent(new ScriptedModel()).set("resume", id).set("fork", "true").build()) {
      fork.run("Go on.");
      assertThat(sessions().out()).contains(id, "Do the task. (fork)");
      assertThat(sessions("show", id).out())
          .contains("> Do the task.", "failed: ")
          .doesNotContain("Go on.");
      assertThat(sessions("export").out()).contains("## User\n\nGo on.", "missing.txt");
      assertThat(sessions("stats").out())
          .containsPattern("steps +3\n")
          .containsPattern("read_file +1 +1 +0");
      assertThat(sessions("delete", fork.controls().sessionId()).err()).contains("open in another");
    }
    assertThat(sessions("delete", id, "nonsense").status()).isEqualTo(2);
    assertThat(SessionFixture.files(project)).hasSize(2);
    assertThat(sessions("delete", id).status()).isZero();
    assertThat(SessionFixture.only(project).toString()).doesNotContain(id);
  }

  private Lungo.Run sessions(String... words) throws Exception {
    ProcessBuilder command = Lungo.command(project, "sessions");
    command.command().addAll(List.of(words));
    return Lungo.run(command);
  }
}
