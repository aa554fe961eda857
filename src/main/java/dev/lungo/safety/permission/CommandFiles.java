package dev.lungo.safety.permission;

import dev.lungo.conversation.Mode;
import dev.lungo.platform.files.Glob;
import dev.lungo.safety.permission.PermissionRule.Subject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/** Finds the concerns about the files that one part of a command reads or writes. */
final class CommandFiles {
  private static final Set<String> STREAMS =
      ProgramArguments.setOf("/dev/null /dev/stdin /dev/stdout /dev/stderr /dev/zero /dev/urandom");

  private final RuleSet rules;
  private final PathClassifier paths;
  private final PathJudge pathJudge;
  private final Predicate<Path> isConfiguration;
  private final CommandPart part;
  private final RunConditions conditions;

  CommandFiles(RuleSet rules, PathClassifier paths, CommandPart part, RunConditions conditions) {
    this.rules = rules;
    this.paths = paths;
    this.pathJudge = new PathJudge(rules, paths);
    this.isConfiguration = paths.isConfiguration();
    this.part = part;
    this.conditions = conditions;
  }

  /** The files that the part's redirections open, except for devices such as {@code /dev/null}. */
  static List<String> redirected(CommandPart part, boolean written) {
    return part.command().redirects().stream()
        .filter(redirect -> redirect.writes() == written)
        .flatMap(redirect -> GlobExpansion.of(redirect.file(), part.directory()).stream())
        .filter(name -> !STREAMS.contains(name))
        .toList();
  }

  /**
   * The concerns about the files that the part reads.
   *
   * @param masked whether it only prints whole lines into the result, where secrets can be masked
   * @param mayReadOutside whether it has permission to read outside the workspace
   */
  List<Concern> reading(boolean masked, boolean mayReadOutside) throws InterruptedException {
    List<Concern> concerns = new ArrayList<>();
    List<String> names = new ArrayList<>(redirected(part, false));
    names.addAll(KnownPrograms.inputs(part));
    if (!part.program().equals("mv")) {
      names.removeAll(Set.copyOf(KnownPrograms.outputs(part)));
    }
    for (String name : names) {
      Optional<Path> named = STREAMS.contains(name) ? Optional.empty() : part.path(name);
      if (named.isPresent() && (Files.exists(named.get()) || part.program().equals("git"))) {
        Path path = paths.real(named.get());
        pathJudge
            .restriction(Subject.READING, path)
            .or(() -> pathJudge.restriction(Subject.READING, named.get().normalize()))
            .or(
                () ->
                    conditions.sandboxed()
                        ? Optional.empty()
                        : pathJudge.credential(Subject.READING, path))
            .or(() -> secret(name, path, masked))
            .or(
                () ->
                    mayReadOutside || !Files.exists(path)
                        ? Optional.empty()
                        : pathJudge.outside(path))
            .ifPresent(concerns::add);
      }
    }
    for (Path folder : resolve(KnownPrograms.searchedFolders(part))) {
      if (!conditions.sandboxed() && paths.holdsCredentials(folder)) {
        pathJudge
            .dangerous(Subject.READING, folder, "has credentials in it")
            .ifPresent(concerns::add);
      }
      restrictedBelow(folder).ifPresent(concerns::add);
    }
    return concerns;
  }

  private Optional<Concern> secret(String name, Path path, boolean masked) {
    if (!paths.secrets().areIn(path)
        || masked
        || KnownPrograms.usesOnlyNames(part)
        || Files.isDirectory(path)) {
      return Optional.empty();
    }
    boolean loadedAsVariables =
        part.program().equals("source")
            || part.program().equals(".")
            || part.arguments().values("--env-file").contains(name);
    if (loadedAsVariables && !conditions.online()) {
      return Optional.empty();
    }
    return pathJudge
        .dangerous(
            Subject.READING,
            path,
            "holds secrets, which "
                + part.shown()
                + (conditions.online() ? " could send away" : " could pass on unmasked")
                + " (read_file shows it with the secrets hidden)")
        .map(
            concern ->
                concern.withGrant(
                    "`"
                        + part.text()
                        + "` using the secrets in "
                        + paths.workspace().display(path)
                        + (conditions.online() ? ", with the network" : "")));
  }

