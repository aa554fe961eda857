package dev.lungo.history.undo;

import dev.lungo.platform.git.GitChange;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.Quantities;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Writes the messages about an undo or a redo, for the user and for the model. */
final class UndoMessages {
  private static final int MAX_FILES = 20;
  private static final int MAX_CONFLICTS = 5;
  private static final int MAX_DIFF_LINES = 20;

  private final SnapshotScope scope;

  UndoMessages(SnapshotScope scope) {
    this.scope = scope;
  }

  UndoReport done(String headline, Restoration work) {
    RestorePlan plan = work.plan;
    Set<String> files = new LinkedHashSet<>();
    List<String> setAside = new ArrayList<>();
    for (List<PathChange> ofPath : PathChange.byPath(work.steps).values()) {
      PathChange step = ofPath.get(0);
      if (FileGroup.isInGitFolder(step.path())) {
        Path git = FileGroup.of(step.path());
        files.add((Files.exists(git) ? "  restored " : "  deleted  ") + scope.name(git));
      } else if (step.isOfFile()) {
        String verb = plan.merged.contains(step.path()) ? "merged  " : "restored";
        files.add(
            "  " + (step.after().hasContent() ? verb : "deleted ") + " " + scope.name(step.path()));
      }
      if (step.before().is(PathState.Kind.UNSAVED)) {
        setAside.add(
            "With no room for a copy, the replaced file is now "
                + scope.name(FileRestorer.asideName(step)));
      }
    }
    List<String> lines = new ArrayList<>(List.of(headline));
    lines.addAll(
        work.steps.isEmpty()
            ? List.of("  No file had to change.")
            : first(List.copyOf(files), MAX_FILES));
    if (!work.gitSteps.isEmpty() && !work.leavesGit()) {
      lines.add(
          "  restored in git: "
              + PlainText.line(
                  GitRecord.describe(work.gitSteps.stream().map(GitChange::name).toList()), 400));
    } else if (!work.gitSteps.isEmpty() || !work.git.objections.isEmpty()) {
      lines.add("Git is left as it was.");
    }
    lines.addAll(setAside);
    note(lines, "Left alone, because of later edits: ", plan.conflicts.keySet());
    note(
        lines,
        "Left alone, because a database or repository is restored whole or not at all: ",
        plan.heldBack);
    note(lines, "Left alone, because the change may be yours: ", work.uncertain);
    note(
        lines,
        "Left alone, because it may be the only copy of what was not covered: ",
        work.onlyCopies);
    note(lines, "Not deleted, because there is no room for a copy: ", plan.tooBigToDelete);
    note(lines, "Not covered (past undo's limits, or unreadable): ", plan.uncovered);
    note(
        lines,
        "You saved this during the turn, and the agent then changed it: ",
        PathChange.byPath(work.savedMeanwhile).keySet());
    lines.addAll(work.head.notes);
    if (!work.savedMeanwhile.isEmpty()
        || work.steps.stream().anyMatch(step -> step.before().hasContent())) {
      lines.add("What this replaced is kept: /recover, or lungo undo --replaced.");
    }
    return new UndoReport(UndoReport.Result.DONE, String.join("\n", lines));
  }

  UndoReport gitMoved(Set<String> objections) {
    String why = PlainText.strip(String.join("\n", objections));
    return new UndoReport(
        UndoReport.Result.GIT_MOVED,
        "Nothing was changed: undo takes back the turn, not what git did besides.\n" + why);
  }

  /** One line of the list of replaced versions. */
  String describe(ReplacedVersions.Version version) {
    String when =
        DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm")
            .format(version.when().atZone(ZoneId.systemDefault()));
    return version.number()
        + ". "
        + scope.name(version.path())
        + "  "
        + when
        + ", before the "
        + version.cause();
  }

  /** The first lines of a list, and a count of the rest. */
  static List<String> first(List<String> lines, int most) {
    List<String> shown = new ArrayList<>(lines.subList(0, Math.min(lines.size(), most)));
    if (lines.size() > most) {
      shown.add("  and " + (lines.size() - most) + " more");
    }
    return shown;
  }

  UndoReport conflict(RestorePlan plan, BlobStore blobs) throws IOException {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Nothing was changed: later edits conflict in "
            + scope.name(plan.conflicts.keySet())
            + ".");
    for (PathChange edit : plan.conflicts.values().stream().limit(MAX_CONFLICTS).toList()) {
      if (edit.isCovered() && edit.isOfFile()) {
        List<String> diff =
            new ChangedFile(edit, blobs).show(scope::name).unified().lines().toList();
        lines.addAll(diff.subList(0, Math.min(diff.size(), MAX_DIFF_LINES)));
        if (diff.size() > MAX_DIFF_LINES) {
          lines.add("(" + Quantities.count(diff.size() - MAX_DIFF_LINES, "more line") + ")");
        }
      }
    }
    return new UndoReport(UndoReport.Result.CONFLICT, String.join("\n", lines));
  }

  /** What the model must know of a turn that was undone or redone. */
  String noteForModel(TurnJournal journal) {
    List<Path> files =
        (journal.undoneAt() > 0 ? journal.reversal() : journal.changes(false))
            .stream()
                .filter(PathChange::isOfFile)
                .map(step -> FileGroup.of(step.path()))
                .distinct()
                .toList();
    List<GitRecord> inGit = journal.undoneAt() > 0 ? journal.gitReversal() : journal.gitChanges();
    return "The user "
        + (journal.undoneAt() > 0 ? "undid" : "restored")
        + " your changes for \""
        + journal.title()
        + (files.isEmpty() ? "\"." : "\" in " + scope.name(files) + ". Read before editing.")
        + (inGit.isEmpty()
            ? ""
            : " In git too: "
                + GitRecord.describe(inGit.stream().map(GitRecord::name).toList())
                + ".");
  }

  private void note(List<String> lines, String what, Set<Path> paths) {
    if (!paths.isEmpty()) {
      lines.add(what + scope.name(paths.stream().map(FileGroup::of).distinct().toList()));
    }
  }
}
