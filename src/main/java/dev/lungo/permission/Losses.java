package dev.lungo.permission;

import dev.lungo.syntax.Word;
import dev.lungo.workspace.Glob;
import dev.lungo.workspace.Repository;
import dev.lungo.workspace.TextFile;
import dev.lungo.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Predicate;

/** Works out what a command would destroy that undo could not bring back. */
final class Losses {
  /** Folders that programs fill again by themselves, at once. */
  private static final Set<String> CACHES =
      Arguments.setOf("__pycache__ .pytest_cache .mypy_cache .ruff_cache");

  /** Undo keeps no copy of files larger than these. */
  private static final long LARGEST_KEPT = TextFile.MOST_BYTES;

  private static final long LARGEST_IGNORED_KEPT = 1 << 20;
  private static final int MOST_NAMED = 5;

  private final Places places;
  private final GitStatus status;
  private final Conditions conditions;

  Losses(Places places, GitStatus status, Conditions conditions) {
    this.places = places;
    this.status = status;
    this.conditions = conditions;
  }

  /** Completes "it would …"; empty if nothing would be lost. */
  Optional<String> of(Part part) throws InterruptedException {
    Arguments arguments = part.arguments();
    List<String> lost = new ArrayList<>();
    switch (part.program()) {
      case "git" -> {
        return ofGit(part);
      }
      case "mv" -> {
        Arguments operands = new Arguments(arguments.operands());
        int last = operands.all().size() - 1;
        // The sandbox's temporary folder goes away with the session.
        if (part.path(operands.get(last) + "/_")
            .map(places::real)
            .filter(this::isScratch)
            .isPresent()) {
          for (String source : operands.all().subList(0, Math.max(0, last))) {
            lost.addAll(deleted(part, source, true, name -> true));
          }
        }
      }
      case "rm", "unlink", "shred", "truncate" -> {
        boolean recursive = arguments.has("rR", "--recursive");
        for (String target : arguments.operands()) {
          lost.addAll(deleted(part, target, recursive, name -> true));
        }
      }
      case "find" -> {
        for (String start : deletesWhatItFinds(part) ? startingPoints(part) : List.<String>of()) {
          lost.addAll(deleted(part, start, true, namesFound(arguments)));
        }
      }
      case "rsync" -> {
        if (arguments.all().stream().anyMatch(word -> word.startsWith("--del"))) {
          return Optional.of("delete whatever the destination has and the source lacks");
        }
      }
      default -> {
        return Optional.of("change or remove things elsewhere for good")
            .filter(unused -> conditions.online() && isIrrevocable(part));
      }
    }
    return lost.isEmpty() ? Optional.empty() : Optional.of("delete " + some(lost));
  }

  static boolean deletesWhatItFinds(Part find) {
    return find.arguments().all().contains("-delete")
        || find.arguments().values("-exec", "-execdir").stream()
            .anyMatch(word -> word.matches("(.*/)?rm"));
  }

  static List<String> startingPoints(Part find) {
    List<String> starts =
        find.arguments().all().stream()
            .dropWhile(word -> word.matches("-[HLP]"))
            .takeWhile(word -> !word.matches("(?s)[-(!].*"))
            .toList();
    return starts.isEmpty() ? List.of(".") : starts;
  }

  /** The entry that deleting a path removes: a link itself, not what it leads to. */
  static Path entry(Path path, Places places) {
    Path parent = path.getParent();
    return parent != null && Files.isSymbolicLink(path)
        ? places.real(parent).resolve(path.getFileName())
        : places.real(path);
  }

  private static Predicate<String> namesFound(Arguments find) {
    List<Glob> names = find.values("-name").stream().map(Glob::new).toList();
    boolean widened = find.all().stream().anyMatch(word -> word.matches("!|-not|-o|-or|,"));
    return name ->
        names.isEmpty()
            || widened
            || !find.areKnown()
            || names.stream().allMatch(glob -> glob.matches(name));
  }

