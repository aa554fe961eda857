package dev.lungo.cli;

import dev.lungo.config.Settings;
import dev.lungo.repl.Repl;
import dev.lungo.repl.terminal.Console;
import dev.lungo.repl.terminal.Tty;
import java.io.IOException;
import java.util.function.Supplier;

/** Starts the REPL on this process's terminal. */
final class ReplLauncher {
  private ReplLauncher() {}

  /**
   * @param settings reads the settings anew, as is needed after set-up or a grant of trust
   * @param prompt the first turn, or empty
   */
  static int run(Launch launch, Supplier<Settings> settings, String prompt) throws IOException {

    try (Repl repl = new Repl(new Console(Tty.open(), launch.in, launch.out, launch.environment))) {
      launch.atExit(repl::close);
      repl.run(settings, prompt);
      return Exit.DONE;
    } catch (InterruptedException interrupted) {
      return Exit.INTERRUPTED;
    }
  }
}
