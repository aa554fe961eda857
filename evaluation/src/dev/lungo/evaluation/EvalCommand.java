package dev.lungo.evaluation;

import dev.lungo.evaluation.ScratchProject.CheckVerdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import picocli.CommandLine;

/**
 * {@code ./eval}. For each {@link EvalTask}, it lays out a {@link ScratchProject}, has an {@link
 * AgentDriver} run the agent there inside the {@link OuterSandbox}, runs the task's check once the
 * agent is gone, and adds the {@link AgentTrace} to the {@link ScoreReport}.
 */
public final class EvalCommand {
  private final Path checkout = Path.of(System.getProperty("lungo.checkout"));
  private final Path launcher = Path.of(System.getProperty("lungo.launcher"));
  private final EvalOptions options = new EvalOptions();
  private UnaryOperator<String> redact = text -> text;

  private EvalCommand() {}

  public static void main(String[] arguments) {
    // Ctrl-C interrupts the run, and waits while it stops the agent and prints the results so far.
    Thread main = Thread.currentThread();
    Semaphore finished = new Semaphore(0);
    Runnable stop =
        () -> {
          main.interrupt();
          finished.acquireUninterruptibly();
        };
    Runtime.getRuntime().addShutdownHook(new Thread(stop));
    int status;
    try {
      status = new EvalCommand().execute(arguments);
    } finally {
      finished.release();
    }
    System.exit(status);
  }

  private int execute(String[] arguments) {
    try {
      CommandLine line = new CommandLine(options).setExpandAtFiles(false);
      line.parseArgs(arguments);
      if (options.help) {
        line.usage(System.out);
      } else if (options.list) {
        for (EvalTask task : chosenTasks()) {
          System.out.printf("%-24s %-7s %s%n", task.name(), task.level(), task.title());
        }
      } else {
        return evaluate(chosenTasks());
      }
      return 0;
    } catch (CommandLine.ParameterException wrong) {
      return complain(EvalException.usage(wrong.getMessage() + ". See ./eval --help."));
    } catch (EvalException failure) {
      return complain(failure);
    } catch (IOException failure) {
      return complain(EvalException.failed(failure.toString()));
    } catch (InterruptedException stopped) {
      return 130;
    }
  }

  private List<EvalTask> chosenTasks() throws IOException {
    List<EvalTask> all = EvalTask.readAll(checkout);
    List<String> names = options.only.stream().map(String::strip).toList();
    for (String name : names) {
      if (all.stream().noneMatch(task -> task.name().equals(name))) {
        throw EvalException.usage("There is no task \"" + name + "\". ./eval --list names them.");
      }
    }
    return all.stream().filter(task -> names.isEmpty() || names.contains(task.name())).toList();
  }

  private int evaluate(List<EvalTask> chosen) throws IOException, InterruptedException {
    if (options.timeLimit().toMillis() <= 0 || options.maxSteps <= 0) {
      throw EvalException.usage("--timeout and --max-steps must be above 0.");
    }
    if (options.forceCalls != 0 && options.agent.isEmpty()) {
      throw EvalException.usage("--force-calls needs the proxy. Add --agent lungo.");
    }
    UserEndpoint endpoint = new UserEndpoint(System.getenv(), options.apiKeyEnv);
    redact = endpoint::redact;
    Path results = resultsFolder();
    List<Path> hidden = new ArrayList<>(OuterSandbox.copiesOf(checkout));
    if (options.out != null) { // The logs of checks hold what is expected.
      hidden.add(Files.createDirectories(results).toRealPath());
    }
    AgentDriver driver =
        options.agent.isEmpty()
            ? new LungoDriver(launcher, options, endpoint, hidden)
            : new CommandDriver(checkout, launcher, options, endpoint);
    ScoreReport report = new ScoreReport(results, options, lungoVersion(), redact);
    try (var scratch =
        new ScratchProject(new OuterSandbox(!options.unconfined, hidden, shown(endpoint)))) {
      if (!options.unconfined && !scratch.canNestSandboxes()) {
        throw EvalException.failed(
            "Hiding the checks and confining the model's code needs Linux and a bubblewrap that can"
                + " run inside itself. See docs/evaluation.md, or pass --unconfined on a machine"
                + " that you can throw away.");
      }
      List<EvalTask> tasks = runnable(chosen, scratch, report);
      try {
        runAll(tasks, driver, scratch, report);
        return 0;
      } catch (EvalException failure) {
        return complain(failure);
      } finally {
        Thread.interrupted(); // Or saving would fail.
        report.finish(tasks.size());
      }
    }
  }

