package dev.lungo.history.undo;

import dev.lungo.platform.git.GitChange;
import dev.lungo.platform.git.GitRepository;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The time from a command's start to the scan after its end. Commands that overlap share a window.
 * What changed in it counts as their work, unless the sandbox shows that it cannot be.
 */
final class CommandWindow {
  /** How much older than the command a new file may be, on a file system with a coarse clock. */
  private static final long CLOCK_SLACK_MILLIS = 2000;

  private final SnapshotScope scope;
  private final Instant opened = Instant.now();
  private Optional<HeadAndIndex> git;
  private final String stash;
  private Instant lastStart = opened;
  private Instant ended = opened;
  private int started;
  private int running;
  private boolean sandboxed = true;
  private List<Path> readOnly = List.of();

  /** The files that the commands' own git has staged differently; null if they used no git. */
  private @Nullable Set<Path> staged;

  private boolean userRanGit;
  private boolean comparedIndex;

  /** Watches the git folders that the commands may write themselves. */
  GitWatch gitWatch = new GitWatch();

  /** {@code earlier} is where git stood when it was last read. */
  CommandWindow(SnapshotScope scope, Optional<HeadAndIndex> earlier) {
    this.scope = scope;
    this.stash = HeadAndIndex.newestStash(scope);
    this.git = earlier.flatMap(known -> known.update(scope));
  }

  void start(boolean inSandbox) {
    started++;
    running++;
    sandboxed &= inSandbox;
    lastStart = Instant.now();
  }

  /** {@code protectedPaths} are those that the sandbox kept the command from writing. */
  void end(List<Path> protectedPaths) {
    running--;
    ended = Instant.now();
    readOnly = started == 1 ? protectedPaths : List.of();
  }

  /** Notes what the sandbox has written to the repository for the commands. */
  void published(List<GitChange> changes) throws IOException {
    staged = staged == null ? new HashSet<>() : staged;
    staged.addAll(scope.stagedBy(changes));
  }

  void gitChangedByUser() {
    userRanGit = true;
  }

  /** What the commands have written to git folders themselves. Call it when they have ended. */
  List<GitChange> takeGitChanges() throws IOException {
    GitWatch watch = gitWatch;
    gitWatch = new GitWatch();
    List<GitChange> changes = watch.changes();
    comparedIndex =
        watch.watches(GitRepository.commonFolder(GitRepository.rootOf(scope.workspace().root())));
    return changes;
  }

  boolean isRunning() {
    return running > 0;
  }

  Optional<HeadAndIndex> git() {
    return git;
  }

  Instant opened() {
    return opened;
  }

  Instant ended() {
    return ended;
  }

  Instant lastStart() {
    return lastStart;
  }

  /** Whether git's index was written while a command was free to do that, and not compared. */
  boolean mayHaveStaged() {
    return !sandboxed && !comparedIndex && indexChanged(git.flatMap(known -> known.update(scope)));
  }

  /** Drops the changes that are surely the user's, and marks those that may be {@code UNKNOWN}. */
  List<PathChange> attribute(List<PathChange> found) {
    if (found.isEmpty()) {
      return found;
    } else if (!sandboxed) {
      return markUnknown(found, movedIn(found));
    }
    List<PathChange> changes = new ArrayList<>(found);
    changes.removeIf(change -> readOnly.stream().anyMatch(change.path()::startsWith));
    Optional<HeadAndIndex> now = git.flatMap(known -> known.update(scope));
    Set<Path> own = staged;
    List<PathChange> others = new ArrayList<>(changes);
    others.removeIf(change -> own != null && own.contains(change.path()));
    boolean byUser = indexChanged(now) && (own == null || userRanGit);
    Set<Path> byGit = byUser ? writtenByGit(others) : Set.of();
    git = now;
    return markUnknown(changes, byGit);
  }

  private boolean indexChanged(Optional<HeadAndIndex> now) {
    return git.isPresent() && now.isPresent() && git.get().index() != now.get().index();
  }

  /**
   * The sandbox tells what the commands did in git, so the rest was done by the user. These are the
   * changed files that are now just as git has them, as after a pull, a checkout or a stash, and
   * those that a merge left in conflict or a popped stash brought back.
   */
  private Set<Path> writtenByGit(List<PathChange> changes) {
    Set<Path> clean = new HashSet<>(scope.gitPaths("ls-files", "-z").orElse(Set.of()));
    clean.removeAll(paths("diff-files", "--ignore-submodules"));
    Set<Path> dropped =
        paths("diff-index", "--cached", "--diff-filter=D", git.orElseThrow().commit());
    Set<Path> merged = new HashSet<>(paths("diff-files", "--diff-filter=U"));
    if (!stash.isEmpty() && !stash.equals(HeadAndIndex.newestStash(scope))) {
      merged.addAll(paths("diff-tree", "-r", stash + "^", stash));
      merged.addAll(paths("ls-tree", "-r", stash + "^3")); // Its untracked files, if it has any.
    }
    Set<Path> written = new HashSet<>();
    for (PathChange change : changes) {
      if (merged.contains(change.path())
          || (change.after().hasContent() ? clean : dropped).contains(change.path())) {
        Path at = change.path();
        while (at != null && written.add(at)) { // Git makes and removes the folders above, too.
          at = at.getParent();
        }
      }
    }
    return written;
  }

  /**
   * The new files that are older than the command, and are no file that it removed here. They may
   * have been moved in from elsewhere, where undo could not put them back.
   */
  private Set<Path> movedIn(List<PathChange> changes) {
    Set<String> saved = new HashSet<>();
    changes.forEach(change -> saved.add(change.before().id()));
    Set<Path> moved = new HashSet<>();
    for (PathChange change : changes) {
      if (change.before().is(PathState.Kind.ABSENT)
          && change.after().is(PathState.Kind.FILE)
          && !saved.contains(change.after().id())
          && !FileGroup.isInGitFolder(change.path())
          && change.path().toFile().lastModified() < opened.toEpochMilli() - CLOCK_SLACK_MILLIS) {
        moved.add(change.path());
      }
    }
    return moved;
  }

  private Set<Path> paths(String command, String... arguments) {
    List<String> words = new ArrayList<>(List.of(command, "-z", "--name-only"));
    words.addAll(List.of(arguments));
    return scope.gitPaths(words.toArray(new String[0])).orElse(Set.of());
  }

  private static List<PathChange> markUnknown(List<PathChange> changes, Set<Path> paths) {
    List<PathChange> marked = new ArrayList<>(changes);
    marked.replaceAll(
        change -> paths.contains(change.path()) ? change.by(PathChange.By.UNKNOWN) : change);
    return marked;
  }
}
