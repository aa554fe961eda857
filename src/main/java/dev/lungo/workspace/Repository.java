package dev.lungo.workspace;

import java.nio.file.Path;
import java.util.Optional;

/** Finds the git repository that a folder belongs to, without running git. */
public final class Repository {
  private Repository() {}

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
}
