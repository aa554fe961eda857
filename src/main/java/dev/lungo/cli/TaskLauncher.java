package dev.lungo.cli;

import dev.lungo.agent.Agent;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.UsageException;
import dev.lungo.frontend.headless.AnswerSchema;
import dev.lungo.frontend.headless.HeadlessTask;
import dev.lungo.frontend.headless.OutputFormat;
import dev.lungo.history.session.Sessions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs {@code --task}: reads stdin, has {@link HeadlessTask} do the work, and writes the patch. */
final class TaskLauncher {
  private final LaunchContext launch;
  private final HeadlessTask task;
  private final @Nullable Path patch;

  TaskLauncher(
      LaunchContext launch, OutputFormat format, @Nullable Path schema, @Nullable Path patch) {
    this.launch = launch;
    this.task =
        new HeadlessTask(
            launch.out, launch.err, format, schema == null ? null : new AnswerSchema(schema));
    this.patch = patch;
    if (patch != null
        && (Files.isDirectory(patch) || !Files.isDirectory(patch.resolveSibling("")))) {
      throw new UsageException("--patch needs a file in a folder that exists, not " + patch + ".");
    }
  }

  /** Runs the task and returns the exit status. If {@code words} is "-", the task is on stdin. */
  int run(Settings settings, String words) throws IOException, InterruptedException {
    if (settings.get(Sessions.RESUME).filter(String::isEmpty).isPresent()) {
      throw new UsageException(
          "With --task, --resume needs an id: see `lungo sessions`, or use --continue.");
    }
    String text = words.equals("-") ? PipedInput.read(launch.in).strip() : words;
    if (text.isBlank()) {
      throw new UsageException(
          "The task is empty. Give one, as in: lungo --task 'fix the failing test'");
    }
    if (!settings.withheld().isEmpty()) {
      launch.err.println(
          "lungo: This project's own settings are not in use, since you have not trusted them ("
              + settings.withheldKinds()
              + "). Read them, then pass --trust or answer the question in the REPL.");
    }
    CountDownLatch reported = new CountDownLatch(1);
    try (Agent agent =
        task.open(
            Agent.builder(settings).rereading(() -> launch.settings().in(settings.workspace())))) {
      boolean piped = !words.equals("-") && launch.stdin == PipedInput.Kind.DATA;
      launch.atExit(() -> stop(agent, reported));
      String input = piped ? PipedInput.readUnlessSilent(launch.in, launch.err) : "";
      if (!words.equals("-")) { // The user may not have read what is piped in.
        agent.controls().mentionedFiles(words);
      }
      Outcome outcome = task.run(agent, text, input, () -> writePatch(agent));
      if (launch.out.checkError()) {
        throw new IOException("The answer could not be written to stdout.");
      }
      return ExitStatus.of(outcome);
    } finally {
      reported.countDown();
    }
  }

  /** Writes the patch, if one is wanted, and returns the paths that it lacks. */
  private List<String> writePatch(Agent agent) throws IOException {
    if (patch == null) {
      return List.of();
    }
    Files.write(patch, agent.controls().patch());
    return agent.controls().leftOutOfPatch();
  }

  /** On a signal, the interrupted turn still gets its receipt, its result and its patch. */
  private static void stop(Agent agent, CountDownLatch reported) {
    try {
      agent.cancel();
      if (!reported.await(3, TimeUnit.SECONDS)) {
        agent.close();
      }
    } catch (InterruptedException interrupted) {
      agent.close();
    }
  }
}
