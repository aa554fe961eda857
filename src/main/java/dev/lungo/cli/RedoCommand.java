package dev.lungo.cli;

import dev.lungo.agent.UndoSettings;
import dev.lungo.checkpoint.History;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "redo", description = "Take back the last undo here.")
final class RedoCommand implements Callable<Integer> {
  private final Launch launch;

  @Mixin ConflictFlags conflicts = new ConflictFlags();

  RedoCommand(Launch launch) {
    this.launch = launch;
  }

  @Override
  public Integer call() throws IOException {
    History history = UndoSettings.history(launch.settings());
    return ConflictFlags.show(history.redo(conflicts.onConflict()), launch);
  }
}
