package dev.lungo.platform.git;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Finds the git repository that a folder belongs to, without running git. */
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

  /** Where git keeps what all the worktrees of the repository at {@code top} have in common. */
  public static Path sharedFolder(Path top) {
    Path folder = ownFolder(top);
    List<String> common = IgnoreRules.lines(folder.resolve("commondir"));
    return common.isEmpty() ? folder : folder.resolve(common.get(0));
  }

  /** In a linked worktree or a submodule, {@code .git} is a file that says where to look. */
  static Path ownFolder(Path top) {
    Path folder = top.resolve(".git");
    for (String line : IgnoreRules.lines(folder)) {
      if (line.startsWith("gitdir: ")) {
        folder = top.resolve(line.substring("gitdir: ".length()));
      }
    }
    return folder;
  }
}
