package dev.lungo.history.undo;

import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.git.Git;
import dev.lungo.platform.git.GitChange;
import dev.lungo.platform.git.GitFiles;
import dev.lungo.platform.git.GitIndex;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.git.StagedFiles;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.Truncation;
import dev.lungo.platform.tree.FileTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The folders that a snapshot covers, and those that it leaves out.
 *
 * @param home neither it nor a root above it is ever snapshotted
 * @param lungoFolders lungo's own folders, which are skipped if they lie in a root
 * @param environment says where the user's own ignore file is
 */
record SnapshotScope(
    Workspace workspace, Path home, List<Path> lungoFolders, Map<String, String> environment) {

  /** Whether a folder lies in the workspace, or in any worktree of its repository. */
  boolean isRelated(Path folder) {
    try {
      return Files.isDirectory(folder)
          && (folder.startsWith(workspace.root())
              || Files.isSameFile(commonFolder(folder), commonFolder(workspace.root())));
    } catch (IOException noRepository) {
      return false;
    }
  }

  /** Whether a git folder is that of a repository inside a root, which the snapshot holds. */
  boolean isNestedGit(Path folder) {
    return workspace.contains(folder)
        && workspace.roots().stream().noneMatch(root -> folder.startsWith(root.resolve(".git")));
  }

  private static Path commonFolder(Path folder) {
    return GitRepository.commonFolder(GitRepository.rootOf(folder));
  }

  /** The same scope, but with another repository in the place of the workspace. */
  SnapshotScope in(Path repository) throws IOException {
    return new SnapshotScope(new Workspace(repository, List.of()), home, lungoFolders, environment);
  }

  /** What a git command that only reads prints, split at NUL bytes; empty if it fails. */
  Optional<List<String>> git(String... arguments) {
    Path top = GitRepository.rootOf(workspace.root());
    Git.Result result =
        new Git(workspace.root(), environment).read(top, Duration.ofSeconds(20), arguments);
    return result.ok() ? Optional.of(List.of(result.out().split("\0"))) : Optional.empty();
  }

  /** The paths that a git command with {@code -z} prints; empty if it fails. */
  Optional<Set<Path>> gitPaths(String... arguments) {
    Path top = GitRepository.rootOf(workspace.root());
    try {
      return git(arguments)
          .map(names -> names.stream().map(top::resolve).collect(Collectors.toSet()));
    } catch (InvalidPathException unencodable) {
      return Optional.empty();
    }
  }

  /** The files that these changes stage differently in the workspace's own index. */
  List<Path> stagedBy(List<GitChange> changes) throws IOException {
    Path top = GitRepository.rootOf(workspace.root());
    Path index = GitRepository.gitFolder(top).resolve("index");
    List<Path> paths = new ArrayList<>();
    for (GitChange change : changes) {
      if (change.folder().resolve(change.name()).equals(index)) {
        for (String name :
            StagedFiles.parse(change.before()).differences(StagedFiles.parse(change.after()))) {
          paths.add(top.resolve(GitFiles.decode(name)));
        }
      }
    }
    return paths;
  }

  /** Tells the paths that git ignores and does not track. It reads each rule only once. */
  Predicate<Path> ignoredPaths() {
    FileTree tree = new FileTree(GitRepository.rootOf(workspace.root()), environment);
    GitIndex index = new GitIndex();
    return path -> tree.ignores(path) && !index.tracks(path);
  }

  /** Names a few of some paths, on one line. */
  String name(Collection<Path> paths) {
    return Truncation.firstItems(paths.stream().map(this::name).toList(), 5);
  }

  String name(Path path) {
    return PlainText.line(workspace.display(path), 200);
  }
}
