package dev.lungo.checkpoint;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** One step in the life of a path. */
record Change(Path path, State before, State after, By by) {

  enum By {
    TOOL,
    COMMAND,
    /** A job or the user: it happened between calls while a job ran, or after a crash. */
    UNKNOWN
  }

  /**
   * The steps of each path, in the order of the paths. Steps that follow on from each other become
   * one, so a path has several only if someone else changed it in between.
   */
  static SortedMap<Path, List<Change>> byPath(List<Change> changes) {
    SortedMap<Path, List<Change>> paths = new TreeMap<>();
    for (Change change : changes) {
      List<Change> steps = paths.computeIfAbsent(change.path, unused -> new ArrayList<>());
      if (!steps.isEmpty() && steps.get(steps.size() - 1).after.equals(change.before)) {
        Change last = steps.remove(steps.size() - 1);
        By by = last.by == By.TOOL ? change.by : last.by;
        change = new Change(change.path, last.before, change.after, by);
      }
      if (!change.before.equals(change.after)) {
        steps.add(change);
      } else if (steps.isEmpty()) {
        paths.remove(change.path);
      }
    }
    return paths;
  }

  Change by(By other) {
    return new Change(path, before, after, other);
  }

  boolean isCovered() {
    return before.isSaved() && after.isSaved();
  }

  /** Whether this is no more than a build filling its ignored folder. */
  boolean isRoutine() {
    return after.is(State.Kind.OPAQUE)
        && (before.is(State.Kind.OPAQUE) || before.is(State.Kind.ABSENT));
  }
}
