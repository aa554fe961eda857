package dev.lungo.cli;

import dev.lungo.history.undo.Undo;
import dev.lungo.history.undo.UndoHistory;
import dev.lungo.history.undo.UndoReport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs {@code lungo undo}, which needs no agent and no endpoint. */
@Command(name = "undo", description = "Take back what the last turn here did to files.")
final class UndoCommand implements Callable<Integer> {
  private final LaunchContext launch;

  @Mixin ConflictFlags conflicts = new ConflictFlags();

  @Option(names = "--all", description = "Also what changed while a job ran, or after a crash.")
  boolean all;

  UndoCommand(LaunchContext launch) {
    this.launch = launch;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    UndoHistory history = Undo.history(launch.settings());
    UndoReport report = history.undo(conflicts.onConflict(), all);
    Optional<Path> other =
        report.result() == UndoReport.Result.NOTHING_TO_DO
            ? history.otherWorkspace()
            : Optional.empty();
    if (other.isPresent()) {
      report =
          new UndoReport(
              report.result(),
              "Nothing to undo here. There is a turn in "
                  + other.get()
                  + ": run lungo undo there.");
    }
    return ConflictFlags.show(report, launch);
  }
}
