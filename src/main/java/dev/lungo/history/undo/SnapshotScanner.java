package dev.lungo.history.undo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.conversation.Cancellation;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.index.ChangedFolders;
import dev.lungo.platform.index.FolderListing;
import dev.lungo.platform.tree.BuildOutput;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * Reads paths into a {@link Snapshot}, breadth first, and saves their contents. The budget goes
 * first to source code, then to ignored files and nested repositories, and last to big files, the
 * smallest first.
 */
final class SnapshotScanner {
  /** The system's limit on the bytes of a path, less room for one more name. */
  private static final int LONGEST_FOLDER =
      (System.getProperty("os.name").startsWith("Mac") ? 1024 : 4096) - 260;

  /** The most paths that are not source code, however high the limit on all paths is. */
  private static final int MAX_OTHER_PATHS = 100_000;

  private final SnapshotScope scope;
  private final UndoLimits limits;
  private final BlobStore blobs;
  private final GitBlobs gitBlobs;
  private final SnapshotManifest manifest;
  private final IgnoreLookup git;
  private final Map<Path, WatchedPath> nodes;
  private final List<WatchedPath> roots = new ArrayList<>();
  private final ChangedFolders<WatchedPath> folders = new ChangedFolders<>();
  private final SortedSet<Path> gaps = new TreeSet<>();
  private final Set<Path> skipped = new HashSet<>();
  private Map<Path, SnapshotManifest.Seen> hints = new HashMap<>();
  private boolean firstScan = true;

  // Source code is counted on its own too, so that other files cannot crowd it out.
  private long bytes;
  private long sourceBytes;
  private int sourcePaths;

  // The state of one scan.
  private Consumer<PathChange> changes = change -> {};
  private final Queue<WatchedPath> source = new ArrayDeque<>();
  private final Queue<WatchedPath> others = new ArrayDeque<>();
  private final List<BigFile> big = new ArrayList<>();

  private record BigFile(WatchedPath node, FileStat stat) {}

  /** The scanner keeps {@code nodes} up to date. */
  SnapshotScanner(
      SnapshotScope scope,
      UndoLimits limits,
      BlobStore blobs,
      GitBlobs gitBlobs,
      SnapshotManifest manifest,
      Map<Path, WatchedPath> nodes) {
    this.scope = scope;
    this.limits = limits;
    this.blobs = blobs;
    this.gitBlobs = gitBlobs;
    this.manifest = manifest;
    this.nodes = nodes;
    this.git = new IgnoreLookup(scope);
  }

  /** Makes the first scan. It uses up {@code known}, so that a large tree is not held twice. */
  void scanRoots(
      Collection<Path> roots, Map<Path, SnapshotManifest.Seen> known, Cancellation cancellation)
      throws IOException, InterruptedException {
    for (Path folder : scope.lungoFolders()) {
      skipped.add(real(folder));
    }
    Path home = real(scope.home());
    for (Path root : roots) {
      skipped.add(root.resolve(".git"));
      if (home.startsWith(root)) {
        gaps.add(root);
      } else {
        nodes.put(root, new WatchedPath(root, false));
        sourcePaths++;
      }
    }
    hints = known;
    this.roots.addAll(nodes.values());
    scan(this.roots, change -> {}, cancellation);
    hints = new HashMap<>();
    firstScan = false;
  }

  /** Reads these paths again, and any that are new below them. */
  void scan(List<WatchedPath> start, Consumer<PathChange> listener, Cancellation cancellation)
      throws IOException, InterruptedException {
    changes = listener;
    big.clear();
    git.reset();
    start.forEach(this::enqueue);
    while (!source.isEmpty() || !others.isEmpty()) {
      cancellation.check();
      WatchedPath node = source.isEmpty() ? others.remove() : source.remove();
      if (nodes.containsKey(node.path)) {
        visit(node);
      }
    }
    big.sort((one, other) -> Long.compare(one.stat.size(), other.stat.size()));
    for (BigFile file : big) {
      cancellation.check();
      set(file.node, file.stat, file(file.node, file.stat));
    }
    gitBlobs.reset();
  }

