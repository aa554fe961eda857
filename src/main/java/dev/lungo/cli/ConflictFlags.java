package dev.lungo.cli;

import dev.lungo.checkpoint.History;
import dev.lungo.checkpoint.Report;
import dev.lungo.conversation.Plain;
import dev.lungo.conversation.UsageException;
import picocli.CommandLine.Option;

/** What {@code lungo undo} and {@code lungo redo} do about later edits, and how they end. */
final class ConflictFlags {
  @Option(names = "--skip", description = "Leave files with conflicting edits, and do the rest.")
  boolean skip;

  @Option(names = "--force", description = "Overwrite conflicting edits.")
  boolean force;

  History.OnConflict onConflict() {
    if (skip && force) {
      throw new UsageException("Give --skip or --force, not both.");
    }
    return force
        ? History.OnConflict.OVERWRITE
        : skip ? History.OnConflict.SKIP : History.OnConflict.STOP;
  }

  static int show(Report report, Launch launch) {
    boolean done = report.result() == Report.Result.DONE;
    (done ? launch.out : launch.err).println(Plain.strip(report.text()));
    if (report.result() == Report.Result.CONFLICT) {
      launch.err.println(
          "Add --skip to keep those edits and do the rest, or --force to overwrite them.");
    }
    return done ? Exit.DONE : Exit.FAILED;
  }
}
