package dev.lungo.builtin.compiler.lsp;

import dev.lungo.builtin.compiler.errors.CompileError;
import dev.lungo.builtin.compiler.errors.ErrorSource;
import dev.lungo.builtin.compiler.errors.SourceChange;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.tree.FileTree;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The new and certain errors of one language, from a server for each project that is edited. */
final class ServerErrors implements ErrorSource {
  private static final int MAX_SERVERS = 3;

  private final ServedLanguage language;
  private final Workspace workspace;
  private final FileTree tree;
  private final CallerSearch callers;
  private final Function<Path, ServedProject> newProject;
  private final Map<Path, ServedProject> projects = new ConcurrentHashMap<>();

  /** Those whose server may be running, the least recently used first. */
  private final List<ServedProject> recent = new ArrayList<>();

  private final AtomicBoolean warmed = new AtomicBoolean();

  ServerErrors(
      ServedLanguage language,
      Workspace workspace,
      FileTree tree,
      CallerSearch callers,
      Function<Path, ServedProject> newProject) {
    this.language = language;
    this.workspace = workspace;
    this.tree = tree;
    this.callers = callers;
    this.newProject = newProject;
  }

  @Override
  public boolean handles(Path file) {
    return !language.idOf(file).isEmpty();
  }

  @Override
  public boolean matters(SourceChange change) {
    return projectOf(change.file()).isPresent();
  }

  /** rust-analyzer builds parts of the project as it loads, which is too much for a mere read. */
  @Override
  public void warmUp(Path file, Turn turn) {
    ServedProject project =
        warmed.get() || language instanceof RustLanguage ? null : projectOf(file).orElse(null);
    if (project != null && !warmed.getAndSet(true)) {
      BackgroundThreads.call(
          "lsp start",
          () -> {
            synchronized (project) { // Or this state could replace a newer one.
              return project.errors(stateOf(project), Map.of(), List.of(file), turn);
            }
          });
    }
  }

  @Override
  public List<CompileError> errorsAfter(List<SourceChange> changes, Turn turn)
      throws IOException, InterruptedException {
    warmed.set(true);
    List<CompileError> errors = new ArrayList<>();
    for (var group : byProject(changes).entrySet()) {
      recent.remove(group.getKey());
      recent.add(group.getKey());
      if (recent.size() > MAX_SERVERS) {
        recent.remove(0).stop();
      }
      errors.addAll(newErrors(group.getKey(), group.getValue(), turn));
    }
    return errors;
  }

  /** None: whether an error is certain depends on the earlier ones, so those are already gone. */
  @Override
  public List<CompileError> errorsBefore(List<SourceChange> changes, Set<Path> files, Turn turn) {
    return List.of();
  }

  private List<CompileError> newErrors(
      ServedProject project, Map<Path, SourceChange> changes, Turn turn)
      throws IOException, InterruptedException {
    ProjectState state = stateOf(project);
    Set<Path> wanted = new LinkedHashSet<>(changes.keySet());
    wanted.addAll(
        callers.among(
            state.sources().keySet().stream()
                .filter(file -> file.startsWith(project.root()) && !changes.containsKey(file))
                .filter(file -> !state.ignored().contains(file))
                .toList(),
            changes.values().stream()
                .filter(each -> language.affectsOthers(each.file()))
                .toList()));
    Map<Path, List<ServerDiagnostic>> now = project.errors(state, Map.of(), wanted, turn);
    now.values().removeIf(List::isEmpty);
    if (now.isEmpty()) {
      return List.of();
    }
    Map<Path, String> before = new LinkedHashMap<>();
    // A new file is on disk, and the nearest thing to its absence is an empty text.
    changes.forEach(
        (file, each) -> before.put(file, Objects.requireNonNullElse(each.before(), "")));
    Map<Path, List<ServerDiagnostic>> earlier = project.errors(state, before, now.keySet(), turn);
    List<CompileError> errors = new ArrayList<>();
    now.forEach(
        (file, found) -> {
          SourceChange change = changes.get(file);
          boolean created = change != null && change.before() == null;
          List<ServerDiagnostic> old = created ? List.of() : earlier.getOrDefault(file, found);
          var checked = new CheckedFile(project.root(), found, old, created, written(change));
          // An error that the code already had may be the server's mistake, also on one more line.
          Set<String> known = old.stream().map(language::wording).collect(Collectors.toSet());
          for (ServerDiagnostic error : found) {
            if (!known.contains(language.wording(error)) && language.isCertain(error, checked)) {
              errors.add(new CompileError(file, error.line(), language.wording(error)));
            }
          }
        });
    return errors;
  }

  /** The numbers of the lines that the file did not have before, or had less often. */
  private static Set<Integer> written(@Nullable SourceChange change) {
    Set<Integer> numbers = new HashSet<>();
    if (change != null && change.after() != null) {
      Map<String, Long> old = counts(Objects.requireNonNullElse(change.before(), ""));
      Map<String, Long> now = counts(change.after());
      List<String> lines = change.after().lines().map(String::strip).toList();
      for (int at = 0; at < lines.size(); at++) {
        if (now.getOrDefault(lines.get(at), 0L) > old.getOrDefault(lines.get(at), 0L)) {
          numbers.add(at + 1);
        }
      }
    }
    return numbers;
  }

  private static Map<String, Long> counts(String text) {
    return text.lines().collect(Collectors.groupingBy(String::strip, Collectors.counting()));
  }

  @Override
  public long stamp(List<SourceChange> changes, Turn turn)
      throws IOException, InterruptedException {
    long stamp = 0;
    for (ServedProject project : byProject(changes).keySet()) {
      stamp += stateOf(project).hashCode();
    }
    return stamp;
  }

  /** The project that holds a file, if a server is installed for it and has not failed. */
  Optional<ServedProject> projectOf(Path file) {
    return language
        .root(upFrom(file.getParent()))
        .map(root -> projects.computeIfAbsent(root, newProject))
        .filter(project -> !project.usable().isEmpty());
  }

  /** That of the whole workspace, since a project may import from the one beside it. */
  private ProjectState stateOf(ServedProject project) throws IOException, InterruptedException {
    return ProjectState.of(
        ServedLanguage.outermost(upFrom(project.root())).orElse(project.root()), language, tree);
  }

  private List<Path> upFrom(@Nullable Path folder) {
    List<Path> folders = new ArrayList<>();
    for (Path up = folder; up != null && workspace.contains(up); up = up.getParent()) {
      folders.add(up);
    }
    return folders;
  }

  private Map<ServedProject, Map<Path, SourceChange>> byProject(List<SourceChange> changes) {
    Map<ServedProject, Map<Path, SourceChange>> groups = new LinkedHashMap<>();
    for (SourceChange change : changes) {
      projectOf(change.file())
          .map(project -> groups.computeIfAbsent(project, unused -> new LinkedHashMap<>()))
          .ifPresent(group -> group.put(change.file(), change));
    }
    return groups;
  }

  @Override
  public void close() {
    projects.values().forEach(ServedProject::close);
  }
}
