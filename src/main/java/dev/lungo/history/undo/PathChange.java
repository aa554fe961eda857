package dev.lungo.history.undo;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** One change to a path: its state before and after, and who made it. */
record PathChange(Path path, PathState before, PathState after, By by) {

  enum By {
    TOOL,
    COMMAND,
    /** The agent or the user, such as between calls while a job ran, or after a crash. */
    UNKNOWN
  }

  /**
   * Groups changes by path, in path order. Changes that follow on from each other are merged, so a
   * path has several only if someone else changed it in between.
   */
  static SortedMap<Path, List<PathChange>> byPath(List<PathChange> changes) {
    SortedMap<Path, List<PathChange>> paths = new TreeMap<>();
    for (PathChange change : changes) {
      List<PathChange> steps = paths.computeIfAbsent(change.path, unused -> new ArrayList<>());
      if (!steps.isEmpty() && steps.get(steps.size() - 1).after.equals(change.before)) {
        PathChange last = steps.remove(steps.size() - 1);
        By by = last.by == By.TOOL ? change.by : last.by;
        change = new PathChange(change.path, last.before, change.after, by);
      }
      if (!change.before.equals(change.after)) {
        steps.add(change);
      } else if (steps.isEmpty()) {
        paths.remove(change.path);
      }
    }
    return paths;
  }

  PathChange by(By other) {
    return new PathChange(path, before, after, other);
  }

  /** Whether a file or a link is involved, and not only a folder. */
  boolean isOfFile() {
    return before.hasContent() || after.hasContent();
  }

  boolean isCovered() {
    return before.isSaved() && after.isSaved();
  }

  /** Whether this only creates or changes a folder whose inside is not watched. */
  boolean isInsideUnwatchedFolder() {
    return after.is(PathState.Kind.OPAQUE)
        && (before.is(PathState.Kind.OPAQUE) || before.is(PathState.Kind.ABSENT));
  }
}
