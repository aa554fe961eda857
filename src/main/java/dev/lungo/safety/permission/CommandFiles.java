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

/** Weighs the files that one part of a command names. */
final class CommandFiles {
  private static final Set<String> STREAMS =
      ProgramArguments.setOf("/dev/null /dev/stdin /dev/stdout /dev/stderr /dev/zero /dev/urandom");

  private final RuleSet rules;
  private final PathClassifier places;
  private final PathJudge paths;
  private final CommandPart part;
  private final RunConditions conditions;

  CommandFiles(RuleSet rules, PathClassifier places, CommandPart part, RunConditions conditions) {
    this.rules = rules;
    this.places = places;
    this.paths = new PathJudge(rules, places);
    this.part = part;
    this.conditions = conditions;
  }

  /** The files that the shell opens for the part, but for the likes of {@code /dev/null}. */
  static List<String> redirected(CommandPart part, boolean written) {
    return part.command().redirects().stream()
        .filter(redirect -> redirect.writes() == written)
        .flatMap(redirect -> GlobExpansion.of(redirect.file(), part.directory()).stream())
        .filter(name -> !STREAMS.contains(name))
        .toList();
  }

  /**
   * What stands against its reading.
   *
   * @param masked whether all that it reads comes back whole as the result, and so can be masked
   * @param roaming whether it has leave to read outside the workspace
   */
  List<Concern> reading(boolean masked, boolean roaming) throws InterruptedException {
    List<Concern> concerns = new ArrayList<>();
    List<String> names = new ArrayList<>(redirected(part, false));
    names.addAll(KnownPrograms.inputs(part));
    if (!part.program().equals("mv")) {
      names.removeAll(Set.copyOf(KnownPrograms.outputs(part)));
    }
    for (String name : names) {
      Optional<Path> named = STREAMS.contains(name) ? Optional.empty() : part.path(name);
      if (named.isPresent() && (Files.exists(named.get()) || part.program().equals("git"))) {
        Path path = places.real(named.get());
        paths
            .restriction(Subject.READING, path)
            .or(() -> paths.restriction(Subject.READING, named.get().normalize()))
            .or(
                () ->
                    conditions.confined()
                        ? Optional.empty()
                        : paths.credential(Subject.READING, path))
            .or(() -> secret(name, path, masked))
            .or(() -> roaming || !Files.exists(path) ? Optional.empty() : paths.outside(path))
            .ifPresent(concerns::add);
      }
    }
    for (Path folder : resolve(KnownPrograms.searchedFolders(part))) {
      if (!conditions.confined() && places.holdsCredentials(folder)) {
        paths.grave(Subject.READING, folder, "has credentials in it").ifPresent(concerns::add);
      }
      restrictedBelow(folder).ifPresent(concerns::add);
    }
    return concerns;
  }

  private Optional<Concern> secret(String name, Path path, boolean masked) {
    if (!places.secrets().areIn(path)
        || masked
        || KnownPrograms.usesOnlyNames(part)
        || Files.isDirectory(path)) {
      return Optional.empty();
    }
    boolean loaded =
        part.program().equals("source")
            || part.program().equals(".")
            || part.arguments().values("--env-file").contains(name);
    if (loaded && !conditions.online()) {
      return Optional.empty();
    }
    return paths
        .grave(
            Subject.READING,
            path,
            "holds secrets, which "
                + part.shown()
                + (conditions.online() ? " could send away" : " could pass on unmasked")
                + " (read_file shows it with the secrets hidden)")
        .map(concern -> concern.withAlways("`" + part.text() + "`"));
  }

  /** The first file that a search of the folder would open against a rule. */
  private Optional<Concern> restrictedBelow(Path folder) throws InterruptedException {
    if (!Files.isDirectory(folder)
        || rules.restriction(rule -> rule.subject() == Subject.READING).isEmpty()) {
      return Optional.empty();
    }
    ProgramArguments arguments = part.arguments();
    boolean picky =
        part.program().matches("rg|ag|git")
            && !arguments.has("u.", "--hidden", "--no-ignore", "--unrestricted", "--no-index");
    List<Glob> included = arguments.values("--include").stream().map(Glob::new).toList();
    List<Glob> excluded =
        arguments.values("--exclude", "--exclude-dir").stream().map(Glob::new).toList();
    AtomicReference<Path> found = new AtomicReference<>();
    try {
      places
          .tree()
          .walk(
              folder,
              conditions.cancellation(),
              entry -> {
                boolean skipped =
                    (picky
                            && (entry.ignored()
                                || (entry.name().startsWith(".") && !part.program().equals("git"))))
                        || excluded.stream().anyMatch(glob -> glob.matches(entry.name()));
                if (!skipped
                    && entry.isFile()
                    && (included.isEmpty()
                        || included.stream().anyMatch(glob -> glob.matches(entry.name())))
                    && rules.restrictReading(entry.path())) {
                  found.set(entry.path());
                }
                return !skipped && found.get() == null;
              });
    } catch (IOException unreadable) {
      return Optional.empty(); // Nor can the command read it.
    }
    return Optional.ofNullable(found.get())
        .flatMap(file -> paths.restriction(Subject.READING, file))
        .map(
            concern ->
                concern.explained(
                    part.shown()
                        + " takes in a whole folder (search_code would skip what it must), and "));
  }

  /** What stands against the writing that its arguments show. */
  List<Concern> writing() {
    List<Concern> concerns = new ArrayList<>();
    for (Path path : resolve(KnownPrograms.outputs(part))) {
      places.origins().expect(path);
      paths
          .restriction(Subject.EDITING, path)
          .or(() -> paths.guarded(path))
          .or(() -> overwritten(path))
          .ifPresent(concerns::add);
    }
    return concerns;
  }

  /** {@code licensed} says that the part has leave to write in the workspace. */
  List<Concern> redirections(boolean licensed) {
    List<Concern> concerns = new ArrayList<>();
    boolean free = conditions.confined() && conditions.mode() == Mode.AUTO;
    for (Path path : resolve(redirected(part, true))) {
      places.origins().expect(path);
      Optional<Concern> concern =
          paths.edit(
              path, conditions.mode(), free || (licensed && places.workspace().contains(path)));
      if (concern.isEmpty() && !conditions.confined() && !licensed) {
        concern =
            paths.ordinary(
                Subject.EDITING,
                path,
                "a command writes " + places.workspace().display(path) + " with no sandbox");
      }
      concern.ifPresent(concerns::add);
    }
    return concerns;
  }

  private Optional<Concern> overwritten(Path path) {
    return conditions.confined()
            || places.workspace().contains(path)
            || !Files.isRegularFile(path)
            || part.program().equals("rm") // Its losses are told in full.
            || rules.allow(rule -> rule.matchesPath(Subject.EDITING, path))
        ? Optional.empty()
        : paths.grave(
            Subject.EDITING, path, "is outside the workspace, where undo cannot restore it");
  }

  private List<Path> resolve(List<String> names) {
    return names.stream()
        .filter(name -> !name.isEmpty() && !STREAMS.contains(name))
        .flatMap(name -> part.path(name).stream())
        .map(places::real)
        .toList();
  }
}
