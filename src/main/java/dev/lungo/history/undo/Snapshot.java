package dev.lungo.history.undo;

import dev.lungo.conversation.Cancellation;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The state of the workspace's files at the last scan, with their contents saved. Another scan
 * costs one {@code stat} for each path: only a folder that changed is listed, and only a file that
 * changed is read.
 *
 * <p>It holds everything but the generated files in {@link BuildOutput} and a root's own {@code
 * .git}. What does not fit the budget is a gap. The {@link SnapshotScanner} does the reading.
 */
final class Snapshot {
  /** Below this many paths, a second thread costs more than it saves. */
  private static final int PARALLEL_FROM = 2000;

  private final SnapshotScope scope;
  private final SnapshotManifest manifest;
  private final Map<Path, WatchedPath> nodes = new LinkedHashMap<>();
  private final SnapshotScanner scanner;

  Snapshot(SnapshotScope scope, UndoLimits limits, BlobStore blobs, SnapshotManifest manifest) {
    this.scope = scope;

    this.manifest = manifest;
    this.scanner = new SnapshotScanner(scope, limits, blobs, manifest, nodes);
  }

  /**
   * Makes the first scan. A file that is unchanged since {@code known} recorded it is not read
   * again.
   */
  void take(
      Collection<Path> roots, Map<Path, SnapshotManifest.Seen> known, Cancellation cancellation)
      throws IOException, InterruptedException {
    scanner.scanRoots(roots, known, cancellation);
    manifest.flush();
  }

  /** Scans again, and returns what has changed. The caller flushes the manifest. */
  List<PathChange> refresh() throws IOException {
    List<WatchedPath> candidates = new ArrayList<>(nodes.values());
    if (candidates.size() < PARALLEL_FROM) {
      candidates.removeIf(node -> !mayHaveChanged(node));
    } else {
      candidates =
          new ArrayList<>(candidates.parallelStream().filter(Snapshot::mayHaveChanged).toList());
    }
    // A folder comes before what is in it, so nothing is read through a link that replaced it.
    candidates.sort((one, other) -> one.path.compareTo(other.path));
    List<PathChange> changes = new ArrayList<>();
    try {
      scanner.scan(candidates, changes::add, new Cancellation());
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
    return changes;
  }

  /** Whether the next scan is likely to be quick. */
  boolean isSmall() {
    return nodes.size() <= 100 && scanner.bytes() <= 4 << 20;
  }

  SnapshotManifest manifest() {
    return manifest;
  }

  /** What is not saved: a home directory, what is unreadable, and what lies past the limits. */
  List<Path> gaps() {
    return scanner.gaps();
  }

  /** The state of a path at the last scan; empty if it is not watched. */
  Optional<PathState> stateOf(Path path) {
    WatchedPath node = nodes.get(path);
    return node == null ? Optional.empty() : Optional.of(node.state);
  }

  /** Whether the nearest watched folder above a path is ignored. */
  boolean isInIgnoredFolder(Path path) {
    for (Path above = path.getParent(); above != null; above = above.getParent()) {
      WatchedPath node = nodes.get(above);
      if (node != null) {
        WatchedPath own = nodes.get(path);
        return node.ignored && (own == null || !own.tracked);
      }
    }
    return false;
  }

  /** Whether a path is, or exists directly in, a folder that ignores itself, as many caches do. */
  boolean isInCache(Path path) {
    WatchedPath own = nodes.get(path);
    return own != null && ignoresItself(own.isSource() ? own : nodes.get(path.getParent()));
  }

  private boolean ignoresItself(@Nullable WatchedPath folder) {
    if (folder == null || folder.ignored || scope.workspace().roots().contains(folder.path)) {
      return false;
    }
    WatchedPath rules = nodes.get(folder.path.resolve(".gitignore"));
    return rules != null && !rules.isSource();
  }

  /** Whether a path is a file in build output, where only a deletion is a change. */
  boolean isInOutput(Path path) {
    WatchedPath node = nodes.get(path);
    return node != null && node.outputLevels >= 0 && node.state.hasContent();
  }

  Map<Path, PathState> states() {
    Map<Path, PathState> states = new HashMap<>();
    nodes.forEach((path, node) -> states.put(path, node.state));
    return states;
  }

  private static boolean mayHaveChanged(WatchedPath node) {
    try {
      return node.stamp == WatchedPath.UNSETTLED || FileStat.of(node.path).stamp() != node.stamp;
    } catch (IOException hidden) {
      return false;
    }
  }
}
