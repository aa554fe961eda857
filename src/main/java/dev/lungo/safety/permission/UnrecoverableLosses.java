package dev.lungo.safety.permission;

import dev.lungo.platform.files.Glob;
import dev.lungo.platform.git.GitIndex;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.tree.BuildOutput;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Works out what a command would destroy beyond the reach of undo: files outside the workspace,
 * things on other machines and, outside the sandbox, the repository's history. Files in the
 * workspace need no such guess while undo is on, since it either has a copy of them or has them
 * kept read-only.
 */
record UnrecoverableLosses(PathClassifier paths, GitFacts gitFacts, RunConditions conditions) {
  private static final int MAX_NAMED = 5;
  private static final int MAX_SEARCHED = 50_000;

  /** Text that completes "it would …"; empty if nothing would be lost. */
  Optional<String> of(CommandPart part) {
    ProgramArguments arguments = part.arguments();
    List<String> operands = arguments.operands();
    return switch (part.program()) {
      case "git" -> ofGit(part);
      case "rm", "unlink", "shred", "truncate" ->
          deleting(part, operands, arguments.has("rR", "--recursive"));
      case "find" ->
          deletesWhatItFinds(part) ? deleting(part, startingPoints(part), false) : Optional.empty();
      case "rsync" ->
          Optional.of("delete whatever the destination has and the source lacks")
              .filter(
                  unused ->
                      conditions.online()
                          && arguments.all().stream().anyMatch(word -> word.startsWith("--del")));
      default ->
          Optional.of("change or remove things elsewhere for good")
              .filter(unused -> conditions.online() && isIrrevocable(part));
    };
  }

  static boolean deletesWhatItFinds(CommandPart find) {
    return find.arguments().all().contains("-delete")
        || find.arguments().values("-exec", "-execdir").stream()
            .anyMatch(word -> word.matches("(.*/)?rm"));
  }

  static List<String> startingPoints(CommandPart find) {
    List<String> starts =
        find.arguments().all().stream()
            .dropWhile(word -> word.matches("-[HLP]"))
            .takeWhile(word -> !word.matches("(?s)[-(!].*"))
            .toList();
    return starts.isEmpty() ? List.of(".") : starts;
  }

  /** The entry that deleting a path removes: a link itself, not what it leads to. */
  static Path deletedEntry(Path path, PathClassifier paths) {
    Path parent = path.getParent();
    return parent != null && Files.isSymbolicLink(path)
        ? paths.real(parent).resolve(path.getFileName())
        : paths.real(path);
  }

  private Optional<String> deleting(CommandPart part, List<String> targets, boolean recursive) {
    Set<String> lost = new LinkedHashSet<>();
    for (String target : targets) {
      Optional<Path> named = part.path(target);
      if (named.isEmpty()) {
        if (!conditions.sandboxed() && !target.equals(CommandParts.FOUND)) {
          lost.add("files whose names are only known when it runs");
        }
        continue;
      }
      Path path = target.endsWith("/") ? paths.real(named.get()) : deletedEntry(named.get(), paths);
      if (target.isEmpty()
          || !Files.exists(path, LinkOption.NOFOLLOW_LINKS)
          || paths.workspace().temporary().isScratch(path)
          || (conditions.sandboxed() && paths.isTemporary(path))) {
        continue;
      }
      if (!paths.workspace().contains(path)) {
        lost.add(path + " (outside the workspace)");
      } else if (!gitFacts.undoIsOn()
          && (recursive || part.program().equals("find") || !Files.isDirectory(path))) {
        ignoredFile(path, namesFound(part))
            .ifPresent(file -> lost.add(paths.workspace().display(file) + " (ignored by git)"));
      }
      for (Path root : paths.workspace().roots()) {
        Path git = root.resolve(".git");
        if (!isUndoable(root)
            && (path.startsWith(git) || (recursive && git.startsWith(path)))
            && Files.exists(git)) {
          lost.add(paths.workspace().display(git) + " (git's history)");
        }
      }
    }
    return lost.isEmpty()
        ? Optional.empty()
        : Optional.of("delete " + listFirst(List.copyOf(lost)));
  }

  /** Whether undo takes back whatever a command does to the repository of this folder. */
  private boolean isUndoable(Path folder) {
    return conditions.sandboxed()
        && gitFacts.undoIsOn()
        && (paths.workspace().contains(folder) || paths.isTemporary(folder));
  }

