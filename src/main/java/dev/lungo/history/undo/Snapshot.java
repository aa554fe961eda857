package dev.lungo.history.undo;

import dev.lungo.conversation.Cancellation;
import dev.lungo.platform.git.GitIndex;
import dev.lungo.platform.tree.FileTree;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * The state of the workspace's files at the last scan, with their contents saved. Another scan
 * costs one {@code stat} for each path: only a folder that changed is listed, and only a file that
 * changed is read.
 *
 * <p>Whether a path is ignored is decided once, when it is first seen. A later change of the rules
 * therefore never makes old files look new, which undo would delete.
 */
final class Snapshot {
  /** Below this many paths, a second thread costs more than it saves. */
  private static final int PARALLEL_FROM = 2000;

  private static final long UNSETTLED = 0;

  private final SnapshotScope scope;
  private final UndoLimits limits;
  private final BlobStore blobs;
  private final SnapshotManifest manifest;
  private final FileTree tree;
  private final GitIndex index = new GitIndex();
  private final Set<Path> caches = ConcurrentHashMap.newKeySet();
  private final Map<Path, Node> nodes = new LinkedHashMap<>();
  private final SortedSet<Path> gaps = new TreeSet<>();
  private final Set<Path> lungoFolders = new HashSet<>();
  private Map<Path, SnapshotManifest.Seen> hints = Map.of();
  private List<Path> gapsAtFirst = List.of();
  private long bytes;

  private static final class Node {
    final Path path;
    final boolean ignored;
    long stamp = UNSETTLED;
    long size;
    PathState state = PathState.ABSENT;
    List<Node> children = List.of();

    /** Whether this is a folder whose contents are not watched. */
    boolean unwatched;

    Node(Path path, boolean ignored) {
      this.path = path;
      this.ignored = ignored;
    }
  }

  Snapshot(SnapshotScope scope, UndoLimits limits, BlobStore blobs, SnapshotManifest manifest) {
    this.scope = scope;
    this.limits = limits;
    this.blobs = blobs;
    this.manifest = manifest;
    this.tree = new FileTree(scope.workspace().root(), scope.environment());
  }

  /**
   * Makes the first scan. A file that is unchanged since {@code known} recorded it is not read
   * again.
   */
  void take(
      Collection<Path> roots, Map<Path, SnapshotManifest.Seen> known, Cancellation cancellation)
      throws IOException, InterruptedException {
    for (Path folder : scope.lungoFolders()) {
      lungoFolders.add(real(folder));
    }
    Path home = real(scope.home());
    for (Path root : roots) {
      if (home.startsWith(root)) {
        gaps.add(root);
      } else {
        nodes.put(root, new Node(root, false));
      }
    }
    hints = known;
    update(new ArrayDeque<>(nodes.values()), change -> {}, cancellation);
    hints = Map.of();
    gapsAtFirst = List.copyOf(gaps);
    manifest.flush();
  }

  /** Scans again, and returns what has changed. The caller flushes the manifest. */
  List<PathChange> refresh() throws IOException {
    List<Node> candidates = new ArrayList<>(nodes.values());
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
      update(new ArrayDeque<>(candidates), changes::add, new Cancellation());
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
    return changes;
  }

  int size() {
    return nodes.size();
  }

  SnapshotManifest manifest() {
    return manifest;
  }

  /** What the first scan left out because it is a home directory or lies past the limits. */
  List<Path> gaps() {
    return gapsAtFirst;
  }

  /** Whether a path is, or is in, a folder that ignores itself, as {@code .pytest_cache} does. */
  boolean isCache(Path path) {
    return (caches.contains(path)
            || caches.contains(Objects.requireNonNullElse(path.getParent(), path)))
        && !isTrackedFile(path);
  }

  Map<Path, PathState> states() {
    Map<Path, PathState> states = new HashMap<>();
    nodes.forEach((path, node) -> states.put(path, node.state));
    return states;
  }

  private static boolean mayHaveChanged(Node node) {
    try {
      return node.stamp == UNSETTLED || FileStat.of(node.path).stamp() != node.stamp;
    } catch (IOException hidden) {
      return false;
    }
  }

