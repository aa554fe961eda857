package dev.lungo.history.undo;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Plans how to revert changes, given the files as they are now. It does not change them. */
final class RestorePlan {
  private final BlobStore blobs;
  private final boolean overwrite;

  /** Each path that was looked at, as it will be after the steps so far. */
  private final SortedMap<Path, PathState> planned = new TreeMap<>();

  /** For each conflict, the change that someone else made. */
  final SortedMap<Path, PathChange> conflicts = new TreeMap<>();

  final SortedSet<Path> uncovered = new TreeSet<>();
  final SortedSet<Path> repositories = new TreeSet<>();
  final Set<Path> merged = new HashSet<>();

  /**
   * With {@code overwrite}, a conflicting later edit is overwritten, provided that it can be saved.
   */
  RestorePlan(BlobStore blobs, boolean overwrite) {
    this.blobs = blobs;
    this.overwrite = overwrite;
  }

  /** The steps that revert these changes, to be applied after any that were planned before. */
  List<PathChange> revert(List<PathChange> changes) throws IOException {
    NavigableMap<Path, PathState> targets = new TreeMap<>();
    for (List<PathChange> steps : PathChange.byPath(changes).values()) {
      Path path = steps.get(0).path();
      if (steps.stream().allMatch(PathChange::isCovered)) {
        target(path, steps).ifPresent(target -> targets.put(path, target));
      } else {
        uncovered.add(path);
      }
    }
    for (Path path : List.copyOf(targets.descendingKeySet())) {
      keepIfNotEmpty(path, targets);
    }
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

  private Optional<PathState> target(Path path, List<PathChange> steps) throws IOException {
    PathState now = now(path);
    PathState original = steps.get(0).before();
    PathState target = now;
    for (int at = steps.size() - 1; at >= 0; at--) {
      PathChange step = steps.get(at);
      Optional<PathState> next = ThreeWayMerge.of(step.after(), target, step.before(), blobs);
      if (next.isPresent()) {
        target = next.get();
      } else if (now.equals(original) || (overwrite && now.isSaved())) {
        return Optional.of(original);
      } else {
        conflict(path, step.after());
        return Optional.empty();
      }
    }
    if (!target.equals(original)) {
      merged.add(path);
    }
    return Optional.of(target);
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
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      try (Stream<Path> listed = Files.list(path)) {
        listed.forEach(children::add);
      }
    }
    if (children.contains(path.resolve(".git"))) {
      repositories.add(path.resolve(".git"));
    }
    for (Path child : children) {
      if (!after(child, targets).is(PathState.Kind.ABSENT)) {
        targets.remove(path);
        if (!target.is(PathState.Kind.ABSENT)) {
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

  private PathState now(Path path) throws IOException {
    PathState state = planned.get(path);
    if (state == null) {
      state = existsWithoutLinks(path) ? PathState.save(path, blobs) : PathState.ABSENT;
      planned.put(path, state);
    }
    return state;
  }

  /**
   * Whether the path exists and no folder above it is a link. Undo runs outside the sandbox, so it
   * must not follow a link that a command has made.
   */
  private static boolean existsWithoutLinks(Path path) throws IOException {
    Path way = Files.isSymbolicLink(path) ? Objects.requireNonNull(path.getParent()) : path;
    return FileStat.of(path).exists() && way.toRealPath().equals(way);
  }
}
