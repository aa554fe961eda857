package dev.lungo.platform.git;

import dev.lungo.platform.files.TextFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the git repository that a folder belongs to, and its git folders, without running git. */
public final class GitRepository {
  private GitRepository() {}

  /** The nearest folder at or above this one that has a {@code .git}. */
  public static Optional<Path> find(Path folder) {
    Path top = folder;
    while (top != null && !top.resolve(".git").toFile().exists()) {
      top = top.getParent();
    }
    return Optional.ofNullable(top);
  }

  /** The repository's top folder; outside any repository, the folder itself. */
  public static Path rootOf(Path folder) {
    return find(folder).orElse(folder);
  }

  /**
   * The folder that holds the index and {@code HEAD} of the checkout at {@code top}. It is {@code
   * .git}, except in a linked worktree or a submodule, where {@code .git} is a file that names it.
   */
  public static Path gitFolder(Path top) {
    Path git = top.resolve(".git");
    return folderNamedIn(git, "gitdir:", top).orElse(git);
  }

  /** The folder with what all worktrees of a repository share: objects, configuration and hooks. */
  public static Path commonFolder(Path top) {
    Path own = gitFolder(top);
    return folderNamedIn(own.resolve("commondir"), "", own).orElse(own);
  }

  /**
   * The paths that the settings of the system, the user and the repository at {@code top} name,
   * each with its key, such as {@code core.hooksPath}. Every included file has the key {@code
   * include.path}, whatever its condition.
   */
  public static Map<Path, String> namedPaths(Path top, Map<String, String> environment) {
    return new GitConfig(environment).namedPaths(top);
  }

  /** The lines of one of git's text files. As in git, a file that cannot be read has none. */
  static List<String> lines(Path file) {
    try {
      return TextFile.read(file).map(text -> List.of(text.split("\n"))).orElse(List.of());
    } catch (IOException unreadable) {
      return List.of();
    }
  }

  /** The real path that a file names after {@code prefix}, provided that it is a git folder. */
  private static Optional<Path> folderNamedIn(Path file, String prefix, Path base) {
    try {
      String text = TextFile.read(file).orElse("").strip();
      if (text.length() <= prefix.length() || !text.startsWith(prefix)) {
        return Optional.empty();
      }
      Path folder = base.resolve(text.substring(prefix.length()).strip()).toRealPath();
      return Files.isRegularFile(folder.resolve("HEAD")) ? Optional.of(folder) : Optional.empty();
    } catch (IOException | InvalidPathException broken) {
      return Optional.empty();
    }
  }
}
