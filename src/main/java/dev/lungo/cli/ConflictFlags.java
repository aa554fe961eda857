package dev.lungo.cli;

import dev.lungo.conversation.UsageException;
import dev.lungo.history.undo.UndoReport;
import dev.lungo.history.undo.UndoRequest;
import dev.lungo.platform.text.PlainText;
import picocli.CommandLine.Option;

/**
 * The flags that tell {@code lungo undo} and {@code lungo redo} what to do about later edits. This
 * class also prints the report of both commands.
 */
final class ConflictFlags {
  @Option(names = "--skip", description = "Leave files with conflicting edits, and do the rest.")
  boolean skip;

  @Option(names = "--force", description = "Overwrite conflicting edits, even if git has moved.")
  boolean force;

  UndoRequest request() {
    if (skip && force) {
      throw new UsageException("Give --skip or --force, not both.");
    }
    return force
        ? UndoRequest.CAREFUL.with(UndoRequest.OnConflict.OVERWRITE).evenIfGitMoved()
        : UndoRequest.CAREFUL.with(
            skip ? UndoRequest.OnConflict.SKIP : UndoRequest.OnConflict.STOP);
  }

  static int show(UndoReport report, LaunchContext launch) {
    boolean done = report.result() == UndoReport.Result.DONE;
    (done ? launch.out : launch.err).println(PlainText.strip(report.text()));
    if (report.result() == UndoReport.Result.CONFLICT) {
      launch.err.println(
          "Add --skip to keep those edits and do the rest, or --force to overwrite them.");
    } else if (report.result() == UndoReport.Result.GIT_MOVED) {
      launch.err.println("Add --force to change the files anyway.");
    }
    return done ? ExitStatus.DONE : ExitStatus.FAILED;
  }
}
