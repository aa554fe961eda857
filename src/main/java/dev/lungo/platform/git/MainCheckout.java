package dev.lungo.platform.git;

import dev.lungo.platform.files.TextFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;

/** Finds the project that a folder belongs to, which all worktrees of a repository share. */
public final class MainCheckout {
  private MainCheckout() {}

  /**
   * The top of a folder's checkout, or the folder itself if it is in none. A home folder under git
   * does not make one project of everything in it.
   */
  public static Path topOf(Path folder, Path home) {
    Optional<Path> top = Checkouts.topOf(folder);
    return top.isEmpty() || home.startsWith(top.get()) ? folder : top.get();
  }

  /** For the top of a linked worktree, the repository's main checkout. Else {@code top} itself. */
  public static Path of(Path top) {
    Path common = GitRepository.commonFolder(top);
    if (!isRegisteredWorktree(top, common)) {
      return top;
    }
    return common.endsWith(".git") ? Objects.requireNonNull(common.getParent()) : common;
  }

  /** Anyone can write a {@code .git} file that names a repository, so that must name it in turn. */
  private static boolean isRegisteredWorktree(Path top, Path common) {
    Path own = GitRepository.gitFolder(top);
    try {
      return common.resolve("worktrees").equals(own.getParent())
          && !Files.isSymbolicLink(top.resolve(".git"))
          && own.resolve(TextFile.read(own.resolve("gitdir")).orElse("").strip())
              .toRealPath()
              .equals(top.resolve(".git"));
    } catch (IOException | InvalidPathException moved) {
      return false;
    }
  }
}
