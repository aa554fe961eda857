package dev.lungo.builtin.subagent;

import dev.lungo.conversation.UsageException;
import dev.lungo.platform.git.Git;
import dev.lungo.platform.git.GitRepository;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Asks git for a change to review: the uncommitted work, a branch or a range of commits. */
final class GitChanges {
  private static final Duration LIMIT = Duration.ofMinutes(1);
  private static final List<String> MAIN_BRANCHES =
      Stream.of("main", "master", "trunk", "develop", "HEAD")
          .flatMap(name -> Stream.of(name, "origin/" + name, "upstream/" + name))
          .filter(name -> !name.equals("HEAD"))
          .toList();

  private final Path root;
  private final Git git;
  private final Predicate<Path> shown;

  /**
   * A change to review.
   *
   * @param title completes "Review …"
   * @param newFiles the files that git does not track, which are not in the diff
   * @param withheld the changed files that the model may not read
   */
  record Change(String title, String diff, List<String> newFiles, List<String> withheld) {
    boolean isEmpty() {
      return diff.isBlank() && newFiles.isEmpty();
    }
  }

  /** Only the files that pass {@code shown} go into a change. */
  GitChanges(Path root, Map<String, String> environment, Predicate<Path> shown) {
    this.root = root;
    this.git = new Git(root, environment);
    this.shown = shown;
  }

  boolean inRepository() {
    return GitRepository.find(root).isPresent();
  }

  /** Staged, unstaged and new files. */
  Change workingTree() {
    return change("the uncommitted changes", orEmptyTree("HEAD"), true);
  }

  /** All that was done here since the current branch left {@code base}, committed or not. */
  Change since(String base) {
    if (!isCommit(base)) {
      throw new UsageException("There is no branch or commit '" + base + "'.");
    }
    Git.Result fork = git.read(root, LIMIT, "merge-base", base, "HEAD");
    if (!fork.ok()) {
      throw new UsageException(
          "This branch has no history in common with "
              + base
              + ". A shallow clone needs `git fetch --unshallow`.");
    }
    return change("this branch against " + base, fork.out().strip(), true);
  }

  /**
   * The main branch that this one has left most recently. Any other may be out of date, and would
   * bring other people's commits into the change.
   */
  Optional<String> mainBranch() {
    List<String> existing =
        run("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads", "refs/remotes")
            .lines()
            .toList();
    String current = currentBranch();
    return MAIN_BRANCHES.stream()
        .filter(name -> existing.contains(name) && !name.equals(current) && isCommit("HEAD"))
        .map(name -> Map.entry(name, run("rev-list", "--count", name + "..HEAD", "--").strip()))
        .min(Comparator.comparingLong(ahead -> Long.parseLong(ahead.getValue())))
        .map(Map.Entry::getKey)
        .or(() -> Optional.of(current).filter(MAIN_BRANCHES::contains).filter(this::isCommit));
  }

  /**
   * The change that a word names, if it names one: a range, one commit, the current branch, a base
   * that the current branch has left, or another branch, which is then compared with the current
   * one.
   */
  Optional<Change> named(String word) {
    String[] ends = word.split("\\.\\.\\.?", -1);
    if (ends.length == 2 && Stream.of(ends).allMatch(end -> end.isEmpty() || isCommit(end))) {
      return Optional.of(change("the commits " + word, word, false));
    } else if (!isCommit(word)) {
      return Optional.empty();
    } else if (word.matches("HEAD|[0-9a-f]{7,64}")) {
      return Optional.of(
          change("the commit " + word, orEmptyTree(word + "^") + ".." + word, false));
    } else if (word.equals(currentBranch())) {
      return Optional.of(since(mainBranch().orElse("HEAD")));
    }
    boolean isBase =
        MAIN_BRANCHES.contains(word)
            || git.read(root, LIMIT, "merge-base", "--is-ancestor", word, "HEAD").ok();
    return Optional.of(
        isBase
            ? since(word)
            : change("the branch " + word + ", which is not checked out", "HEAD..." + word, false));
  }

  /** Before the first commit there is only the empty tree. */
  private String orEmptyTree(String commit) {
    return isCommit(commit) ? commit : run("hash-object", "-t", "tree", "--stdin").strip();
  }

  private String currentBranch() {
    return run("branch", "--show-current").strip();
  }

  boolean isCommit(String name) {
    return !name.startsWith("-")
        && git.read(root, LIMIT, "rev-parse", "--verify", "--quiet", name + "^{commit}").ok();
  }

  private Change change(String title, String revisions, boolean withNewFiles) {
    List<String> diff =
        List.of(
            "diff",
            "--no-color",
            "--no-ext-diff",
            "--no-textconv",
            "--ignore-submodules=dirty",
            "--submodule=short",
            "--relative");
    List<String> withheld =
        new ArrayList<>(names(diff, "--name-only", "-z", "--no-renames", revisions, "--"));
    withheld.removeIf(name -> shown.test(root.resolve(name)));
    List<String> whole = new ArrayList<>(diff);
    whole.addAll(List.of("--find-renames", revisions, "--", "."));
    withheld.forEach(name -> whole.add(":(exclude,literal)" + name));
    List<String> added = new ArrayList<>();
    if (withNewFiles) {
      names(List.of("ls-files"), "--others", "--exclude-standard", "-z")
          .forEach(name -> (shown.test(root.resolve(name)) ? added : withheld).add(name));
    }
    return new Change(title, run(whole.toArray(String[]::new)), added, withheld);
  }

  private List<String> names(List<String> command, String... arguments) {
    String listed =
        run(Stream.concat(command.stream(), Stream.of(arguments)).toArray(String[]::new));
    return listed.isEmpty() ? List.of() : List.of(listed.split("\0"));
  }

  private String run(String... arguments) {
    Git.Result result = git.read(root, LIMIT, arguments);
    if (!result.ok()) {
      throw new UsageException(
          "git " + arguments[0] + " failed: " + result.error().lines().findFirst().orElse(""));
    }
    return result.out();
  }
}
