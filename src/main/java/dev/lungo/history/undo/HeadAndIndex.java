package dev.lungo.history.undo;

import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.git.GitRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Where the workspace's repository stands. It is read from git's files, since starting git would
 * slow every turn down.
 *
 * @param branch empty if HEAD is detached
 * @param commit empty before the first commit
 * @param index a number that changes whenever git writes its index
 */
public record HeadAndIndex(String branch, String commit, long index) {
  private static final String REF = "ref: ";
  private static final String BRANCHES = "refs/heads/";

  /** Empty outside a repository, or if it cannot be read. */
  static Optional<HeadAndIndex> read(SnapshotScope scope) {
    Path top = GitRepository.find(scope.workspace().root()).orElse(null);
    if (top == null) {
      return Optional.empty();
    }
    try {
      Path own = GitRepository.gitFolder(top);
      Path common = GitRepository.commonFolder(top);
      long index = indexStamp(own);
      String head = text(own.resolve("HEAD"));
      if (Files.isDirectory(common.resolve("reftable"))) { // Only git reads this format.
        String branch = String.join("", scope.git("branch", "--show-current").orElse(List.of()));
        String commit = String.join("", scope.git("rev-parse", "HEAD").orElse(List.of()));
        return Optional.of(new HeadAndIndex(branch.strip(), commit.strip(), index));
      } else if (!head.startsWith(REF)) {
        return Optional.of(new HeadAndIndex("", commitIn(head), index));
      }
      String ref = head.substring(REF.length()).replaceAll("\\s", "");
      String commit = text(common.resolve(ref));
      if (commit.isEmpty()) {
        String packed = text(common.resolve("packed-refs")) + "\n";
        int end = packed.indexOf(" " + ref + "\n");
        commit = end < 0 ? "" : packed.substring(packed.lastIndexOf('\n', end) + 1, end);
      }
      return Optional.of(new HeadAndIndex(ref.replace(BRANCHES, ""), commitIn(commit), index));
    } catch (IOException | InvalidPathException unreadable) {
      return Optional.empty();
    }
  }

  /**
   * Where the other repositories stand in which files were changed, such as submodules. One whose
   * {@code .git} is among the changes is left out, since undo takes that back too.
   */
  static Map<Path, HeadAndIndex> ofOtherRepositories(SnapshotScope scope, List<PathChange> changes)
      throws IOException {
    Set<Path> folders = new HashSet<>();
    Set<Path> skipped = new HashSet<>(Set.of(GitRepository.rootOf(scope.workspace().root())));
    for (PathChange change : changes) {
      if (change.isOfFile() && !FileGroup.isBookkeeping(change.path())) {
        Path folder = Objects.requireNonNull(FileGroup.of(change.path()).getParent());
        (FileGroup.isInGitFolder(change.path()) ? skipped : folders).add(folder);
      }
    }
    Map<Path, HeadAndIndex> found = new HashMap<>();
    for (Path folder : folders) {
      Path top = GitRepository.find(folder).orElse(null);
      if (top != null && skipped.add(top)) {
        read(scope.in(top)).ifPresent(git -> found.put(top, git));
      }
    }
    return found;
  }

  /** The commit of the newest stash, from the last line of its log; empty if there is none. */
  static String newestStash(SnapshotScope scope) {
    try {
      Path common = GitRepository.commonFolder(GitRepository.rootOf(scope.workspace().root()));
      String log = text(common.resolve("logs/refs/stash"));
      String[] fields = log.substring(log.lastIndexOf('\n') + 1).split(" ", 3);
      return fields.length < 3 ? "" : commitIn(fields[1]);
    } catch (IOException unreadable) {
      return "";
    }
  }

  /** Reads it again only if git has written its index, as a commit or a checkout does. */
  Optional<HeadAndIndex> update(SnapshotScope scope) {
    try {
      Path top = GitRepository.rootOf(scope.workspace().root());
      return indexStamp(GitRepository.gitFolder(top)) == index ? Optional.of(this) : read(scope);
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }

  /** For the user, such as "main at 1a2b3c4". */
  String describe() {
    return (branch.isEmpty() ? "a detached HEAD" : branch)
        + (commit.isEmpty() ? " with no commit" : " at " + shortCommit());
  }

  String shortCommit() {
    return commit.substring(0, Math.min(7, commit.length()));
  }

  private static long indexStamp(Path gitFolder) throws IOException {
    return FileStat.of(gitFolder.resolve("index")).stamp();
  }

  /** The text if it is a commit's id, so that nothing else is ever passed to git. */
  private static String commitIn(String text) {
    return text.chars().allMatch(digit -> Character.digit(digit, 16) >= 0) ? text : "";
  }

  private static String text(Path file) throws IOException {
    return TextFile.read(file).orElse("").strip();
  }
}
