package dev.lungo.safety.permission;

import dev.lungo.conversation.Cancellation;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.tree.FileTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the user's files that undo keeps no copy of, at or below some paths, in one walk of the
 * workspace.
 */
final class UnsavedFiles {
  /** Cache folders, which programs quickly rebuild by themselves. */
  private static final Set<String> CACHES =
      ProgramArguments.setOf("__pycache__ .pytest_cache .mypy_cache .ruff_cache");

  private static final long LARGEST_KEPT = TextFile.MOST_BYTES;
  private static final long LARGEST_IGNORED_KEPT = 1 << 20;

  private final PathClassifier paths;
  private final Set<Path> targets;
  private final Predicate<String> names;
  private final Set<Path> ancestors = new HashSet<>();
  private final Set<Path> ignoredFolders = ConcurrentHashMap.newKeySet();
  private final Map<Path, String> found = new ConcurrentSkipListMap<>();

  /**
   * A file counts only if its name, or that of a folder above it, passes the test {@code names}.
   */
  UnsavedFiles(PathClassifier paths, Set<Path> targets, Predicate<String> names) {
    this.paths = paths;
    this.targets = targets;
    this.names = names;
    for (Path target : targets) {
      Path above = target;
      while (above != null && ancestors.add(above)) {
        above = above.getParent();
      }
    }
  }

  /** The first few such files, each with the reason why undo has no copy. */
  Map<Path, String> find(Cancellation cancellation) throws InterruptedException {
    for (Path target : targets) {
      if (names.test(".git")) {
        noteHistory(target.endsWith(".git") ? target : target.resolve(".git"));
      }
    }
    for (Path root : paths.workspace().roots()) {
      try {
        if (ancestors.contains(root)) {
          paths.tree().walk(root, cancellation, this::visit);
        }
      } catch (IOException unreadable) {
        note(root, " (which cannot be read)");
      }
    }
    return found;
  }

  private boolean visit(FileTree.Entry entry) {
    Path path = entry.path();
    boolean below = isTargeted(path);
    if ((!below && !ancestors.contains(path)) || CACHES.contains(entry.name())) {
      return false;
    } else if (entry.isFolder() && entry.ignored()) {
      ignoredFolders.add(path);
    }
    if (below && Stream.of(entry.relative().split("/")).anyMatch(names)) {
      if (ignoredFolders.contains(path) || ignoredFolders.contains(path.getParent())) {
        note(path, entry.isFolder() ? "/ (an ignored folder)" : " (in an ignored folder)");
        return false;
      } else if (paths.createdFiles().wasMoved(path)) {
        note(path, " (moved from where undo has no copy)");
        return false;
      } else if (entry.isFolder()) {
        noteHistory(path.resolve(".git"));
      } else if (entry.size() > (entry.ignored() ? LARGEST_IGNORED_KEPT : LARGEST_KEPT)) {
        note(path, " (too large for undo)");
      }
    }
    return found.size() <= UnrecoverableLosses.MAX_NAMED;
  }

  private boolean isTargeted(Path path) {
    for (Path at = path; at != null; at = at.getParent()) {
      if (targets.contains(at)) {
        return true;
      }
    }
    return false;
  }

  private void noteHistory(Path git) {
    if (Files.exists(git)) {
      note(git, " (git's history)");
    }
  }

  private void note(Path path, String why) {
    if (!paths.createdFiles().wasCreatedByCommand(path)) {
      found.put(path, why);
    }
  }
}
