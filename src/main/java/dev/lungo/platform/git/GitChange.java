package dev.lungo.platform.git;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * One change to a repository's state. A value is a file's bytes as Latin-1 text, and null if there
 * is no such file. A ref is named as its loose file would be, also if it is packed.
 *
 * @param folder the git folder that all worktrees share
 * @param name a path in that folder, such as {@code refs/heads/main} or {@code worktrees/x/index}
 */
public record GitChange(Path folder, String name, @Nullable String before, @Nullable String after) {
  public GitFileKind kind() {
    return GitFileKind.of(name);
  }

  public GitChange reversed() {
    return new GitChange(folder, name, after, before);
  }

  public GitChange withAfter(@Nullable String other) {
    return new GitChange(folder, name, before, other);
  }
}