  /** A file at or below a path that neither git nor a build could bring back. */
  private Optional<Path> ignoredFile(Path path, Predicate<String> names) {
    GitIndex index = new GitIndex();
    Queue<Path> left = new ArrayDeque<>(List.of(path));
    for (Path up = path.getParent();
        up != null && paths.workspace().contains(up);
        up = up.getParent()) {
      if (BuildOutput.isRebuildable(up, paths.tree().ignores(up), children(up))) {
        return Optional.empty();
      }
    }
    for (int seen = 0; seen < MAX_SEARCHED && !left.isEmpty(); seen++) {
      Path at = left.remove();
      if (!Files.isDirectory(at, LinkOption.NOFOLLOW_LINKS)) {
        if (names.test(String.valueOf(at.getFileName()))
            && !BuildOutput.looksLikeByProduct(at)
            && paths.tree().ignores(at)
            && !index.tracks(at)) {
          return Optional.of(at);
        }
      } else if (!at.endsWith(".git")
          && !BuildOutput.isRebuildable(at, paths.tree().ignores(at), children(at))) {
        children(at).forEach(name -> left.add(at.resolve(name)));
      }
    }
    return Optional.ofNullable(left.peek()).map(unseen -> path);
  }

  private static List<String> children(Path folder) {
    return List.of(Objects.requireNonNullElse(folder.toFile().list(), new String[0]));
  }

  /** The names that a {@code find} may match; for any other program, all. */
  private static Predicate<String> namesFound(CommandPart part) {
    List<String> patterns = part.arguments().values("-name");
    boolean simple =
        part.program().equals("find")
            && part.arguments().all().stream().noneMatch(word -> word.matches("!|-not|-o|-or"));
    return name ->
        !simple || patterns.stream().allMatch(pattern -> new Glob(pattern).matches(name));
  }

  private Optional<String> ofGit(CommandPart part) {
    GitCommand git = GitCommand.of(part);
    boolean discards = git.discardsChanges(part);
    boolean undoable =
        !git.pushes()
            && part.path(git.folder()).map(paths::real).filter(this::isUndoable).isPresent();
    if (undoable || (!discards && git.destroys().isEmpty())) {
      return Optional.empty();
    }
    String what = discards ? "discard uncommitted changes" : "destroy " + git.destroys();
    Optional<Path> folder = part.path(git.folder()).map(paths::real).flatMap(GitRepository::find);
    if ((!discards && !git.subcommand().equals("clean"))
        || !folder.equals(GitRepository.find(paths.workspace().root()))) {
      return Optional.of(what);
    }
    List<Path> chosen =
        git.arguments().operands().stream()
            .flatMap(name -> part.path(git.folder() + "/" + name).filter(Files::exists).stream())
            .map(paths::real)
            .toList();
    List<String> files =
        gitFacts.status().stream()
            .filter(line -> line.length() > 3 && line.startsWith("??") != discards)
            .map(line -> line.substring(3))
            .filter(
                name ->
                    chosen.isEmpty()
                        || chosen.stream().anyMatch(folder.orElseThrow().resolve(name)::startsWith))
            .toList();
    return Optional.of(files.isEmpty() ? what : what + " (" + listFirst(files) + ")");
  }

  private static boolean isIrrevocable(CommandPart part) {
    List<String> operands = part.arguments().operands();
    String subcommands =
        " " + String.join(" ", operands.subList(0, Math.min(4, operands.size()))) + " ";
    String irrevocable =
        switch (part.program()) {
          case "npm", "pnpm", "yarn", "cargo", "poetry", "uv" -> "publish|unpublish|yank";
          case "mvn", "mvnw", "gradle", "gradlew" -> "deploy|release:perform|(\\S*:)?publish";
          case "twine", "gem" -> "upload|push|yank";
          case "terraform", "tofu", "pulumi" -> "destroy|apply|up";
          case "kubectl", "helm", "gh", "gcloud", "az" -> "delete|uninstall";
          case "aws" -> "rm|rb|delete-\\S+|terminate-\\S+";
          case "docker", "podman" -> "prune|volume rm";
          case "redis-cli" -> "(?i)flush(all|db)";
          case "dropdb" -> "\\S+";
          default -> "";
        };
    return !irrevocable.isEmpty()
        && !part.arguments().all().contains("--dry-run")
        && subcommands.matches("(?s).* (" + irrevocable + ") .*");
  }

  private static String listFirst(List<String> names) {
    return String.join(", ", names.subList(0, Math.min(names.size(), MAX_NAMED)))
        + (names.size() > MAX_NAMED ? " and more" : "");
  }
}
