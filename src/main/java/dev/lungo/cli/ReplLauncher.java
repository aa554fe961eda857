package dev.lungo.cli;

import dev.lungo.config.Settings;
import dev.lungo.conversation.UsageException;
import java.io.IOException;
import java.util.function.Supplier;

/** Starts the REPL. */
final class ReplLauncher {
  private ReplLauncher() {}

  /**
   * @param settings reads the settings anew, as is needed after set-up or a grant of trust
   * @param prompt the first turn, or empty
   */
  static int run(Launch launch, Supplier<Settings> settings, String prompt) throws IOException {
    throw new UsageException("Give a task with --task.");
  }
}
