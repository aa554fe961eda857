package dev.lungo.safety.permission;

import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.git.MainCheckout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the project that a workspace belongs to, whose saved answers it shares. */
final class ProjectRoot {
  private static final Pattern ORIGIN =
      Pattern.compile(
          "(?m)\\[remote \"origin\"][^\\[]*?\\burl *=.*?([\\w.-]+/[\\w.-]+?)(\\.git)?/?\\s*$");

  private ProjectRoot() {}

  /** The top of the workspace's checkout, or the workspace itself if it is in none. */
  static Path checkout(PathClassifier paths) {
    return MainCheckout.topOf(paths.workspace().root(), paths.home());
  }

  /** The same, but for a linked worktree it is the repository's main checkout. */
  static Path of(PathClassifier paths) {
    return MainCheckout.of(checkout(paths));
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
}
