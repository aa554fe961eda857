package dev.lungo.history.undo;

import dev.lungo.platform.files.Workspace;
import java.nio.file.Path;
import java.util.List;

/** Writes the changes of a {@link TurnJournal} as lines, and reads them from a line's fields. */
final class JournalLines {
  private JournalLines() {}

  static HeadAndIndex git(String[] fields) {
    return new HeadAndIndex(fields[1], fields[2], Long.parseLong(fields[3]));
  }

  static RecordLines lines(String kind, List<PathChange> changes) {
    RecordLines lines = new RecordLines();
    for (PathChange change : changes) {
      lines.add(kind, change.path(), change.before(), change.after(), change.by());
    }
    return lines;
  }

  static RecordLines gitLines(String kind, List<GitRecord> changes) {
    RecordLines lines = new RecordLines();
    for (GitRecord change : changes) {
      lines.add(
          kind,
          change.folder(),
          change.folder().resolve(change.name()),
          change.before(),
          change.after());
    }
    return lines;
  }

  static GitRecord gitRecord(String[] fields) {
    Path folder = RecordLines.path(fields[1]);
    return new GitRecord(
        folder,
        Workspace.slashed(folder.relativize(RecordLines.path(fields[2]))),
        fields[3],
        fields[4]);
  }

  static PathChange change(String[] fields) {
    return new PathChange(
        RecordLines.path(fields[1]),
        PathState.parse(fields[2]),
        PathState.parse(fields[3]),
        PathChange.By.valueOf(fields[4]));
  }
}