  List<WatchedPath> roots() {
    return roots;
  }

  ChangedFolders<WatchedPath> folders() {
    return folders;
  }

  long bytes() {
    return bytes;
  }

  List<Path> gaps() {
    return List.copyOf(gaps);
  }

  private void enqueue(WatchedPath node) {
    (node.isSource() ? source : others).add(node);
  }

  private void visit(WatchedPath node) throws IOException {
    FileStat stat;
    try {
      stat = FileStat.of(node.path);
    } catch (IOException hidden) {
      return;
    }
    resize(node, 0);
    if (stat.isFolder()) {
      folders.add(node);
      set(node, stat, folder(node, stat));
      return;
    }
    folders.remove(node);
    node.listing = null;
    node.children.forEach(this::remove);
    node.children = List.of();
    node.unwatched = false;
    node.rebuildable = false;
    WatchedPath parent = nodes.get(node.path.getParent());
    node.outputLevels = parent == null ? -1 : Math.max(-1, parent.outputLevels - 1);
    if (stat.size() > Chunker.MAX_BYTES) {
      big.add(new BigFile(node, stat));
    } else {
      set(node, stat, file(node, stat));
    }
  }

  private PathState file(WatchedPath node, FileStat stat) throws IOException {
    boolean isSmallSource = node.isSource() && stat.size() <= Chunker.MAX_BYTES;
    if (!stat.isFile() && !stat.isLink()) {
      return PathState.ABSENT; // A pipe or a socket holds nothing to lose.
    }
    SnapshotManifest.Seen hint = hints.remove(node.path);
    PathState unchanged =
        hint != null && hint.stamp() == stat.stamp() ? hint.state() : PathState.ABSENT;
    long total = (isSmallSource ? sourceBytes : bytes) + stat.size();
    // The first scan leaves half of the budget for the files that git does not have.
    if (stat.isFile() && node.isSource() && total > limits.bytes() / (firstScan ? 2 : 1)) {
      Optional<PathState> inGit = gitBlobs.stateOf(node.path, stat, unchanged);
      if (inGit.isPresent()) {
        return inGit.get();
      }
    }
    if (stat.isFile() && total > limits.bytes()) {
      return PathState.unsaved(stat);
    }
    return blobs.has(unchanged.id())
        ? unchanged
        : PathState.save(
            node.path, stat, limits.bytes(), blobs, hint == null ? node.state : hint.state());
  }

  private PathState folder(WatchedPath node, FileStat stat) {
    if (node.rebuildable || node.unwatched) {
      return node.rebuildable ? PathState.ABSENT : PathState.unsaved(stat);
    }
    Set<Path> listed;
    try {
      listed = list(node);
    } catch (IOException unreadable) {
      node.unwatched = !node.state.is(PathState.Kind.FOLDER);
      return node.unwatched ? PathState.unsaved(stat) : PathState.folder(stat.permissions());
    }
    if (node.children.isEmpty() && isRebuildable(node, listed)) {
      node.outputLevels = BuildOutput.levelsWithOwnFiles(node.path);
    }
    if (node.outputLevels == 0) {
      node.rebuildable = true;
      return PathState.ABSENT;
    } else if (node.outputLevels > 0) {
      listed.removeIf(BuildOutput::isGenerated);
    }
    listed.removeIf(
        path -> skipped.contains(path) || Workspace.isDraft(String.valueOf(path.getFileName())));
    List<WatchedPath> children = new ArrayList<>();
    for (WatchedPath child : node.children) {
      if (listed.remove(child.path)) {
        children.add(child);
      } else {
        remove(child);
      }
    }
    node.children = children;
    int counted = node.isSource() ? sourcePaths : nodes.size();
    int other = node.isSource() ? 0 : nodes.size() - sourcePaths + listed.size();
    if (!listed.isEmpty()
        && (counted + listed.size() > limits.files() || other > MAX_OTHER_PATHS)) {
      node.unwatched = true;
      return PathState.unsaved(stat);
    }
    for (Path path : listed) {
      WatchedPath child = child(node, path);
      if (nodes.putIfAbsent(path, child) == null) {
        sourcePaths += child.isSource() ? 1 : 0;
        children.add(child);
        enqueue(child);
      }
    }
    return PathState.folder(stat.permissions());
  }

