package dev.lungo.bench;

import dev.lungo.testing.Lungo;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedServer;
import dev.lungo.testing.Tmux;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/**
 * The REPL in tmux: the time until it shows a typed key, its CPU when idle, and the time of an
 * {@code @} completion. The arguments, if any, are a shell command that starts another program to
 * measure instead; it runs with a home of its own.
 */
public final class ReplBenchmark {
  private static final int RUNS = 7;
  private static final int FILES = 30_000;
  private static final int IDLE_SECONDS = 5;
  private static final String PROBE = "zq";

  private ReplBenchmark() {}

  public static void main(String[] args) throws Exception {
    Path scratch = Files.createTempDirectory("lungo-repl");
    Project project = new Project(scratch);
    try (ScriptedServer server = new ScriptedServer()) {
      String lungo = "'" + Lungo.LAUNCHER + "' -m scripted --base-url " + server.url();
      String command = args.length == 0 ? lungo : String.join(" ", args);
      project.commitAll();
      List<Double> starts = new ArrayList<>();
      for (int run = 0; run <= RUNS; run++) {
        try (Tmux terminal = new Tmux(project, 100, 30)) {
          starts.add(untilUsable(terminal, command));
          if (run == RUNS) {
            row("Time to a usable prompt, median", median(starts.subList(1, starts.size())), "ms");
            row("CPU while idle", idleMillis(terminal) / IDLE_SECONDS, "ms a second");
          }
        }
      }
      if (args.length == 0) {
        completion(project, command);
      }
    } finally {
      project.sh("rm -rf '" + scratch + "'");
    }
  }

  /** With the terminal's own echo off, the keys appear only once the program draws them. */
  private static double untilUsable(Tmux terminal, String command) throws Exception {
    terminal.enter("stty -echo; echo ready$$; read go; " + command);
    terminal.await("the shell", () -> terminal.text().matches("(?s).*ready\\d.*"));
    return millisUntil(terminal, Tmux.ENTER + PROBE, PROBE);
  }

  private static double idleMillis(Tmux terminal) throws Exception {
    Thread.sleep(3000);
    Duration before = terminal.cpu();
    Thread.sleep(IDLE_SECONDS * 1000L);
    return (double) terminal.cpu().minus(before).toMillis();
  }

  private static void completion(Project project, String command) throws Exception {
    for (int file = 0; file < FILES; file++) {
      project.write(
          "module" + file % 30 + "/src/part" + file % 500 + "/Service" + file + ".java", "");
    }
    try (Tmux terminal = new Tmux(project, 100, 30)) {
      terminal.enter(command);
      terminal.await("? keys");
      row(
          "Listing 30,000 files, once, in the background",
          millisUntil(terminal, "@serv", "Service"),
          "ms");
      List<Double> times = new ArrayList<>();
      for (int file = 10_007; file < FILES; file += 1009) {
        terminal.type(Tmux.ctrl('U'));
        terminal.awaitCursorRow(">");
        Thread.sleep(100);
        times.add(millisUntil(terminal, "@srv" + file, "Service" + file));
      }
      row("`@` completion in 30,000 files, key to screen, median", median(times), "ms");
      row("`@` completion in 30,000 files, key to screen, slowest", Collections.max(times), "ms");
    }
  }

  /** Until the program has written the text. It includes the few milliseconds of a tmux call. */
  private static double millisUntil(Tmux terminal, String keys, String text) throws Exception {
    int before = terminal.raw().length();
    long begun = System.nanoTime();
    terminal.type(keys);
    while (terminal.raw().indexOf(text, before) < 0) {
      if (System.nanoTime() - begun > TimeUnit.SECONDS.toNanos(20)) {
        throw new IllegalStateException("No '" + text + "' in:\n" + terminal.text());
      }
      Thread.sleep(1);
    }
    return (System.nanoTime() - begun) / 1e6;
  }

  private static double median(List<Double> values) {
    return values.stream().sorted().toList().get(values.size() / 2);
  }

  private static void row(String figure, double value, String unit) {
    System.out.printf(Locale.ROOT, "| %s | %.1f %s |%n", figure, value, unit);
  }
}
