package dev.lungo.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.agent.AllSettings;
import dev.lungo.config.Directories;
import dev.lungo.config.Settings;
import dev.lungo.conversation.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;

/** What the program was started with: its streams, environment, directory and flags. */
public final class LaunchContext {
  final InputStream in;
  final PrintStream out;
  final PrintStream err;
  final PipedInput.Kind stdin;
  final Map<String, String> environment;
  final Path directory;
  final SettingFlags flags = new SettingFlags();

  LaunchContext(
      InputStream in,
      PrintStream out,
      PrintStream err,
      PipedInput.Kind stdin,
      Map<String, String> environment,
      Path directory) {
    this.in = in;
    this.out = out;
    this.err = err;
    this.stdin = stdin;
    this.environment = environment;
    this.directory = directory;
  }

  /** Returns a context that has no input and discards its output. */
  public static LaunchContext detached(Map<String, String> environment, Path directory) {
    PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
    return new LaunchContext(
        InputStream.nullInputStream(),
        nowhere,
        nowhere,
        PipedInput.Kind.NOTHING,
        environment,
        directory);
  }

  /** Returns a copy with fresh flags, which no command has been given yet. */
  LaunchContext withNewFlags() {
    return new LaunchContext(in, out, err, stdin, environment, directory);
  }

  /** Reads the settings from disk, for the workspace that the flags name. */
  public Settings settings() {
    return settings(resolve(flags.workspace()));
  }

  /** Reads the settings from disk, for the given workspace. */
  Settings settings(Path workspace) {
    try {
      return new Settings(
          AllSettings.CATALOG,
          workspace.toRealPath(),
          directory,
          environment,
          flags.settings(this::resolve));
    } catch (IOException missing) {
      throw new UsageException(
          "There is no folder " + workspace + ". Create it, or name another.", missing);
    }
  }

  /** Runs {@code cleanUp} when the program ends, also on SIGTERM, SIGHUP or SIGINT. */
  void atExit(Runnable cleanUp) {
    Runtime.getRuntime().addShutdownHook(new Thread(cleanUp, "lungo-exit"));
  }

  /** The path that a flag names. No shell expands the tilde in {@code --flag=~/path}. */
  Path resolve(String path) {
    return path.startsWith("~")
        ? Directories.of(environment).resolve(directory, path)
        : directory.resolve(path);
  }
}
