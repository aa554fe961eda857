package dev.lungo.cli;

import dev.lungo.conversation.UsageException;
import dev.lungo.history.undo.UndoHistory;
import dev.lungo.history.undo.UndoReport;
import dev.lungo.platform.text.PlainText;
import picocli.CommandLine.Option;

/**
 * The flags that tell {@code lungo undo} and {@code lungo redo} what to do about later edits. This
 * class also prints the report of both commands.
 */
final class ConflictFlags {
  @Option(names = "--skip", description = "Leave files with conflicting edits, and do the rest.")
  boolean skip;

  @Option(names = "--force", description = "Overwrite conflicting edits.")
  boolean force;

  UndoHistory.OnConflict onConflict() {
    if (skip && force) {
      throw new UsageException("Give --skip or --force, not both.");
    }
    return force
        ? UndoHistory.OnConflict.OVERWRITE
        : skip ? UndoHistory.OnConflict.SKIP : UndoHistory.OnConflict.STOP;
  }

  static int show(UndoReport report, LaunchContext launch) {
    boolean done = report.result() == UndoReport.Result.DONE;
    (done ? launch.out : launch.err).println(PlainText.strip(report.text()));
    if (report.result() == UndoReport.Result.CONFLICT) {
      launch.err.println(
          "Add --skip to keep those edits and do the rest, or --force to overwrite them.");
    }
    return done ? ExitStatus.DONE : ExitStatus.FAILED;
  }
}
