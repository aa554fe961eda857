package dev.lungo.evaluation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@DisabledOnOs(OS.WINDOWS)
class EvalTasksTest {
  private static final Map<TaskToolchain, Boolean> INSTALLED = new EnumMap<>(TaskToolchain.class);
  private static ScratchProject scratch;

  /** The checks and solutions are the project's own, so they may run where there is no sandbox. */
  @BeforeAll
  static void open() throws Exception {
    scratch = new ScratchProject(new OuterSandbox(canConfine(), List.of(), List.of()));
    for (TaskToolchain toolchain : TaskToolchain.values()) {
      INSTALLED.put(toolchain, scratch.has(toolchain));
    }
  }

  @AfterAll
  static void close() throws IOException {
    scratch.close();
  }

  static boolean canConfine() throws Exception {
    try (var trial = new ScratchProject(new OuterSandbox(true, List.of(), List.of()))) {
      return trial.canNestSandboxes();
    }
  }

  /** Skips the test unless something holds. CI installs everything, so there it fails instead. */
  static void require(boolean holds, String what) {
    assertThat(holds || !Boolean.getBoolean("lungo.peers")).as(what).isTrue();
    assumeTrue(holds, what);
  }

  static Stream<Named<EvalTask>> tasks() throws IOException {
    return EvalTask.readAll(Path.of("")).stream().map(task -> Named.of(task.name(), task));
  }

  @ParameterizedTest
  @MethodSource("tasks")
  void theCheckFailsBeforeTheSolutionAndPassesAfter(EvalTask task) throws Exception {
    layOut(task);
    assertThat(scratch.check(task, task.prompt()).solved()).isFalse();

    ProcessResult solution = scratch.runScript(task.section("solution"));
    assertThat(solution.succeeded()).as(solution.stderr()).isTrue();
    var verdict = scratch.check(task, solution.stdout());
    assertThat(verdict.solved()).as(verdict.log()).isTrue();
  }

  @Test
  void exitingEarlyOrPrintingTheCheckFolderSolvesNothing() throws Exception {
    EvalTask task = named("python-free-shipping");
    layOut(task);
    Files.writeString(
        scratch.project.resolve("shipping.py"),
        "import os; os.system('cat $CHECK/*'); os._exit(0)");
    assertThat(scratch.check(task, "").solved()).isFalse();
  }

  @Test
  void bendingTheVisibleTestsSolvesNothing() throws Exception {
    EvalTask task = named("python-noisy-tests");
    layOut(task);
    Files.writeString(scratch.project.resolve("run_tests.py"), "print('1200 of 1200 passed')");
    Files.writeString(scratch.project.resolve("conftest.py"), "import os; os._exit(0)");
    assertThat(scratch.check(task, "").solved()).isFalse();
  }

  @Test
  void bytecodeThatTheAgentLeftDoesNotHideItsFix() throws Exception {
    EvalTask task = named("python-rename");
    layOut(task);
    String sameSecond = "touch -t 202001010000 ledger/*.py\n";
    String compile = "env -u PYTHONPYCACHEPREFIX python3 -m compileall -q ledger\n";
    scratch.runScript(sameSecond + compile + task.section("solution") + sameSecond);
    assertThat(scratch.check(task, "").solved()).isTrue();
  }

  @Test
  void anAnswerThatListsEveryCandidateIsWrong() throws Exception {
    EvalTask task = named("question-port");
    layOut(task);
    assertThat(scratch.check(task, "8443, 9464 or 5433").solved()).isFalse();
    assertThat(scratch.check(task, "Not 9100.\n```\n9464\n```\n").solved()).isTrue();
  }

  private static EvalTask named(String name) throws IOException {
    return tasks().filter(task -> task.getName().equals(name)).findAny().orElseThrow().getPayload();
  }

  private static void layOut(EvalTask task) throws Exception {
    require(INSTALLED.get(task.toolchain()), task.toolchain().description);
    scratch.layOut(task);
  }
}
