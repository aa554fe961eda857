package dev.lungo.bench;

import static dev.lungo.testing.Shells.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.platform.process.Shell;
import dev.lungo.safety.sandbox.Sandbox;
import dev.lungo.testing.Lungo;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.ScriptedServer;
import dev.lungo.testing.Shells;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** What lungo adds to a command, with and without the sandbox, under otherwise default settings. */
public final class CommandBenchmark {
  private static final int COMMANDS = 40;

  private CommandBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    Path folder = Files.createTempDirectory("lungo-bench");
    Project project = new Project(folder);
    try {
      project.write("README", "A project.\n");
      project.commitAll();
      Sandbox.check(project.environment, project.root)
          .ifPresent(
              problem -> {
                throw new IllegalStateException(problem);
              });

      List<Double> sandboxed = steps(project, COMMANDS, n -> "expr " + n + " + 70000");
      row("Sandboxed command step, mean of 40 with the first", mean(sandboxed));
      row("The first of them", sandboxed.get(0));
      row(
          "Command that prints 3,000 lines",
          mean(steps(project, 10, n -> "seq -f 'Suite%g of round " + n + " ... ok' 3000")));
      row(
          "Command that prints 200 MB",
          mean(steps(project, 1, n -> "yes " + "x".repeat(99) + " | head -c 200000000")));
      project.settings("{\"sandbox\": false, \"mode\": \"bypass\"}");
      row(
          "Command step with the sandbox off",
          mean(steps(project, COMMANDS, n -> "expr " + n + " + 70000")));
    } finally {
      project.sh("rm -rf " + Shell.quote(folder.toString()));
    }
  }

  /** Milliseconds from each reply to the next request of the packaged program. */
  private static List<Double> steps(Project project, int count, IntFunction<String> command)
      throws Exception {
    List<Long> arrivals = new CopyOnWriteArrayList<>();
    Callable<?> clock = () -> arrivals.add(System.nanoTime());
    try (ScriptedServer server = new ScriptedServer()) {
      for (int n = 0; n < count; n++) {
        server.then(Shells.after(clock, run(command.apply(n))));
      }
      server.then(Shells.after(clock, ScriptedModel.says("Done.")));
      Lungo.Run result = Lungo.run(Lungo.task(project, server));
      assertThat(result.status()).as(result.err()).isZero();
      assertThat(server.contents("tool"))
          .hasSize(count)
          .noneMatch(text -> text.contains("[exit") || text.contains("Not run"));
    }
    return IntStream.range(0, count)
        .mapToObj(n -> (arrivals.get(n + 1) - arrivals.get(n)) / 1e6)
        .toList();
  }

  private static double mean(List<Double> values) {
    return values.stream().mapToDouble(Double::doubleValue).average().orElseThrow();
  }

  private static void row(String figure, double millis) {
    System.out.printf(Locale.ROOT, "| %s | %.1f ms |%n", figure, millis);
  }
}
