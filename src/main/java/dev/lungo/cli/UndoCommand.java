package dev.lungo.cli;

import dev.lungo.history.undo.Undo;
import dev.lungo.history.undo.UndoHistory;
import dev.lungo.history.undo.UndoReport;
import dev.lungo.history.undo.UndoRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs {@code lungo undo}, which needs no agent and no endpoint. */
@Command(name = "undo", description = "Take back what the last turn here did to files.")
final class UndoCommand implements Callable<Integer> {
  private final LaunchContext launch;

  @Mixin ConflictFlags conflicts = new ConflictFlags();

  @Option(names = "--all", description = "Also the changes that may be yours.")
  boolean all;

  @Option(names = "--replaced", description = "List the files that undo and redo have replaced.")
  boolean replaced;

  @Option(names = "--recover", paramLabel = "N", description = "Put back number N of that list.")
  @Nullable Integer recover;

  @Parameters(paramLabel = "PATH", description = "Only these files and folders.")
  List<String> names = new ArrayList<>();

  UndoCommand(LaunchContext launch) {
    this.launch = launch;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    UndoHistory history = Undo.history(launch.settings());
    List<Path> paths = new ArrayList<>();
    for (String name : names) {
      paths.add(history.resolve(name));
    }
    if (recover != null || replaced) {
      return ConflictFlags.show(
          recover != null ? history.recover(recover) : history.listReplaced(paths), launch);
    }
    UndoRequest request = conflicts.request().limitedTo(paths);
    UndoReport report = history.undo(all ? request.withUncertain() : request);
    Optional<Path> other =
        report.result() == UndoReport.Result.NOTHING_TO_DO && paths.isEmpty()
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