  private static List<EvalTask> runnable(
      List<EvalTask> chosen, ScratchProject scratch, ScoreReport report)
      throws IOException, InterruptedException {
    Map<TaskToolchain, Boolean> installed = new EnumMap<>(TaskToolchain.class);
    List<EvalTask> tasks = new ArrayList<>();
    for (EvalTask task : chosen) {
      if (!installed.containsKey(task.toolchain())) {
        installed.put(task.toolchain(), scratch.has(task.toolchain()));
      }
      if (installed.getOrDefault(task.toolchain(), false)) {
        tasks.add(task);
      } else {
        report.skip(task);
      }
    }
    if (tasks.isEmpty()) {
      System.out.println("solved 0 of 0, " + chosen.size() + " skipped");
    }
    return tasks;
  }

  private void runAll(
      List<EvalTask> tasks, AgentDriver driver, ScratchProject scratch, ScoreReport report)
      throws IOException, InterruptedException {
    boolean lastWasSilent = false;
    for (EvalTask task : tasks) {
      System.err.printf("[%d/%d] %s%n", tasks.indexOf(task) + 1, tasks.size(), task.title());
      scratch.layOut(task);
      Instant start = Instant.now();
      AgentTrace trace = driver.run(task.prompt(), scratch);
      Duration time = Duration.between(start, Instant.now());

      // One task may run out of time in its first reply. Any other silence is not the model's work.
      boolean silent = trace.steps().isEmpty();
      if (silent && (lastWasSilent || !trace.process().timedOut())) {
        String why = trace.process().timedOut() ? "It ran out of time twice." : trace.error();
        String message = "The model did not reply, so " + task.name() + " is not scored. ";
        throw trace.process().status() == 2
            ? EvalException.usage(why)
            : EvalException.failed(message + (why.isEmpty() ? "The agent asked it nothing." : why));
      }
      lastWasSilent = silent;

      report.keep(task, "transcript.jsonl", trace.transcript());
      report.keep(task, "answer.txt", trace.answer());
      report.keep(task, "stderr.txt", trace.process().stderr());
      report.keep(task, "changes.patch", scratch.changes());
      CheckVerdict verdict = scratch.check(task, trace.answer());
      report.keep(task, "check.txt", verdict.log());
      report.add(task, trace, verdict.solved(), time);
      if (!trace.error().isEmpty() && !trace.process().timedOut()) {
        tell(task.name() + " ended early. " + trace.error());
      }
    }
  }

  private Path resultsFolder() throws IOException {
    String now = Instant.now().truncatedTo(ChronoUnit.MILLIS).toString().replace(':', '-');
    Path folder = options.out == null ? checkout.resolve("evaluation/results/" + now) : options.out;
    if (Files.exists(folder)) {
      try (Stream<Path> files = Files.list(folder)) {
        if (files.findAny().isPresent()) {
          throw EvalException.usage(folder + " is not empty. Give --out a new folder.");
        }
      }
    }
    return folder;
  }

  private List<Path> shown(UserEndpoint endpoint) {
    List<Path> shown = new ArrayList<>(endpoint.certificates());
    shown.add(launcher.resolve("../..").normalize());
    for (Path path : options.show) {
      if (!Files.exists(path)) {
        throw EvalException.usage("There is no " + path + " to --show.");
      }
      shown.add(path.toAbsolutePath().normalize());
    }
    return shown;
  }

  /** This first start also makes lungo's start-up archive, which would slow the first task. */
  private String lungoVersion() throws IOException, InterruptedException {
    ProcessBuilder lungo = new ProcessBuilder(launcher.toString(), "--version");
    return ProcessResult.run(lungo, Duration.ofMinutes(2)).stdout().strip();
  }

  private int complain(EvalException failure) {
    tell(String.valueOf(failure.getMessage()));
    return failure.exitStatus;
  }

  /** The message may come from a server, so its control characters are dropped. */
  private void tell(String message) {
    System.err.println("eval: " + redact.apply(message).replaceAll("\\p{Cc}+", " "));
  }
}