  private List<String> deleted(Part part, String target, boolean recursive, Predicate<String> names)
      throws InterruptedException {
    Optional<Path> named = part.path(target);
    if (named.isEmpty()) {

      boolean harmless =
          target.equals(CommandLine.FOUND) // It is weighed with the find.
              || part.path(target.replace(Word.UNKNOWN, '_'))
                  .filter(path -> target.startsWith("/") && isScratch(places.real(path)))
                  .isPresent();
      return harmless ? List.of() : List.of("files whose names are only known when it runs");
    }
    Path path = target.endsWith("/") ? places.real(named.get()) : entry(named.get(), places);
    Workspace workspace = places.workspace();
    if (target.isEmpty() || !Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      return List.of();
    } else if (!workspace.contains(path)) {
      return isScratch(path) ? List.of() : List.of(path + " (outside the workspace)");
    }
    try {
      return recursive || !Files.isDirectory(path) ? unsaved(path, names) : List.of();
    } catch (IOException unreadable) {
      return List.of(workspace.display(path) + " (which cannot be read)");
    }
  }

  private boolean isScratch(Path path) {
    return conditions.confined() && places.isTemporary(path);
  }

  /** What undo has no copy of, at or below a path of the workspace. */
  private List<String> unsaved(Path target, Predicate<String> names)
      throws IOException, InterruptedException {
    Workspace workspace = places.workspace();
    Set<String> lost = new ConcurrentSkipListSet<>();
    Path root = workspace.roots().stream().filter(target::startsWith).findFirst().orElseThrow();
    if (target.endsWith(".git")) {
      return List.of(workspace.display(target) + " (git's history)");
    } else if (names.test(".git") && Files.exists(target.resolve(".git"))) {
      lost.add(workspace.display(target.resolve(".git")) + " (git's history)");
    }
    Set<Path> ignoredFolders = ConcurrentHashMap.newKeySet();
    places
        .tree()
        .walk(
            root,
            conditions.cancellation(),
            entry -> {
              Path path = entry.path();
              boolean doomed = path.startsWith(target) && isFound(root.relativize(path), names);
              if (entry.isFolder() && CACHES.contains(entry.name())) {
                return false;
              } else if (entry.isFolder() && entry.ignored()) {
                ignoredFolders.add(path);
              }
              if (doomed) {
                String name = workspace.display(path);
                if (ignoredFolders.contains(path) || ignoredFolders.contains(path.getParent())) {
                  lost.add(
                      name
                          + (entry.isFolder()
                              ? "/ (an ignored folder)"
                              : " (in an ignored folder)"));
                  return false;
                } else if (entry.isFile()
                    && entry.size() > (entry.ignored() ? LARGEST_IGNORED_KEPT : LARGEST_KEPT)) {
                  lost.add(name + " (too large for undo)");
                } else if (entry.isFolder() && Files.exists(path.resolve(".git"))) {
                  lost.add(name + "/.git (git's history)");
                }
              }
              return lost.size() <= MOST_NAMED
                  && (path.startsWith(target) || target.startsWith(path));
            });
    return List.copyOf(lost);
  }

  private static boolean isFound(Path relative, Predicate<String> names) {
    for (Path name : relative) {
      if (names.test(name.toString())) {
        return true;
      }
    }
    return false;
  }

  private Optional<String> ofGit(Part part) {
    GitCommand git = GitCommand.of(part);
    boolean discards = git.discardsChanges(part);
    if (!discards && git.destroys().isEmpty()) {
      return Optional.empty();
    }
    String what = discards ? "discard uncommitted changes" : "destroy " + git.destroys();
    Optional<Path> folder = part.path(git.folder()).map(places::real).flatMap(Repository::find);
    if ((!discards && !git.verb().equals("clean"))
        || !folder.equals(Repository.find(places.workspace().root()))) {
      return Optional.of(what);
    }
    List<Path> chosen =
        git.arguments().operands().stream()
            .flatMap(name -> part.path(git.folder() + "/" + name).filter(Files::exists).stream())
            .map(places::real)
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
    return Optional.of(files.isEmpty() ? what : what + " (" + some(files) + ")");
  }

  private static boolean isIrrevocable(Part part) {
    List<String> operands = part.arguments().operands();
    String verbs = " " + String.join(" ", operands.subList(0, Math.min(4, operands.size()))) + " ";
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
        && verbs.matches("(?s).* (" + irrevocable + ") .*");
  }

  private static String some(List<String> names) {
    return String.join(", ", names.subList(0, Math.min(names.size(), MOST_NAMED)))
        + (names.size() > MOST_NAMED ? " and more" : "");
  }
}
