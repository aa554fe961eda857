package dev.lungo.cli;

import dev.lungo.history.undo.Undo;
import dev.lungo.history.undo.UndoHistory;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Runs {@code lungo redo}, which needs no agent and no endpoint. */
@Command(name = "redo", description = "Take back the last undo here.")
final class RedoCommand implements Callable<Integer> {
  private final LaunchContext launch;

  @Mixin ConflictFlags conflicts = new ConflictFlags();

  RedoCommand(LaunchContext launch) {
    this.launch = launch;
  }

  @Override
  public Integer call() throws IOException {
    UndoHistory history = Undo.history(launch.settings());
    return ConflictFlags.show(history.redo(conflicts.request()), launch);
  }
}
