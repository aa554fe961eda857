package dev.lungo.platform.process;

import static dev.lungo.testing.Project.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Outcome;
import dev.lungo.testing.Machine;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostShellTest {
  private static final Duration LONG = Duration.ofSeconds(60);

  @TempDir Path folder;
  private final HostShell host = new HostShell(Map.of("PATH", System.getenv("PATH"), "OWN", "1"));

  @AfterEach
  void close() {
    host.close();
  }

  @Test
  void childGetsInputAndOnlyTheGivenEnvironment() throws Exception {
    ChildProcess child =
        host.spawn(
            host.script("cat; echo \"$OWN$MORE[$HOME]\" >&2; exit 3"), folder, Map.of("MORE", "2"));

    assertThat(child.finish("héllo", LONG, new Cancellation()))
        .isEqualTo(new ChildProcess.Result(3, "héllo", "12[]\n", false));
  }

  @Test
  void aClosedShellCreatesNoFolder() {
    host.close();
    assertThatThrownBy(() -> host.temporaryFolder(folder.resolve("late")))
        .hasMessageContaining("closing");
    assertThat(folder.resolve("late")).doesNotExist();
  }

  @Test
  void missingProgramIsNamed() {
    assertThatThrownBy(() -> host.spawn(List.of("no-such-thing"), folder, Map.of()))
        .hasMessage("Cannot run no-such-thing: there is no such program.");
  }

  @Test
  void timeoutEndsEvenAChildThatIgnoresSignals() throws Exception {
    ChildProcess child =
        host.spawn(host.script("trap '' TERM; echo so far; sleep 900"), folder, Map.of());
    await("its output", () -> child.process().getInputStream().available() > 0);

    assertThat(child.finish("", Duration.ofMillis(50), new Cancellation()))
        .isEqualTo(new ChildProcess.Result(-1, "so far\n", "", true));
    assertThat(child.members(Set.of())).isEmpty();
  }

  @Test
  void cancellingEndsTheChild() throws Exception {
    ChildProcess child = host.spawn(List.of("sleep", "900"), folder, Map.of());
    Cancellation cancellation = new Cancellation();
    cancellation.cancel(new Outcome.Interrupted());

    assertThatThrownBy(() -> child.finish("", LONG, cancellation))
        .isInstanceOf(InterruptedException.class);
    assertThat(child.members(Set.of())).isEmpty();
  }

  @Test
  void commandsShareNothingAndReportWhereTheyEnded() throws Exception {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    Shell.Exit first =
        host.start("export A='it'\\''s'; echo $A; mkdir d; cd d; exit 4", folder, output)
            .exit()
            .get();
    Shell.Exit second = host.start("printf \"[$A]\" >&2", folder, output).exit().get();

    assertThat(first).isEqualTo(new Shell.Exit(4, folder.resolve("d").toString(), false));
    assertThat(second).isEqualTo(new Shell.Exit(0, folder.toString(), false));
    assertThat(output.toString(UTF_8)).isEqualTo("it's\n[]");
  }

  @Test
  void commandsSideBySideKeepTheirOutputApart() throws Exception {
    List<CompletableFuture<String>> outputs = new ArrayList<>();
    for (String name : List.of("a", "b", "c", "d")) {
      outputs.add(
          BackgroundThreads.call(
              name,
              () -> {
                ByteArrayOutputStream output = new ByteArrayOutputStream();
                for (int round = 0; round < 10; round++) {
                  assertThat(host.start("printf " + name, folder, output).exit().get().survivors())
                      .isFalse();
                }
                return output.toString(UTF_8);
              }));
    }

    assertThat(outputs.stream().map(CompletableFuture::join))
        .containsExactly("a".repeat(10), "b".repeat(10), "c".repeat(10), "d".repeat(10));
  }

  @Test
  void commandForAShellThatHasJustDiedStillEnds() throws Exception {
    ShellRunner runner = new ShellRunner(host, List.of());
    OutputStream nowhere = OutputStream.nullOutputStream();
    runner.run("", "kill -9 $PPID", folder, nowhere, () -> {}).exit().get();

    assertThat(
            runner
                .run("", "true", folder, nowhere, () -> {})
                .exit()
                .get(60, TimeUnit.SECONDS)
                .status())
        .isEqualTo(137);
  }

  @Test
  void daemonIsFoundAndStopped() throws Exception {
    Machine.require("setsid");
    Shell.Running running =
        host.start("setsid sleep 900 >/dev/null 2>&1 &", folder, OutputStream.nullOutputStream());

    assertThat(running.exit().get().survivors()).isTrue();
    assertThat(running.processes()).isNotEmpty();
    running.stop();
    assertThat(running.processes()).isEmpty();
  }

  @Test
  void commandThatKillsItsWholeGroupDoesNotHarmTheNext() throws Exception {
    ByteArrayOutputStream output = new ByteArrayOutputStream();

    assertThat(host.start("kill 0", folder, output).exit().get().status()).isEqualTo(143);
    assertThat(host.start("echo next", folder, output).exit().get().status()).isZero();
    assertThat(output.toString(UTF_8)).endsWith("next\n");
  }
}
