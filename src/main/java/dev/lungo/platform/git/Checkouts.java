package dev.lungo.platform.git;

import java.nio.file.Path;
import java.util.Optional;

/**
 * Finds the folders that git itself takes for repositories. It passes over an empty {@code .git}.
 */
public final class Checkouts {
  private Checkouts() {}

  public static boolean isTop(Path folder) {
    return folder.resolve(".git").toFile().exists()
        && GitRepository.gitFolder(folder).resolve("HEAD").toFile().exists();
  }

  /** The nearest such folder at or above this one. */
  public static Optional<Path> topOf(Path folder) {
    return GitRepository.find(folder)
        .flatMap(
            top ->
                isTop(top)
                    ? Optional.of(top)
                    : Optional.ofNullable(top.getParent()).flatMap(Checkouts::topOf));
  }
}
