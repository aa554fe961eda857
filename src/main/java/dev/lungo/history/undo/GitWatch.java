package dev.lungo.history.undo;

import dev.lungo.platform.git.GitChange;
import dev.lungo.platform.git.GitFileKind;
import dev.lungo.platform.git.GitFiles;
import dev.lungo.platform.git.GitRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds what a command did to the repositories by comparing them before and after. It is for the
 * commands that write a git folder themselves: those outside the sandbox, and {@code git init}. For
 * any other, the sandbox tells.
 */
final class GitWatch {
  private final Map<Path, GitFiles> before = new LinkedHashMap<>();

  /** The git folders of the checkouts that the session works in. */
  private final Set<Path> own = new HashSet<>();

  /** Starts watching the roots' repositories, or if not {@code existing} only for new ones. */
  void add(SnapshotScope scope, boolean existing) throws IOException {
    for (Path root : scope.workspace().roots()) {
      Path top = GitRepository.rootOf(root);
      if (existing || !Files.exists(top.resolve(".git"))) {
        own.add(GitRepository.gitFolder(top));
        watch(GitRepository.commonFolder(top));
      }
    }
  }

  boolean watches(Path folder) {
    return before.containsKey(folder);
  }

  List<GitChange> changes() throws IOException {
    List<GitChange> all = new ArrayList<>();
    for (GitFiles earlier : before.values()) {
      GitFiles now = earlier.reread();
      if (now.value("HEAD") == null) {
        continue;
      }
      Set<String> others = new HashSet<>(); // Other worktrees, and the branches that they are on.
      for (String name : earlier.entries().keySet()) {
        String worktree = GitFileKind.worktree(name);
        if (name.equals(worktree + "HEAD") && !own.contains(now.folder().resolve(worktree))) {
          others.addAll(List.of(worktree + "HEAD", worktree + "index"));
          others.add(GitFiles.decode(String.valueOf(now.value(name))).replace("ref: ", ""));
        }
      }
      for (GitChange change : now.changesSince(earlier)) {
        boolean isInit =
            change.before() == null && List.of("HEAD", "config").contains(change.name());
        boolean isOthers =
            others.contains(change.name())
                || (change.kind() == GitFileKind.STATE
                    && others.contains(GitFileKind.worktree(change.name()) + "HEAD"));
        if (!isInit && !isOthers) {
          all.add(change);
        }
      }
    }
    return all;
  }

  /** The changes that undo takes back. What a push has done is true of the remote, so it stays. */
  static List<GitChange> undoable(List<GitChange> changes) {
    Set<String> pushed = new HashSet<>();
    for (GitChange change : changes) {
      String log = change.after();
      if (change.kind() == GitFileKind.REFLOG
          && log != null
          && log.endsWith("\tupdate by push\n")) {
        pushed.add(change.name().substring("logs/".length()));
      }
    }
    return changes.stream()
        .filter(change -> change.kind().isWork() && !pushed.contains(change.name()))
        .toList();
  }

  private void watch(Path folder) throws IOException {
    if (!before.containsKey(folder)) {
      GitFiles files =
          Files.isDirectory(folder) ? new GitFiles(folder).reread() : new GitFiles(folder);
      before.put(folder, files);
      for (String submodule : files.submodules()) {
        own.add(folder.resolve(submodule));
        watch(folder.resolve(submodule));
      }
    }
  }
}
