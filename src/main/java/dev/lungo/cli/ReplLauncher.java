package dev.lungo.cli;

import dev.lungo.config.Settings;
import dev.lungo.frontend.repl.Repl;
import dev.lungo.frontend.repl.terminal.Console;
import dev.lungo.frontend.repl.terminal.NativeDevice;
import java.io.IOException;
import java.util.function.Supplier;

/** Starts the REPL on this process's terminal. */
final class ReplLauncher {
  private ReplLauncher() {}

  /**
   * Runs the REPL and returns the exit status.
   *
   * @param settings reads the settings again, as is needed after set-up or after trusting a project
   * @param prompt the first message, or empty
   */
  static int run(LaunchContext launch, Supplier<Settings> settings, String prompt)
      throws IOException {

    try (Repl repl =
        new Repl(new Console(NativeDevice.open(), launch.in, launch.out, launch.environment))) {
      launch.atExit(repl::close);
      repl.run(settings, prompt);
      return ExitStatus.DONE;
    } catch (InterruptedException interrupted) {
      return ExitStatus.INTERRUPTED;
    }
  }
}
