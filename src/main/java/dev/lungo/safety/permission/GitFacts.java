package dev.lungo.safety.permission;

import dev.lungo.platform.git.Git;
import dev.lungo.platform.git.GitRepository;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Asks git for the uncommitted work that a command would put at risk, and for its settings. */
final class GitFacts {
  private static final Duration LIMIT = Duration.ofSeconds(5);

  private final Optional<Path> repository;
  private final Git git;
  private final BooleanSupplier undoIsOn;

  /** Only a repository that exists now is asked, never one that a command creates later. */
  GitFacts(Path workspace, Map<String, String> environment, BooleanSupplier undoIsOn) {
    this.repository = GitRepository.find(workspace);
    this.git = new Git(workspace, environment);
    this.undoIsOn = undoIsOn;
  }

  /** Whether undo records what commands do to files and in git. */
  boolean undoIsOn() {
    return undoIsOn.getAsBoolean();
  }

  /** Whether the repository of a folder signs its commits or tags. */
  boolean signs(Path folder) {
    return git.read(
            folder, LIMIT, "config", "--type=bool", "--get-regexp", "^(commit|tag)\\.gpgsign$")
        .out()
        .contains(" true");
  }

  /** Where the repository of a folder has its hooks. */
  Optional<Path> hooksFolder(Path folder) {
    // The last value is the one with which lungo itself runs git.
    List<String> set =
        git.read(folder, LIMIT, "config", "--type=path", "--get-all", "core.hooksPath")
            .out()
            .lines()
            .toList();
    return GitRepository.find(folder)
        .map(
            top ->
                set.size() > 1
                    ? top.resolve(set.get(set.size() - 2)).normalize()
                    : GitRepository.commonFolder(top).resolve("hooks"));
  }

  /** The lines of {@code git status --porcelain}. */
  List<String> status() {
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
