package dev.lungo.builtin.shell;

import dev.lungo.conversation.Cancellation;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.process.ChildProcess;
import dev.lungo.platform.process.HostShell;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.Truncation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Asks the JVMs of a command that has timed out what their threads are doing. */
final class ThreadDumps {
  private static final int MAX_JVMS = 3;
  private static final int MAX_LINES_PER_THREAD = 10;
  private static final int BUDGET = 5000;

  private ThreadDumps() {}

  /** The dumps, cut to the threads that run the program's own code; empty if there is no JVM. */
  static String of(
      List<ProcessHandle> processes, HostShell host, Workspace workspace, Cancellation cancellation)
      throws InterruptedException {
    List<ProcessHandle> jvms =
        processes.stream()
            .filter(
                process -> process.info().command().orElse("").matches(".*[/\\\\]java(\\.exe)?"))
            .sorted(
                Comparator.comparing(ThreadDumps::started).reversed()) // A forked test comes first.
            .limit(MAX_JVMS)
            .toList();
    // Use lungo's own jcmd. The one next to the command's JVM must not run outside the sandbox.
    Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    StringJoiner dumps = new StringJoiner("\n", "", "\n").setEmptyValue("");
    for (ProcessHandle jvm : jvms) {
      try {
        ChildProcess.Result result =
            host.spawn(
                    List.of(jcmd.toString(), "" + jvm.pid(), "Thread.print"),
                    workspace.root(),
                    Map.of())
                .finish("", Duration.ofSeconds(15), cancellation);
        if (result.out().contains("Full thread dump")) {
          dumps.add(
              "[Thread dump; read_file " + workspace.saved().save(result.out()) + " has all]");
          dumps.add(condense(result.out(), BUDGET / jvms.size()));
        } else {
          dumps.add("[No thread dump: the JVM did not answer.]");
        }
      } catch (IOException failure) {
        return "[No thread dump. " + ErrorMessages.describe(failure) + "]\n";
      }
    }
    return dumps.toString();
  }

  /**
   * Keeps any deadlock report, then the main thread and those with a frame from outside the JDK.
   */
  static String condense(String dump, int budget) {
    String text = dump.replace("\r", "");
    int deadlock = text.indexOf("Found one Java-level deadlock");
    int stacks = text.indexOf("Java stack information", Math.max(deadlock, 0));
    StringBuilder kept = new StringBuilder();
    if (deadlock >= 0 && stacks > deadlock) {
      kept.append(text.substring(deadlock, stacks).replaceAll("=+\n|(?<=\n)\n", ""));
    }
    for (String thread :
        text.substring(0, deadlock < 0 ? text.length() : deadlock).split("\n\n", -1)) {
      List<String> lines = thread.lines().toList();
      if (thread.startsWith("\"main\"") || lines.stream().anyMatch(ThreadDumps::isOwnFrame)) {
        kept.append(lines.get(0).replaceFirst("\" #.*", "\"")).append('\n');
        for (String line : relevantLines(lines)) {
          kept.append(' ').append(line.strip().replaceFirst("\\([\\w.]+@[^/]*/", "(")).append('\n');
        }
      }
    }
    return Truncation.headLines(kept.toString().stripTrailing(), 0, budget);
  }

  /** A thread's state, its locks, its own frames, and the call into the JDK in which it waits. */
  private static List<String> relevantLines(List<String> lines) {
    List<String> kept = new ArrayList<>();
    String innermost = "";
    boolean reachedOwn = false;
    for (String line : lines.subList(1, lines.size())) {
      if (isOwnFrame(line) && !reachedOwn && !innermost.isEmpty()) {
        kept.add(innermost);
      }
      reachedOwn |= isOwnFrame(line);
      if (isOwnFrame(line) || !line.strip().startsWith("at ")) {
        kept.add(line);
      } else {
        innermost = line;
      }
    }
    return kept.subList(0, Math.min(kept.size(), MAX_LINES_PER_THREAD));
  }

  private static boolean isOwnFrame(String line) {
    return line.strip().matches("at (?!java\\.|jdk\\.|sun\\.|com\\.sun\\.).*");
  }

  private static Instant started(ProcessHandle process) {
    return process.info().startInstant().orElse(Instant.EPOCH);
  }
}