  private boolean isRebuildable(WatchedPath node, Set<Path> listed) {
    List<String> names = new ArrayList<>();
    listed.forEach(path -> names.add(String.valueOf(path.getFileName())));
    return !scope.workspace().roots().contains(node.path)
        && !FileGroup.isInGitFolder(node.path)
        && BuildOutput.isRebuildable(node.path, node.ignored, names)
        && !git.tracks(node.path);
  }

  private WatchedPath child(WatchedPath parent, Path path) {
    boolean ignored = parent.ignored || path.endsWith(".git") || parent.outputLevels > 0;
    if (!ignored) {
      // Most rules say the same of a file and a folder, which saves finding out which it is.
      boolean asFolder = git.ignores(path, true);
      ignored =
          asFolder
              && (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS) || git.ignores(path, false));
    }
    WatchedPath child = new WatchedPath(path, ignored);
    child.tracked = ignored && parent.isSource() && git.tracks(path);
    child.outputLevels = Math.max(-1, parent.outputLevels - 1);
    return child;
  }

  private void remove(WatchedPath node) {
    node.children.forEach(this::remove);
    nodes.remove(node.path);
    folders.remove(node);
    sourcePaths -= node.isSource() ? 1 : 0;
    resize(node, 0);
    set(node, FileStat.NOTHING, PathState.ABSENT);
  }

  private void resize(WatchedPath node, long size) {
    bytes += size - node.size;
    sourceBytes += sourceShare(node, size) - sourceShare(node, node.size);
    node.size = size;
  }

  private void set(WatchedPath node, FileStat stat, PathState found) {
    boolean inOutput = node.outputLevels >= 0;
    PathState state = inOutput && !found.is(PathState.Kind.FILE) ? PathState.ABSENT : found;
    long stamp = stat.exists() && stat.isSettled() ? stat.stamp() : WatchedPath.UNSETTLED;
    boolean changed = !state.equals(node.state);
    if (changed && (!inOutput || !stat.isFile())) {
      changes.accept(new PathChange(node.path, node.state, state, PathChange.By.COMMAND));
    }
    if (changed || stamp != node.stamp) {
      manifest.note(node.path, stamp, state);
    }
    if (!state.isSaved()) {
      gaps.add(node.path);
    } else if (!node.state.isSaved()) {
      gaps.remove(node.path);
    }
    resize(node, state.is(PathState.Kind.FILE) && !GitBlobs.isInGit(state) ? stat.size() : 0);
    node.stamp = stamp;
    node.state = state;
  }

  private static long sourceShare(WatchedPath node, long size) {
    return node.isSource() && size <= Chunker.MAX_BYTES ? size : 0;
  }

  private Set<Path> list(WatchedPath node) throws IOException {
    Path folder = node.path;
    if (folder.toString().getBytes(UTF_8).length > LONGEST_FOLDER || !Files.isExecutable(folder)) {
      throw new AccessDeniedException(folder.toString());
    }
    FolderListing listing = scope.workspace().index().list(folder);
    if (node.children.isEmpty() && listing.isWatched()) {
      node.listing = listing; // Children that are known already keep their older watch.
    }
    return new TreeSet<>(listing.paths());
  }

  private static Path real(Path path) throws IOException {
    return Files.exists(path) ? path.toRealPath() : path;
  }
}