  /** Breadth first, so that what lies past the limits is what lies deepest. */
  private void update(Queue<Node> queue, Consumer<PathChange> changes, Cancellation cancellation)
      throws IOException, InterruptedException {
    for (Node node = queue.poll(); node != null; node = queue.poll()) {
      cancellation.check();
      if (!nodes.containsKey(node.path)) {
        continue;
      }
      FileStat stat;
      try {
        stat = FileStat.of(node.path);
      } catch (IOException hidden) {
        continue;
      }
      long stamp = stat.isSettled() ? stat.stamp() : UNSETTLED;
      bytes -= node.size;
      PathState state =
          stat.isFolder() ? folder(node, stat, queue, changes) : file(node, stat, changes);
      node.size = state.is(PathState.Kind.FILE) ? stat.size() : 0;
      bytes += node.size;
      set(node, stamp, state, changes);
    }
  }

  private PathState file(Node node, FileStat stat, Consumer<PathChange> changes)
      throws IOException {
    node.children.forEach(child -> remove(child, changes));
    node.children = List.of();
    long most = node.ignored ? UndoLimits.IGNORED_FILE_BYTES : UndoLimits.FILE_BYTES;
    if (stat.size() <= most && bytes + stat.size() > limits.bytes()) {
      gaps.add(node.path);
      return PathState.unsaved(stat);
    }
    SnapshotManifest.Seen hint = hints.get(node.path);
    return hint != null && hint.stamp() == stat.stamp() && blobs.has(hint.state().id())
        ? hint.state()
        : PathState.save(node.path, stat, most, blobs);
  }

  private PathState folder(
      Node node, FileStat stat, Queue<Node> queue, Consumer<PathChange> changes)
      throws InterruptedException {
    if (node.unwatched || (node.ignored && !index.tracks(node.path))) {
      return PathState.unsaved(stat);
    }
    Map<Path, Boolean> listed;
    try {
      listed = list(node.path);
    } catch (IOException unreadable) {
      node.unwatched = !node.state.is(PathState.Kind.FOLDER);
      return node.unwatched ? PathState.unsaved(stat) : PathState.folder(stat.permissions());
    }
    if (listed.getOrDefault(node.path.resolve(".gitignore"), false)
        && !listed.containsValue(false)) {
      caches.add(node.path);
    }
    List<Node> children = new ArrayList<>();
    for (Node child : node.children) {
      if (listed.remove(child.path) == null) {
        remove(child, changes);
      } else {
        children.add(child);
      }
    }
    node.children = children;
    if (!listed.isEmpty() && nodes.size() + listed.size() > limits.files()) {
      gaps.add(node.path);
      node.unwatched = true;
      return PathState.unsaved(stat);
    }
    listed.forEach(
        (path, ignored) -> {
          Node child = new Node(path, (ignored || node.ignored) && !isTrackedFile(path));
          if (!lungoFolders.contains(path) && nodes.putIfAbsent(path, child) == null) {
            children.add(child);
            queue.add(child);
          }
        });
    return PathState.folder(stat.permissions());
  }

  /** A folder with tracked files in it stays ignored, and so does all else that it holds. */
  private boolean isTrackedFile(Path path) {
    return index.tracks(path) && !Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS);
  }

  /** What is directly in a folder, and whether it is ignored. */
  private Map<Path, Boolean> list(Path folder) throws IOException, InterruptedException {
    if (!Files.isExecutable(folder)) {
      throw new AccessDeniedException(folder.toString());
    }
    Map<Path, Boolean> listed = Collections.synchronizedMap(new TreeMap<>());
    tree.walk(
        folder,
        new Cancellation(),
        entry -> {
          listed.put(entry.path(), entry.ignored());
          return false;
        });
    return listed;
  }

  private void remove(Node node, Consumer<PathChange> changes) {
    node.children.forEach(child -> remove(child, changes));
    nodes.remove(node.path);
    bytes -= node.size;
    set(node, UNSETTLED, PathState.ABSENT, changes);
  }

  private void set(Node node, long stamp, PathState state, Consumer<PathChange> changes) {
    boolean changed = !state.equals(node.state);
    if (changed) {
      changes.accept(new PathChange(node.path, node.state, state, PathChange.By.COMMAND));
    }
    if (changed || stamp != node.stamp) {
      manifest.note(node.path, stamp, state);
    }
    node.stamp = stamp;
    node.state = state;
  }

  private static Path real(Path path) throws IOException {
    return Files.exists(path) ? path.toRealPath() : path;
  }
}
