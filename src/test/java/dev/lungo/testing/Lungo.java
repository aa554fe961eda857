package dev.lungo.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.process.BackgroundThreads;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The packaged program, for tests whose names end in IT. */
public final class Lungo {
  public static final Path LAUNCHER =
      Path.of(System.getProperty("lungo.launcher", "lungo")).toAbsolutePath();

  static {
    if (System.getProperty("lungo.launcher") != null) {
      makeStartupArchive();
    }
  }

  private Lungo() {}

  /** The first start makes it, which on a busy machine takes longer than a test waits. */
  private static void makeStartupArchive() {
    ProcessBuilder first = new ProcessBuilder(LAUNCHER.toString(), "--version");
    first.environment().keySet().retainAll(List.of("PATH"));
    first.environment().put("JAVA_HOME", System.getProperty("java.home"));
    try {
      first
          .redirectErrorStream(true)
          .redirectOutput(ProcessBuilder.Redirect.DISCARD)
          .start()
          .onExit()
          .join();
    } catch (IOException notBuilt) {
      // The test that starts the program will say so.
    }
  }

  /** How a run ended. */
  public record Run(int status, String out, String err) {}

  /** The program in a project, with that project's environment alone. */
  public static ProcessBuilder command(Project project, String... arguments) {
    List<String> words = new ArrayList<>(List.of(LAUNCHER.toString()));
    words.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(words).directory(project.root.toFile());
    builder.environment().clear();
    builder.environment().putAll(project.environment);
    return builder.redirectInput(new File("/dev/null"));
  }

  /** The program, told to do a task with the given server as its endpoint. */
  public static ProcessBuilder task(Project project, ScriptedServer server, String... flags) {
    ProcessBuilder builder =
        command(
            project, "--base-url", server.url(), "--model", "scripted", "--task", "Do the task.");
    builder.command().addAll(List.of(flags));
    return builder;
  }

  public static Run run(ProcessBuilder command) throws Exception {
    return finish(command.start());
  }

  /** Waits for a started program to end. */
  public static Run finish(Process process) throws Exception {
    var out = BackgroundThreads.call("out", process.getInputStream()::readAllBytes);
    var err = BackgroundThreads.call("err", process.getErrorStream()::readAllBytes);
    try {
      if (!process.waitFor(120, TimeUnit.SECONDS)) {
        new ProcessBuilder("sh", "-c", "kill -QUIT $0; sleep 2; kill -KILL $0", "" + process.pid())
            .start()
            .waitFor();
        throw new AssertionError(
            "It did not end:\n" + new String(err.get(), UTF_8) + new String(out.get(), UTF_8));
      }
      return new Run(
          process.exitValue(), new String(out.get(), UTF_8), new String(err.get(), UTF_8));
    } finally {
      process.destroyForcibly();
    }
  }
}
