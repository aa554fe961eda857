package dev.lungo.safety.permission;

import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.git.Checkouts;
import dev.lungo.platform.git.GitRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the project that a workspace belongs to, whose saved answers it shares. */
final class ProjectRoot {
  private static final Pattern ORIGIN =
      Pattern.compile(
          "(?m)\\[remote \"origin\"][^\\[]*?\\burl *=.*?([\\w.-]+/[\\w.-]+?)(\\.git)?/?\\s*$");

  private ProjectRoot() {}

  /**
   * The top of the workspace's checkout, or the workspace itself if it is in none. A home folder
   * under git does not make one project of everything in it.
   */
  static Path checkout(PathClassifier paths) {
    Path workspace = paths.workspace().root();
    return Checkouts.topOf(workspace)
        .filter(top -> !paths.home().startsWith(top))
        .orElse(workspace);
  }

  /** The same, but for a linked worktree it is the repository's main checkout. */
  static Path of(PathClassifier paths) {
    Path top = checkout(paths);
    Path common = GitRepository.commonFolder(top);
    if (!isRegisteredWorktree(top, common)) {
      return top;
    }
    return common.endsWith(".git") ? Objects.requireNonNull(common.getParent()) : common;
  }

  /**
   * The {@code owner/name} that ends the URL of the remote {@code origin}, or an empty string. It
   * tells a new clone of the project from another repository that has taken its folder.
   */
  static String origin(PathClassifier paths) {
    try {
      Path config = GitRepository.commonFolder(checkout(paths)).resolve("config");
      Matcher url = ORIGIN.matcher(TextFile.read(config).orElse(""));
      return url.find() ? url.group(1) : "";
    } catch (IOException unreadable) {
      return "";
    }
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
