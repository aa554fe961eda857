package dev.lungo.history.undo;

import dev.lungo.platform.git.GitRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Checks that changing files makes sense where git will stand. On another branch, or after the
 * user's commit or rebase of the same files, that would leave changes which nobody made.
 */
final class HeadCheck {
  private final SnapshotScope scope;
  private final Optional<HeadAndIndex> now;

  /** Whether the index goes back too, with this turn or with a later one that is also undone. */
  boolean restoresGit;

  /** Why undo should stop. */
  final Set<String> objections = new TreeSet<>();

  /** What the user should know if it goes ahead. */
  final Set<String> notes = new TreeSet<>();

  HeadCheck(SnapshotScope scope) {
    this.scope = scope;
    this.now = HeadAndIndex.read(scope);
  }

  Optional<HeadAndIndex> now() {
    return now;
  }

  /**
   * Checks the reverting of some changes.
   *
   * @param then where git stood before those changes
   * @param planned where it stands once what the turn did in git is reverted
   * @param stagedByTurn whether the turn's commands wrote git's index, and that is not recorded
   */
  void check(
      Optional<HeadAndIndex> then,
      Optional<HeadAndIndex> planned,
      boolean stagedByTurn,
      List<Path> changed) {
    if (then.isEmpty() || planned.isEmpty() || changed.isEmpty()) {
      return;
    }
    HeadAndIndex from = then.get();
    HeadAndIndex to = planned.get();
    String moved = "Git has moved from " + from.describe() + " to " + to.describe();
    if (!from.branch().equals(to.branch())) {
      String back = from.branch().isEmpty() ? "--detach " + from.shortCommit() : from.branch();
      objections.add(
          moved + ", so these are another branch's files. Go back first: git switch " + back);
    } else if (!from.commit().equals(to.commit())) {
      Optional<Set<Path>> committed =
          from.commit().isEmpty()
              ? scope.gitPaths("ls-tree", "-r", "-z", "--name-only", to.commit())
              : scope.gitPaths("diff-tree", "-r", "-z", "--name-only", from.commit(), to.commit());
      SortedSet<Path> both = among(committed.orElse(Set.of()), changed);
      if (committed.isPresent() && both.isEmpty()) {
        notes.add(moved + ", in other files. That stays.");
      } else {
        objections.add(
            moved
                + (both.isEmpty() ? "" : ", which changed " + scope.name(both))
                + ". The commits would stay, and the files would differ from them."
                + (from.commit().isEmpty()
                    ? ""
                    : " To take the commits back first and keep the files: git reset "
                        + from.shortCommit()));
      }
    }
    if (from.index() != to.index() && objections.isEmpty() && !restoresGit) {
      checkStaged(stagedByTurn, changed);
    }
  }

  /**
   * Checks the changes that lie in other repositories than the workspace's, each by its own HEAD.
   */
  void checkOthers(Map<Path, HeadAndIndex> then, List<Path> changed, List<GitRecord> recorded)
      throws IOException {
    for (Map.Entry<Path, HeadAndIndex> other : then.entrySet()) {
      Path top = other.getKey();
      Path folder = GitRepository.commonFolder(top);
      if (Files.exists(top.resolve(".git"))
          && recorded.stream().noneMatch(change -> change.folder().equals(folder))) {
        HeadCheck inner = new HeadCheck(scope.in(top));
        inner.check(
            Optional.of(other.getValue()),
            inner.now,
            false,
            changed.stream().filter(path -> path.startsWith(top)).toList());
        inner.objections.forEach(text -> objections.add("In " + scope.name(top) + ": " + text));
        inner.notes.forEach(text -> notes.add("In " + scope.name(top) + ": " + text));
      }
    }
  }

  private void checkStaged(boolean stagedByTurn, List<Path> changed) {
    Set<Path> staged =
        scope.gitPaths("diff-index", "--cached", "-z", "--name-only", "HEAD").orElse(Set.of());
    SortedSet<Path> both = among(staged, changed);
    if (!both.isEmpty()) {
      (stagedByTurn ? objections : notes)
          .add(
              "What git has staged for "
                  + scope.name(both)
                  + " stays staged. To unstage it: git restore --staged PATH");
    }
  }

  private static SortedSet<Path> among(Set<Path> paths, List<Path> changed) {
    SortedSet<Path> both = new TreeSet<>(changed);
    both.retainAll(paths);
    return both;
  }
}
