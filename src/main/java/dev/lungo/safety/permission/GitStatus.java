package dev.lungo.safety.permission;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.git.GitRepository;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Names the uncommitted work that a command puts at risk. */
public final class GitStatus {
  private static final int MOST_SECONDS = 5;

  private final Optional<Path> repository;
  private final Map<String, String> environment;

  /**
   * Git runs what a repository's configuration says, and it runs here without a sandbox. So only
   * the repository that is there now counts, never one that a command makes later.
   */
  public GitStatus(Path workspace, Map<String, String> environment) {
    this.repository = GitRepository.find(workspace);
    this.environment = environment;
  }

  /** The lines of {@code git status --porcelain}. */
  List<String> lines() {
    return git("status --porcelain -z --no-renames --ignore-submodules=all");
  }

  /** Every single file that git does not track, from the repository's top. */
  List<String> untracked(boolean ignoredToo) {
    return git("ls-files -z --others" + (ignoredToo ? "" : " --exclude-standard"));
  }

  /** Nothing if git is missing, slow or fails. */
  private List<String> git(String arguments) {
    if (repository.isEmpty()) {
      return List.of();
    }
    ProcessBuilder builder =
        new ProcessBuilder(
                ("git --no-optional-locks -c core.fsmonitor=false " + arguments).split(" "))
            .directory(repository.get().toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().clear();
    builder.environment().putAll(environment);
    try {
      Process git = builder.start();
      git.onExit()
          .orTimeout(MOST_SECONDS, TimeUnit.SECONDS)
          .whenComplete(
              (ended, late) -> {
                if (late != null) {
                  git.destroyForcibly();
                }
              });
      try (InputStream out = git.getInputStream()) {
        return List.of(new String(out.readAllBytes(), UTF_8).split("\0"));
      }
    } catch (IOException noGit) {
      return List.of();
    }
  }
}
