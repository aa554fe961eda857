package dev.lungo.cli;

import dev.lungo.agent.UndoSettings;
import dev.lungo.checkpoint.History;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "undo", description = "Take back what the last turn here did to files.")
final class UndoCommand implements Callable<Integer> {
  private final Launch launch;

  @Mixin ConflictFlags conflicts = new ConflictFlags();

  @Option(names = "--all", description = "Also what changed while a job ran, or after a crash.")
  boolean all;

  UndoCommand(Launch launch) {
    this.launch = launch;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    History history = UndoSettings.history(launch.settings());
    return ConflictFlags.show(history.undo(conflicts.onConflict(), all), launch);
  }
}
