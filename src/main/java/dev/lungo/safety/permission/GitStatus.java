package dev.lungo.safety.permission;

import dev.lungo.platform.git.Git;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.safety.sandbox.SandboxedGit;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Asks git for the uncommitted work that a command would put at risk. */
final class GitStatus {
  private static final Duration LIMIT = Duration.ofSeconds(5);

  private final Optional<Path> repository;
  private final Git git;

  /** Only a repository that exists now is asked, never one that a command creates later. */
  GitStatus(Path workspace, Map<String, String> environment) {
    this.repository = GitRepository.find(workspace);
    this.git = new Git(workspace, environment);
  }

  GitStatus(Path workspace, Map<String, String> environment, SandboxedGit sandbox) {
    this(workspace, environment);
  }

  /** The lines of {@code git status --porcelain}. */
  List<String> lines() {
    return ask("status --porcelain -z --no-renames --ignore-submodules=all");
  }

  /** Every file that git does not track, by its path from the repository's top. */
  List<String> untracked(boolean ignoredToo) {
    return ask("ls-files -z --others" + (ignoredToo ? "" : " --exclude-standard"));
  }

  /** The entries that a command prints. There are none if git is missing, slow or fails. */
  private List<String> ask(String arguments) {
    String out = repository.map(top -> git.read(top, LIMIT, arguments.split(" ")).out()).orElse("");
    return out.isEmpty() ? List.of() : List.of(out.split("\0"));
  }
}
