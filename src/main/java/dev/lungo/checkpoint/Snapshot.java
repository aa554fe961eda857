package dev.lungo.checkpoint;

import dev.lungo.conversation.Cancellation;
import dev.lungo.workspace.FileTree;
import dev.lungo.workspace.Tracked;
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
 * The files as they were when last looked at, with their contents saved. Looking again costs one
 * {@code stat} a path: only a folder that changed is listed, and only a file that changed is read.
 *
 * <p>Whether a path is ignored is decided once, when it is first seen. A later change of the rules
 * therefore never makes old files look new, which undo would delete.
 */
final class Snapshot {
  /** Below this many paths, a second thread costs more than it saves. */
  private static final int PARALLEL_FROM = 2000;

  private static final long UNSETTLED = 0;

  private final Scope scope;
  private final Limits limits;
  private final Blobs blobs;
  private final Manifest manifest;
  private final FileTree tree;
  private final Tracked tracked = new Tracked();
  private final Set<Path> caches = ConcurrentHashMap.newKeySet();
  private final Map<Path, Node> nodes = new LinkedHashMap<>();
  private final SortedSet<Path> gaps = new TreeSet<>();
  private final Set<Path> own = new HashSet<>();
  private Map<Path, Manifest.Seen> hints = Map.of();
  private List<Path> gapsAtFirst = List.of();
  private long bytes;

  private static final class Node {
    final Path path;
    final boolean ignored;
    long stamp = UNSETTLED;
    long size;
    State state = State.ABSENT;
    List<Node> children = List.of();

    /** A folder that is not listed, or no longer. */
    boolean closed;

    Node(Path path, boolean ignored) {
      this.path = path;
      this.ignored = ignored;
    }
  }

  Snapshot(Scope scope, Limits limits, Blobs blobs, Manifest manifest) {
    this.scope = scope;
    this.limits = limits;
    this.blobs = blobs;
    this.manifest = manifest;
    this.tree = new FileTree(scope.workspace().root(), scope.environment());
  }

  /** Takes the first look, and does not read a file that is still as {@code known} has it. */
  void take(Collection<Path> roots, Map<Path, Manifest.Seen> known, Cancellation cancellation)
      throws IOException, InterruptedException {
    for (Path folder : scope.own()) {
      own.add(real(folder));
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

  /** Looks again, and returns what has changed. The caller flushes the manifest. */
  List<Change> refresh() throws IOException {
    List<Node> suspects = new ArrayList<>(nodes.values());
    if (suspects.size() < PARALLEL_FROM) {
      suspects.removeIf(node -> !isSuspect(node));
    } else {
      suspects = new ArrayList<>(suspects.parallelStream().filter(Snapshot::isSuspect).toList());
    }
    // A folder comes before what is in it, so nothing is read through a link that replaced it.
    suspects.sort((one, other) -> one.path.compareTo(other.path));
    List<Change> changes = new ArrayList<>();
    try {
      update(new ArrayDeque<>(suspects), changes::add, new Cancellation());
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
    return changes;
  }

  int size() {
    return nodes.size();
  }

  Manifest manifest() {
    return manifest;
  }

  /** What the first look left out because it is a home directory or lies past the limits. */
  List<Path> gaps() {
    return gapsAtFirst;
  }

  /** Whether a path is, or is in, a folder that ignores itself, as {@code .pytest_cache} does. */
  boolean isCache(Path path) {
    return (caches.contains(path)
            || caches.contains(Objects.requireNonNullElse(path.getParent(), path)))
        && !isTrackedFile(path);
  }

  Map<Path, State> states() {
    Map<Path, State> states = new HashMap<>();
    nodes.forEach((path, node) -> states.put(path, node.state));
    return states;
  }

  private static boolean isSuspect(Node node) {
    try {
      return node.stamp == UNSETTLED || Stat.of(node.path).stamp() != node.stamp;
    } catch (IOException hidden) {
      return false;
    }
  }

  /** Breadth first, so that what lies past the limits is what lies deepest. */
  private void update(Queue<Node> queue, Consumer<Change> changes, Cancellation cancellation)
      throws IOException, InterruptedException {
    for (Node node = queue.poll(); node != null; node = queue.poll()) {
      cancellation.check();
      if (!nodes.containsKey(node.path)) {
        continue;
      }
      Stat stat;
      try {
        stat = Stat.of(node.path);
      } catch (IOException hidden) {
        continue;
      }
      long stamp = stat.isSettled() ? stat.stamp() : UNSETTLED;
      bytes -= node.size;
      State state =
          stat.isFolder() ? folder(node, stat, queue, changes) : file(node, stat, changes);
      node.size = state.is(State.Kind.FILE) ? stat.size() : 0;
      bytes += node.size;
      set(node, stamp, state, changes);
    }
  }

  private State file(Node node, Stat stat, Consumer<Change> changes) throws IOException {
    node.children.forEach(child -> remove(child, changes));
    node.children = List.of();
    long most = node.ignored ? Limits.IGNORED_FILE_BYTES : Limits.FILE_BYTES;
    if (stat.size() <= most && bytes + stat.size() > limits.bytes()) {
      gaps.add(node.path);
      return State.unsaved(stat);
    }
    Manifest.Seen hint = hints.get(node.path);
    return hint != null && hint.stamp() == stat.stamp() && blobs.has(hint.state().id())
        ? hint.state()
        : State.save(node.path, stat, most, blobs);
  }

  private State folder(Node node, Stat stat, Queue<Node> queue, Consumer<Change> changes)
      throws InterruptedException {
    if (node.closed || (node.ignored && !tracked.holds(node.path))) {
      return State.unsaved(stat);
    }
    Map<Path, Boolean> listed;
    try {
      listed = list(node.path);
    } catch (IOException unreadable) {
      node.closed = !node.state.is(State.Kind.FOLDER);
      return node.closed ? State.unsaved(stat) : State.folder(stat.permissions());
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
      node.closed = true;
      return State.unsaved(stat);
    }
    listed.forEach(
        (path, ignored) -> {
          Node child = new Node(path, (ignored || node.ignored) && !isTrackedFile(path));
          if (!own.contains(path) && nodes.putIfAbsent(path, child) == null) {
            children.add(child);
            queue.add(child);
          }
        });
    return State.folder(stat.permissions());
  }

  /** A folder with tracked files in it stays ignored, and so does all else that it holds. */
  private boolean isTrackedFile(Path path) {
    return tracked.holds(path) && !Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS);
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

  private void remove(Node node, Consumer<Change> changes) {
    node.children.forEach(child -> remove(child, changes));
    nodes.remove(node.path);
    bytes -= node.size;
    set(node, UNSETTLED, State.ABSENT, changes);
  }

  private void set(Node node, long stamp, State state, Consumer<Change> changes) {
    boolean changed = !state.equals(node.state);
    if (changed) {
      changes.accept(new Change(node.path, node.state, state, Change.By.COMMAND));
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
