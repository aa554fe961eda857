package dev.lungo.history.undo;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans how to revert changes, given the files as they are now. It does not change them. */
final class RestorePlan {
  private final BlobStore blobs;
  private final long mostBytes;
  private final boolean overwrite;
  private final Map<Path, Boolean> realFolders = new HashMap<>();

  /** What the journal last knew of each path. A big file is read more quickly beside it. */
  private final Map<Path, PathState> lastKnown = new HashMap<>();

  /** Each path that was looked at, as it will be after the steps so far. */
  private final SortedMap<Path, PathState> planned = new TreeMap<>();

  /** For each conflict, the change that someone else made. */
  final SortedMap<Path, PathChange> conflicts = new TreeMap<>();

  /** Paths of whose earlier state there is no copy. */
  final SortedSet<Path> uncovered = new TreeSet<>();

  /** New files that are not deleted, since the store has no room for a copy of them. */
  final SortedSet<Path> tooBigToDelete = new TreeSet<>();

  /** Paths that are left because another file of their {@link FileGroup} is. */
  final SortedSet<Path> heldBack = new TreeSet<>();

  final Set<Path> merged = new HashSet<>();

  /**
   * Starts an empty plan.
   *
   * @param mostBytes the size of the biggest file to copy into the store before it is replaced
   * @param overwrite whether to replace a later edit that conflicts
   */
  RestorePlan(BlobStore blobs, long mostBytes, boolean overwrite) {
    this.blobs = blobs;
    this.mostBytes = mostBytes;
    this.overwrite = overwrite;
  }

  /** The steps that revert these changes, to be applied after any that were planned before. */
  List<PathChange> revert(List<PathChange> changes) throws IOException {
    NavigableMap<Path, PathState> targets = new TreeMap<>();
    SortedMap<Path, List<PathChange>> paths = PathChange.byPath(changes);
    for (List<PathChange> steps : paths.values()) {
      Path path = steps.get(0).path();
      lastKnown.put(path, steps.get(steps.size() - 1).after());
      if (!steps.get(0).before().isSaved()
          || steps.get(steps.size() - 1).after().is(PathState.Kind.OPAQUE)) {
        uncovered.add(path);
      } else if (!now(path).equals(steps.get(0).before())) {
        target(path, steps).ifPresent(target -> targets.put(path, target));
      }
    }
    planUntouchedParts(changes, paths.keySet(), targets);
    for (Path path : List.copyOf(targets.keySet())) {
      if (path.endsWith(".git") && after(path, targets).is(PathState.Kind.ABSENT)) {
        planAllObjects(path.resolve("objects"), targets);
      }
    }
    for (Path path : List.copyOf(targets.keySet())) {
      planLaterLogs(path, paths.keySet(), targets);
      if (!now(path).isSaved() && after(path, targets).is(PathState.Kind.ABSENT)) {
        targets.remove(path);
        tooBigToDelete.add(path);
      } else if (FileGroup.isGitObject(path)
          && after(path, targets).is(PathState.Kind.ABSENT)
          && !PathState.ABSENT.equals(targets.get(FileGroup.of(path)))) {
        targets.remove(path); // In a repository that stays, a later commit may need it.
      }
    }
    do {
      for (Path path : List.copyOf(targets.descendingKeySet())) {
        keepIfNotEmpty(path, targets);
      }
    } while (holdBackBrokenGroups(targets));
    for (Path path : List.copyOf(targets.keySet())) {
      if (!after(path, targets).is(PathState.Kind.ABSENT) && !planParents(path, targets)) {
        conflict(path, PathState.ABSENT);
        targets.remove(path);
      }
    }
    List<PathChange> steps = new ArrayList<>();
    for (Map.Entry<Path, PathState> target : targets.entrySet()) {
      PathState now = now(target.getKey());
      if (!now.equals(target.getValue())) {
        steps.add(new PathChange(target.getKey(), now, target.getValue(), PathChange.By.TOOL));
      }
    }
    planned.putAll(targets);
    return steps;
  }

  /** The step that puts a saved version in place of whatever file is there now. */
  List<PathChange> replace(Path path, PathState version) throws IOException {
    PathState now = now(path);
    return revert(List.of(new PathChange(path, version, now, PathChange.By.TOOL)));
  }

  /** What a path is once its steps are reverted around any later edits. Empty on a conflict. */
  private Optional<PathState> target(Path path, List<PathChange> steps) throws IOException {
    PathState now = now(path);
    PathState original = blobs.upgrade(steps.get(0).before());
    PathState target = now;
    for (int at = steps.size() - 1; at >= 0; at--) {
      PathState after = blobs.upgrade(steps.get(at).after());
      if (!after.isSaved() && after.equals(PathState.unsaved(FileStat.of(path)))) {
        after = now; // It was not saved then, but its stamp shows that it has not changed since.
      }
      Optional<PathState> next =
          ThreeWayMerge.of(after, target, blobs.upgrade(steps.get(at).before()), blobs)
              .filter(result -> result.isSaved() && isAllowedResult(path, result, steps));
      if (next.isPresent()) {
        target = next.get();
      } else if (now.equals(original) || overwrite || FileGroup.isBookkeeping(path)) {
        return Optional.of(original);
      } else {
        conflict(path, after);
        return Optional.empty();
      }
    }
    if (!target.equals(original)) {
      merged.add(path);
    }
    return Optional.of(target);
  }

