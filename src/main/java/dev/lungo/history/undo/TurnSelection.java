package dev.lungo.history.undo;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/** Divides what is left of a turn into the changes that a request takes back, and the rest. */
final class TurnSelection {
  final List<PathChange> changes = new ArrayList<>();
  final List<GitRecord> git = new ArrayList<>();

  /** Paths that the user did not ask for. */
  final SortedSet<Path> unselected = new TreeSet<>();

  /** Paths with a change that may be the user's. */
  final SortedSet<Path> uncertain = new TreeSet<>();

  /**
   * New files that may be all that is left of something which the turn destroyed and undo has no
   * copy of, as after {@code gzip} or {@code mv}.
   */
  final SortedSet<Path> onlyCopies = new TreeSet<>();

  TurnSelection(TurnJournal journal, UndoRequest request) {
    for (GitRecord change : journal.gitChanges()) {
      if (request.selects(change.folder())) {
        git.add(change);
      } else {
        unselected.add(change.folder());
      }
    }
    List<PathChange> left = journal.changes(true);
    List<PathChange> firsts = new ArrayList<>();
    PathChange.byPath(left).values().forEach(steps -> firsts.add(steps.get(0)));
    // Version 1 recorded a build's output as a change to an unwatched folder.
    firsts.removeIf(first -> journal.isVersion1() && first.isInsideUnwatchedFolder());
    if (firsts.stream().anyMatch(first -> !first.before().isSaved())) {
      for (PathChange first : firsts) {
        if (first.by() == PathChange.By.COMMAND
            && first.before().is(PathState.Kind.ABSENT)
            && first.after().is(PathState.Kind.FILE)
            && request.selects(first.path())
            && !request.includesUncertain(first.path())) {
          onlyCopies.add(first.path());
        }
      }
    }
    for (PathChange change : left) {
      Path path = change.path();
      if (!request.selects(path)) {
        unselected.add(path);
      } else if (change.by() == PathChange.By.UNKNOWN && !request.includesUncertain(path)) {
        uncertain.add(path);
      } else if (!onlyCopies.contains(path)) {
        changes.add(change);
      }
    }
  }
}
