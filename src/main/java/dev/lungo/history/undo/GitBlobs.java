package dev.lungo.history.undo;

import dev.lungo.platform.git.Git;
import dev.lungo.platform.git.GitObjects;
import dev.lungo.platform.git.GitRepository;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Lets a {@link Snapshot} of a large repository do without a copy of the files whose exact bytes
 * git has already. The snapshot then holds git's id. When such a file changes, its contents are
 * copied from git before the change is journaled, so a journal never depends on the repository.
 */
final class GitBlobs {
  private static final String PREFIX = "git-";

  /** A blob is held in memory while it is copied. */
  private static final long MAX_BYTES = 16 << 20;

  private final SnapshotScope scope;
  private final BlobStore blobs;
  private @Nullable GitObjects objects;

  GitBlobs(SnapshotScope scope, BlobStore blobs) {
    this.scope = scope;
    this.blobs = blobs;
  }

  static boolean isInGit(PathState state) {
    return state.id().startsWith(PREFIX);
  }

  /** Forgets git's index, since a command may change it. */
  void reset() {
    objects = null;
  }

  /**
   * The state of a file, if git has its bytes.
   *
   * @param unchanged what is known of the file as it is now, which may save reading it
   */
  Optional<PathState> stateOf(Path path, FileStat stat, PathState unchanged) {
    return objects()
        .stagedId(path)
        .filter(
            id ->
                unchanged.id().equals(PREFIX + id)
                    || (stat.size() <= MAX_BYTES && GitObjects.isBlobOf(id, path)))
        .map(id -> new PathState(PathState.Kind.FILE, stat.permissions(), PREFIX + id));
  }

  /** The same changes with all their contents in the store. What git has lost is unsaved. */
  List<PathChange> copied(List<PathChange> changes) {
    Set<String> wanted = new HashSet<>();
    for (PathChange change : changes) {
      for (PathState state : List.of(change.before(), change.after())) {
        if (isInGit(state)) {
          wanted.add(state.id().substring(PREFIX.length()));
        }
      }
    }
    if (wanted.isEmpty()) {
      return changes;
    }
    Map<String, String> stored = new ConcurrentHashMap<>();
    objects().read(wanted, (id, bytes) -> stored.put(PREFIX + id, blobs.put(bytes)));
    List<PathChange> copies = new ArrayList<>();
    for (PathChange change : changes) {
      PathState before = copied(change.before(), stored);
      PathState after = copied(change.after(), stored);
      if (!before.equals(after) || change.before().equals(change.after())) {
        copies.add(new PathChange(change.path(), before, after, change.by()));
      }
    }
    return copies;
  }

  private static PathState copied(PathState state, Map<String, String> stored) {
    String id = isInGit(state) ? stored.get(state.id()) : state.id();
    return id == null
        ? new PathState(PathState.Kind.UNSAVED, 0, state.id())
        : new PathState(state.kind(), state.mode(), id);
  }

  private GitObjects objects() {
    if (objects == null) {
      Path root = scope.workspace().root();
      objects = new GitObjects(new Git(root, scope.environment()), GitRepository.rootOf(root));
    }
    return objects;
  }
}