  /** Git's own files are never merged line by line. */
  private static boolean isAllowedResult(Path path, PathState result, List<PathChange> steps) {
    return !FileGroup.isInGitFolder(path)
        || steps.stream().anyMatch(step -> step.before().id().equals(result.id()))
        || FileGroup.isGitObject(path);
  }

  /** A repository that goes takes along the objects that undoing later turns has left in it. */
  private void planAllObjects(Path objects, Map<Path, PathState> targets) throws IOException {
    if (isRealFolder(objects)) {
      try (Stream<Path> all = Files.walk(objects)) {
        all.forEach(path -> targets.putIfAbsent(path, PathState.ABSENT));
      }
    }
  }

  /** A database goes back only together with those of its files that the turn left as they were. */
  private void planUntouchedParts(
      List<PathChange> changes, Set<Path> changed, Map<Path, PathState> targets)
      throws IOException {
    Set<Path> seen = new HashSet<>(changed);
    for (PathChange part : changes) {
      if (part.before().equals(part.after())
          && seen.add(part.path())
          && !now(part.path()).equals(part.before())) {
        if (overwrite) {
          targets.put(part.path(), part.before());
        } else {
          conflict(part.path(), part.before());
        }
      }
    }
  }

  /** A log that was written after the turn would corrupt the database as it was before. */
  private void planLaterLogs(Path file, Set<Path> changed, Map<Path, PathState> targets)
      throws IOException {
    for (Path log : FileGroup.logsOf(file)) {
      if (changed.contains(log) || now(log).is(PathState.Kind.ABSENT)) {
        continue;
      }
      if (overwrite || FileGroup.isBookkeeping(log)) {
        targets.put(log, PathState.ABSENT);
      } else {
        conflict(log, PathState.ABSENT);
      }
    }
  }

  /** Drops the targets of every group that cannot be restored whole. False if there were none. */
  private boolean holdBackBrokenGroups(Map<Path, PathState> targets) {
    Set<Path> broken = new HashSet<>();
    for (Set<Path> left : List.of(conflicts.keySet(), uncovered, tooBigToDelete)) {
      left.forEach(path -> broken.add(FileGroup.of(path)));
    }
    List<Path> dropped =
        targets.keySet().stream().filter(path -> broken.contains(FileGroup.of(path))).toList();
    dropped.forEach(targets::remove);
    heldBack.addAll(dropped);
    return !dropped.isEmpty();
  }

  /** Keeps a folder if it holds anything that is not being deleted too. */
  private void keepIfNotEmpty(Path path, Map<Path, PathState> targets) throws IOException {
    PathState target = after(path, targets);
    if (!now(path).is(PathState.Kind.FOLDER) || target.is(PathState.Kind.FOLDER)) {
      return;
    }
    Set<Path> children = new HashSet<>();
    for (Path known : planned.tailMap(path).keySet()) {
      if (!known.toString().startsWith(path.toString())) {
        break;
      } else if (path.equals(known.getParent())) {
        children.add(known);
      }
    }
    if (isRealFolder(path)) {
      try (Stream<Path> listed = Files.list(path)) {
        listed.forEach(children::add);
      }
    }
    for (Path child : children) {
      if (!after(child, targets).is(PathState.Kind.ABSENT)) {
        targets.remove(path);
        if (!target.is(PathState.Kind.ABSENT) || path.endsWith(".git")) {
          conflict(path, target);
        }
        return;
      }
    }
  }

  /** Plans any folders that are missing above a path. False if a file or link is in the way. */
  private boolean planParents(Path path, Map<Path, PathState> targets) throws IOException {
    Path parent = path.getParent();
    if (parent == null || after(parent, targets).is(PathState.Kind.FOLDER)) {
      return true;
    } else if (!after(parent, targets).is(PathState.Kind.ABSENT) || !planParents(parent, targets)) {
      return false;
    }
    targets.put(parent, PathState.folder(0755));
    return true;
  }

  private void conflict(Path path, PathState expected) throws IOException {
    conflicts.putIfAbsent(path, new PathChange(path, expected, now(path), PathChange.By.UNKNOWN));
  }

  private PathState after(Path path, Map<Path, PathState> targets) throws IOException {
    PathState target = targets.get(path);
    return target == null ? now(path) : target;
  }

  /** The state before the steps that are being planned. Reading a file saves a copy of it. */
  private PathState now(Path path) throws IOException {
    PathState state = planned.get(path);
    if (state == null) {
      state =
          isRealFolder(path.getParent())
              ? PathState.save(
                  path,
                  FileStat.of(path),
                  mostBytes,
                  blobs,
                  lastKnown.getOrDefault(path, PathState.ABSENT))
              : PathState.ABSENT;
      planned.put(path, state);
    }
    return state;
  }

  /**
   * Whether a folder exists, and neither it nor any above it is a link. Undo runs outside the
   * sandbox, so it must not follow a link that a command has made.
   */
  private boolean isRealFolder(@Nullable Path folder) {
    if (folder == null) {
      return true;
    }
    Boolean real = realFolders.get(folder);
    if (real == null) {
      real =
          isRealFolder(folder.getParent()) && Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS);
      realFolders.put(folder, real);
    }
    return real;
  }
}
