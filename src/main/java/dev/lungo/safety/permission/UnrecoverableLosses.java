package dev.lungo.safety.permission;

import dev.lungo.platform.files.Glob;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.syntax.ShellWord;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Works out what a command would destroy that undo could not bring back. */
final class UnrecoverableLosses {
  static final int MAX_NAMED = 5;

  private final PathClassifier paths;
  private final GitStatus status;
  private final RunConditions conditions;

  UnrecoverableLosses(PathClassifier paths, GitStatus status, RunConditions conditions) {
    this.paths = paths;
    this.status = status;
    this.conditions = conditions;
  }

  /** Text that completes "it would …"; empty if nothing would be lost. */
  Optional<String> of(CommandPart part) throws InterruptedException {
    ProgramArguments arguments = part.arguments();
    List<String> operands = arguments.operands();
    return switch (part.program()) {
      case "git" -> ofGit(part);
      case "rm", "unlink", "shred", "truncate" ->
          deleting(part, operands, arguments.has("rR", "--recursive"), name -> true);
      case "mv" -> {
        // The sandbox's temporary folder goes away with the session.
        String last = operands.isEmpty() ? "" : operands.remove(operands.size() - 1);
        boolean away =
            part.path(last + "/_").map(paths::real).filter(this::isSandboxTemporary).isPresent();
        yield away && !last.isEmpty() ? deleting(part, operands, true, name -> true) : moving(part);
      }
      case "find" ->
          deleting(
              part,
              deletesWhatItFinds(part) ? startingPoints(part) : List.of(),
              true,
              namesFound(arguments));
      case "rsync" ->
          Optional.of("delete whatever the destination has and the source lacks")
              .filter(
                  unused -> arguments.all().stream().anyMatch(word -> word.startsWith("--del")));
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

  /** The names that a find may match: those that pass every {@code -name} of some alternative. */
  private static Predicate<String> namesFound(ProgramArguments find) {
    List<String> words = find.all();
    List<List<Glob>> alternatives = new ArrayList<>(List.of(new ArrayList<>()));
    for (int at = 0; at < words.size() - 1; at++) {
      String word = words.get(at);
      boolean negated = at > 0 && words.get(at - 1).matches("!|-not");
      if (!find.areKnown() || word.equals(",") || (negated && word.endsWith("("))) {
        return name -> true;
      } else if (word.matches("-o|-or")) {
        alternatives.add(new ArrayList<>());
      } else if (word.equals("-name") && !negated) {
        alternatives.get(alternatives.size() - 1).add(new Glob(words.get(at + 1)));
      }
    }
    return name ->
        alternatives.stream()
            .anyMatch(globs -> globs.stream().allMatch(glob -> glob.matches(name)));
  }

  private Optional<String> deleting(
      CommandPart part, List<String> targets, boolean recursive, Predicate<String> names)
      throws InterruptedException {
    Set<String> lost = new LinkedHashSet<>();
    Set<Path> inside = new HashSet<>();
    for (String target : targets) {
      Optional<Path> named = part.path(target);
      if (named.isEmpty()) {
        if (!isHarmlessUnknown(part, target)) {
          lost.add("files whose names are only known when it runs");
        }
        continue;
      }
      Path path = target.endsWith("/") ? paths.real(named.get()) : deletedEntry(named.get(), paths);
      if (target.isEmpty()
          || !Files.exists(path, LinkOption.NOFOLLOW_LINKS)
          || isSandboxTemporary(path)) {
        continue;
      }
      if (!paths.workspace().contains(path)) {
        lost.add(path + " (outside the workspace)");
      } else if (recursive || !Files.isDirectory(path)) {
        inside.add(path);
      }
    }
    lost.addAll(shown(new UnsavedFiles(paths, inside, names).find(conditions.cancellation())));
    return lost.isEmpty()
        ? Optional.empty()
        : Optional.of("delete " + listFirst(List.copyOf(lost)));
  }

  /**
   * Undo cannot move back a file that it has no copy of, and at its new path the file would look
   * newly created.
   */
  private Optional<String> moving(CommandPart part) throws InterruptedException {
    Map<Path, String> targets = new HashMap<>();
    KnownPrograms.transfers(part)
        .forEach(
            (from, to) ->
                part.path(from).ifPresent(at -> targets.put(deletedEntry(at, paths), to)));
    targets.keySet().removeIf(source -> !paths.workspace().contains(source));
    Map<Path, String> unsaved =
        new UnsavedFiles(paths, targets.keySet(), name -> true).find(conditions.cancellation());
    targets.forEach(
        (source, to) -> {
          if (unsaved.keySet().stream().anyMatch(path -> path.startsWith(source))) {
            paths.inWorkspace(part, List.of(to)).forEach(paths.createdFiles()::recordMove);
          }
        });
    return unsaved.isEmpty() ? Optional.empty() : Optional.of("move " + listFirst(shown(unsaved)));
  }

  private List<String> shown(Map<Path, String> unsaved) {
    return unsaved.entrySet().stream()
        .map(one -> paths.workspace().display(one.getKey()) + one.getValue())
        .toList();
  }

  /** The files that {@code find} passes to {@code rm} are checked with the {@code find} itself. */
  private boolean isHarmlessUnknown(CommandPart part, String target) {
    return target.equals(CommandParts.FOUND)
        || (target.startsWith("/")
            && part.path(target.replace(ShellWord.UNKNOWN, '_'))
                .map(paths::real)
                .filter(this::isSandboxTemporary)
                .isPresent());
  }

  private boolean isSandboxTemporary(Path path) {
    return conditions.sandboxed() && paths.isTemporary(path);
  }

  private Optional<String> ofGit(CommandPart part) {
    GitCommand git = GitCommand.of(part);
    boolean discards = git.discardsChanges(part);
    if (!discards && git.destroys().isEmpty()) {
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
        status.lines().stream()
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
