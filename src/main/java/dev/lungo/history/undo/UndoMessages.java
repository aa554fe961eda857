package dev.lungo.history.undo;

import dev.lungo.platform.text.Quantities;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Writes the messages about an undo or a redo, for the user and for the model. */
final class UndoMessages {
  private static final int MOST_FILES = 20;
  private static final int MOST_CONFLICTS = 5;
  private static final int MOST_DIFF_LINES = 20;

  private final SnapshotScope scope;

  UndoMessages(SnapshotScope scope) {
    this.scope = scope;
  }

  UndoReport done(String headline, List<PathChange> steps, RestorePlan plan, Set<Path> uncertain) {
    List<String> files = new ArrayList<>();
    for (List<PathChange> ofPath : PathChange.byPath(steps).values()) {
      PathChange step = ofPath.get(0);
      if (step.before().hasContent() || step.after().hasContent()) {
        String verb = plan.merged.contains(step.path()) ? "merged  " : "restored";
        files.add(
            "  " + (step.after().hasContent() ? verb : "deleted ") + " " + scope.name(step.path()));
      }
    }
    List<String> lines = new ArrayList<>(List.of(headline));
    lines.addAll(files.subList(0, Math.min(files.size(), MOST_FILES)));
    if (files.size() > MOST_FILES) {
      lines.add("  and " + (files.size() - MOST_FILES) + " more");
    } else if (steps.isEmpty()) {
      lines.add("  No file had to change.");
    }
    note(lines, "Left alone, because of later edits: ", plan.conflicts.keySet());
    note(lines, "Left alone, because the change may be yours: ", uncertain);
    note(lines, "Left where it is, because undo never moves a repository: ", plan.repositories);
    note(lines, "Not covered (an ignored folder, or too big or unreadable): ", plan.uncovered);
    return new UndoReport(UndoReport.Result.DONE, String.join("\n", lines));
  }

  UndoReport conflict(RestorePlan plan, BlobStore blobs) throws IOException {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Nothing was changed: later edits conflict in "
            + scope.name(plan.conflicts.keySet())
            + ".");
    for (PathChange edit : plan.conflicts.values().stream().limit(MOST_CONFLICTS).toList()) {
      if (edit.isCovered() && (edit.before().hasContent() || edit.after().hasContent())) {
        List<String> diff =
            new ChangedFile(edit, blobs).show(scope.name(edit.path())).lines().toList();
        lines.addAll(diff.subList(0, Math.min(diff.size(), MOST_DIFF_LINES)));
        if (diff.size() > MOST_DIFF_LINES) {
          lines.add("(" + Quantities.count(diff.size() - MOST_DIFF_LINES, "more line") + ")");
        }
      }
    }
    return new UndoReport(UndoReport.Result.CONFLICT, String.join("\n", lines));
  }

  /** What the model must know of a turn that was undone or redone. */
  String noteForModel(TurnJournal journal) {
    List<Path> files =
        (journal.isUndone() ? journal.reversal() : journal.changes(false))
            .stream()
                .filter(step -> step.before().hasContent() || step.after().hasContent())
                .map(PathChange::path)
                .distinct()
                .toList();
    return "The user "
        + (journal.isUndone() ? "undid" : "restored")
        + " your changes for \""
        + journal.title()
        + (files.isEmpty() ? "\"." : "\" in " + scope.name(files) + ". Read before editing.");
  }

  private void note(List<String> lines, String what, Set<Path> paths) {
    if (!paths.isEmpty()) {
      lines.add(what + scope.name(paths));
    }
  }
}