  /** A concern if a recursive search of the folder would open a file that a rule restricts. */
  private Optional<Concern> restrictedBelow(Path folder) throws InterruptedException {
    if (!Files.isDirectory(folder)
        || rules.restriction(rule -> rule.subject() == Subject.READING).isEmpty()) {
      return Optional.empty();
    }
    ProgramArguments arguments = part.arguments();
    boolean honoursIgnoreFiles =
        part.program().matches("rg|ag|git")
            && !arguments.has("u.", "--hidden", "--no-ignore", "--unrestricted", "--no-index");
    List<Glob> included = arguments.values("--include").stream().map(Glob::new).toList();
    List<Glob> excluded =
        arguments.values("--exclude", "--exclude-dir").stream().map(Glob::new).toList();
    AtomicReference<Path> found = new AtomicReference<>();
    try {
      paths
          .tree()
          .walkWithTracked(
              folder,
              conditions.cancellation(),
              entry -> {
                boolean skipped =
                    (honoursIgnoreFiles
                            && (entry.ignored()
                                || (entry.name().startsWith(".") && !part.program().equals("git"))))
                        || excluded.stream().anyMatch(glob -> glob.matches(entry.name()));
                if (!skipped
                    && entry.isFile()
                    && (included.isEmpty()
                        || included.stream().anyMatch(glob -> glob.matches(entry.name())))
                    && rules.restrictsReading(entry.path())) {
                  found.set(entry.path());
                }
                return !skipped && found.get() == null;
              });
    } catch (IOException unreadable) {
      return Optional.empty(); // The command cannot read it either.
    }
    return Optional.ofNullable(found.get())
        .flatMap(file -> pathJudge.restriction(Subject.READING, file))
        .map(
            concern ->
                concern.withPrefix(
                    part.shown()
                        + " takes in a whole folder (search_code would skip what it must), and "));
  }

  /** The concerns about the files that the part's arguments say it will write. */
  List<Concern> writing() {
    List<Concern> concerns = new ArrayList<>();
    for (Path path : resolve(KnownPrograms.outputs(part))) {
      pathJudge
          .restriction(Subject.EDITING, path)
          .or(() -> pathJudge.protectedFile(path, isConfiguration))
          .or(() -> overwritten(path))
          .ifPresent(concerns::add);
    }
    return concerns;
  }

  /** The concerns about the files that the part's redirections write. */
  List<Concern> redirections(boolean mayWriteWorkspace) {
    List<Concern> concerns = new ArrayList<>();
    boolean allowedByMode = conditions.sandboxed() && conditions.mode() == Mode.AUTO;
    for (Path path : resolve(redirected(part, true))) {
      boolean losesNothing =
          paths.workspace().contains(path) || (paths.isTemporary(path) && !Files.exists(path));
      Optional<Concern> concern =
          pathJudge.edit(
              path, conditions.mode(), allowedByMode || (mayWriteWorkspace && losesNothing));
      if (concern.isEmpty() && !conditions.sandboxed() && !mayWriteWorkspace) {
        concern =
            pathJudge.ordinary(
                Subject.EDITING,
                path,
                "a command writes " + paths.workspace().display(path) + " with no sandbox");
      }
      concern.ifPresent(concerns::add);
    }
    return concerns;
  }

  private Optional<Concern> overwritten(Path path) {
    return conditions.sandboxed()
            || paths.workspace().contains(path)
            || !Files.isRegularFile(path)
            || part.program().equals("rm") // UnrecoverableLosses reports this.
            || rules.allow(rule -> rule.matchesPath(Subject.EDITING, path))
        ? Optional.empty()
        : pathJudge.dangerous(
            Subject.EDITING, path, "is outside the workspace, where undo cannot restore it");
  }

  private List<Path> resolve(List<String> names) {
    return names.stream()
        .filter(name -> !name.isEmpty() && !STREAMS.contains(name))
        .flatMap(name -> part.path(name).stream())
        .map(paths::real)
        .toList();
  }
}
