package dev.lungo.history.undo;

import dev.lungo.conversation.Cancellation;
import dev.lungo.platform.index.FileIndex;
import dev.lungo.platform.index.FolderListing;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The state of the workspace's files at the last scan, with their contents saved. Another scan
 * costs one {@code stat} for each path, but for those in the folders that the {@link FileIndex}
 * knows to be unchanged. Only a folder that changed is listed, and only a file that changed is
 * read.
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
  private Set<WatchedPath> suspects = new HashSet<>();
  private final GitBlobs gitBlobs;
  private final SnapshotScanner scanner;

  Snapshot(SnapshotScope scope, UndoLimits limits, BlobStore blobs, SnapshotManifest manifest) {
    this.scope = scope;

    this.manifest = manifest;
    this.gitBlobs = new GitBlobs(scope, blobs);
    this.scanner = new SnapshotScanner(scope, limits, blobs, gitBlobs, manifest, nodes);
  }

  /**
   * Makes the first scan. A file that is unchanged since {@code known} recorded it is not read
   * again.
   */
  void take(
      Collection<Path> roots, Map<Path, SnapshotManifest.Seen> known, Cancellation cancellation)
      throws IOException, InterruptedException {
    scope.workspace().index().sync();
    scanner.scanRoots(roots, known, cancellation);
    if (scope.workspace().index().isLarge()) {
      refresh(); // The folders that were read first get their watches now, while nobody waits.
    }
    manifest.flush();
  }

  /** Scans again, and returns what has changed. The caller flushes the manifest. */
  List<PathChange> refresh() throws IOException {
    scope.workspace().index().sync();
    scanner.folders().visit(this::suspectIfChanged);
    suspects.addAll(scanner.roots());
    List<WatchedPath> candidates = new ArrayList<>(changedAmong(suspects));
    suspects = new HashSet<>();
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

  private @Nullable FolderListing suspectIfChanged(WatchedPath folder) {
    if (folder.listing == null || !folder.listing.isCurrent()) {
      // The new watch begins before the children are looked at, so no change falls in between.
      FolderListing watched = scope.workspace().index().listIfWatched(folder.path);
      folder.stamp =
          watched == null && folder.listing == null ? folder.stamp : WatchedPath.UNSETTLED;
      folder.listing = watched;
      suspects.add(folder);
      suspects.addAll(folder.children);
    }
    return folder.listing;
  }

  /**
   * Looks at every path, so that the next scan also has the changes that gave no event. Returns
   * whether there may be any.
   */
  boolean recheck() {
    if (scope.workspace().index().isLarge()) {
      suspects.addAll(changedAmong(nodes.values()));
    }
    return !suspects.isEmpty();
  }

  /** Readies changes for a journal: see {@link GitBlobs}. */
  List<PathChange> withContents(List<PathChange> changes) {
    return gitBlobs.copied(changes);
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

  private static List<WatchedPath> changedAmong(Collection<WatchedPath> paths) {
    if (paths.size() >= PARALLEL_FROM) {
      return paths.parallelStream().filter(Snapshot::mayHaveChanged).toList();
    }
    List<WatchedPath> changed = new ArrayList<>(paths);
    changed.removeIf(node -> !mayHaveChanged(node));
    return changed;
  }

  private static boolean mayHaveChanged(WatchedPath node) {
    try {
      return node.stamp == WatchedPath.UNSETTLED || FileStat.of(node.path).stamp() != node.stamp;
    } catch (IOException hidden) {
      return false;
    }
  }
}
