package dev.lungo.builtin.shell;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.ToolOutput.Status;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.process.HostShell;
import dev.lungo.platform.process.Shell;
import dev.lungo.platform.text.Truncation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Builds the tool result of a command: its output, how it ended, and hints about a failure. */
final class CommandResults {
  private static final Pattern NOT_FOUND =
      Pattern.compile(": (\\w[\\w.+-]*): (command )?not found\n");

  /** How much of the end of an output is searched for a hint. */
  static final int END_CHARS = 400;

  private final Workspace workspace;
  private final HostShell host;
  private final ChildEnvironment environment;

  CommandResults(Workspace workspace, HostShell host, ChildEnvironment environment) {
    this.workspace = workspace;
    this.host = host;
    this.environment = environment;
  }

  /** For a command that goes on in the background. */
  ToolOutput soFar(Job job) {
    return withHints(job, ToolOutput.ok(job.read()));
  }

  /**
   * For a command that is still at work when its time is up. One that has long been silent may be
   * in an endless loop, which a thread dump would show.
   */
  ToolOutput outlasted(Job job, Duration silence, Cancellation cancellation) {
    ToolOutput output = soFar(job);
    if (silence.compareTo(job.age().dividedBy(2)) < 0) {
      return output;
    }
    try {
      String dumps = ThreadDumps.of(job.running.processes(), host, workspace, cancellation);
      return output.withNote(
          dumps + "[No output for " + silence.toSeconds() + " s; it may be in an endless loop.]");
    } catch (InterruptedException cancelled) {
      return output;
    }
  }

  /**
   * For a command that is no longer waited for. If it still runs, it is stopped.
   *
   * @param hiddenFailure what its watch saw fail, or an empty string
   * @param whyStopped what to tell the model if it still runs
   */
  ToolOutput conclude(
      Job job,
      Duration timeout,
      Cancellation cancellation,
      String hiddenFailure,
      String whyStopped) {
    Optional<Shell.Exit> exit = job.exit();
    try {
      return withHints(
          job,
          exit.isPresent()
              ? exited(job, exit.get(), hiddenFailure)
              : timedOut(job, timeout, cancellation, whyStopped));
    } catch (InterruptedException cancelled) {
      job.stop();
      ToolOutput output = new ToolOutput(Status.INTERRUPTED, job.read());
      return withHints(job, output.withNote("[Interrupted; it may have partly run.]"));
    }
  }

  /** Such as "exit 1", or "exit 0, but the pipeline's statuses were 1 | 0". */
  static String describe(Shell.Exit exit) {
    if (exit.firstFailure() == exit.status()) {
      return "exit " + exit.status();
    }
    StringJoiner stages = new StringJoiner(" | ", "exit 0, but the pipeline's statuses were ", "");
    exit.stages().forEach(stage -> stages.add(stage.toString()));
    return stages.toString();
  }

  private static ToolOutput exited(Job job, Shell.Exit exit, String hiddenFailure) {
    String text = job.read();
    Status status = exit.status() == 0 ? Status.OK : Status.FAILED;
    ToolOutput output = new ToolOutput(status, text, List.of(), exit.status());
    if (exit.status() == 0) {
      int piped = exit.firstFailure();
      output =
          output.withHiddenFailure(piped == 0 ? hiddenFailure : "exit " + piped + " in a pipeline");
    }
    return exit.firstFailure() != 0 || text.isBlank()
        ? output.withNote("[" + describe(exit) + "]")
        : output;
  }

  private ToolOutput timedOut(Job job, Duration timeout, Cancellation cancellation, String why)
      throws InterruptedException {
    cancellation.check();
    String dumps = ThreadDumps.of(job.running.processes(), host, workspace, cancellation);
    job.stop();
    return ToolOutput.failed(job.read())
        .withNote(dumps + "[Stopped after " + timeout.toSeconds() + " s. " + why + "]");
  }

  /**
   * Adds hints on what the sandbox or the environment may have blocked. The end of a success is
   * checked too, since a pipeline can hide a failure from the exit status.
   */
  private ToolOutput withHints(Job job, ToolOutput output) {
    String text = output.text();
    boolean succeeded = output.status() == Status.OK;
    List<String> hints = new ArrayList<>();
    hints.add(job.running.sandboxNote(succeeded ? Truncation.tail(text, END_CHARS) : text));
    if (!succeeded) {
      hints.add(environment.explain(text));
    }
    if (output.status() == Status.FAILED && String.join("", hints).isBlank()) {
      hints.add(otherProgram(job, text));
    }
    hints.add(job.connections.takeNotes());
    hints.removeIf(String::isBlank);
    return hints.isEmpty() ? output : output.withNote("[" + String.join(" ", hints) + "]");
  }

  /** For a program that the shell did not find, names the one that was probably meant, if any. */
  private String otherProgram(Job job, String text) {
    Matcher missing = NOT_FOUND.matcher(Truncation.tail(text, END_CHARS));
    if (!missing.find()) {
      return "";
    }
    String name = missing.group(1);
    for (String local : List.of(name, name + "w")) { // mvnw and gradlew stand for mvn and gradle.
      Path file = job.directory.resolve(local);
      if (Files.isRegularFile(file)) {
        return "This folder has "
            + local
            + (Files.isExecutable(file) ? ": run ./" + local : ": run it through its interpreter")
            + ".";
      }
    }
    return host.find(name + "3").isPresent() ? "Here it is called " + name + "3." : "";
  }
}
