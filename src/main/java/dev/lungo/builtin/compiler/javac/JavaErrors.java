package dev.lungo.builtin.compiler.javac;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.builtin.compiler.build.JvmBuild;
import dev.lungo.builtin.compiler.errors.CompileError;
import dev.lungo.builtin.compiler.errors.ErrorSource;
import dev.lungo.builtin.compiler.errors.SourceChange;
import dev.lungo.builtin.compiler.javac.helper.HelperMessages;
import dev.lungo.builtin.compiler.javac.helper.JavaTokens;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.StatusEntry;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.text.ErrorMessages;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The errors of Java files, from {@link Javac} with the options of each file's own build. */
public final class JavaErrors implements ErrorSource {
  /** How long a check waits for a build to be learned before it first tries without. */
  private static final long LEARNING_MILLIS = 100;

  /** How much longer it waits if that found errors, since other modules may have more. */
  private static final long GRACE_MILLIS = 400;

  private static final long PATIENT_MILLIS = TimeUnit.HOURS.toMillis(1);

  private final Javac javac;
  private final BuildLookup builds;
  private final Notices notices;

  /** The outputs of the source sets for which the helper has been warmed up. */
  private final Set<Path> warm = ConcurrentHashMap.newKeySet();

  /** The builds of the latest check. The errors from before a change must come from the same. */
  private Set<JavacProject> latest = Set.of();

  private volatile String lastFailure = "";

  /** Finds and learns the build of a file. */
  @FunctionalInterface
  public interface BuildLookup {
    CompletableFuture<JvmBuild> of(Path file, Turn turn);
  }

  public JavaErrors(Javac javac, BuildLookup builds, Notices notices) {
    this.javac = javac;
    this.builds = builds;
    this.notices = notices;
  }

  @Override
  public boolean handles(Path file) {
    return file.toString().endsWith(".java");
  }

  @Override
  public boolean matters(SourceChange change) {
    String before = change.before();
    String after = change.after();
    return before == null || after == null || !JavaTokens.areSame(before, after);
  }

  /** Checks the file as it is, which opens the libraries and gets javac's own code compiled. */
  @Override
  public void warmUp(Path file, Turn turn) {
    BackgroundThreads.call(
        "javac",
        () -> {
          if (!javac.isRunning()) {
            warm.clear();
          }
          for (long millis : List.of(LEARNING_MILLIS, PATIENT_MILLIS)) {
            JavacProject project = projectOf(file, deadlineIn(millis), turn);
            if (project.setOf(file).filter(set -> warm.add(set.output())).isPresent()) {
              ask(Set.of(project), "check", List.of(), Set.of(file), turn);
            }
          }
          return true;
        });
  }

  @Override
  public List<CompileError> errorsAfter(List<SourceChange> changes, Turn turn)
      throws IOException, InterruptedException {
    try {
      lastFailure = "";
      latest = projectsOf(changes, LEARNING_MILLIS, turn);
      List<CompileError> errors = ask(latest, "after", changes, Set.of(), turn);
      if (latest.stream().anyMatch(JavacProject::isGuess)) {
        // What is certain without the class path need not wait long for it.
        Set<JavacProject> learned =
            projectsOf(changes, errors.isEmpty() ? PATIENT_MILLIS : GRACE_MILLIS, turn);
        if (!learned.equals(latest)) {
          latest = learned;
          return ask(learned, "after", changes, Set.of(), turn);
        }
      }
      return errors;
    } catch (IOException failure) {
      lastFailure = "Edits to Java are not checked: " + turn.mask(ErrorMessages.describe(failure));
      if (!javac.isClosed()) {
        notices.once("javac", lastFailure);
      }
      throw failure;
    }
  }

  @Override
  public List<CompileError> errorsBefore(List<SourceChange> changes, Set<Path> files, Turn turn)
      throws IOException, InterruptedException {
    return ask(latest, "check", changes, files, turn);
  }

  @Override
  public long stamp(List<SourceChange> changes, Turn turn) throws InterruptedException {
    long stamp = 0;
    for (JavacProject project : projectsOf(changes, LEARNING_MILLIS, turn)) {
      try {
        stamp += project.hashCode();
        stamp += javac.ask(project, Json.object().put("do", "stamp"), turn).path("stamp").asLong();
      } catch (IOException unavailable) {
        return System.nanoTime(); // The check itself will say why.
      }
    }
    return stamp;
  }

  /** The line of {@code /status}. */
  public StatusEntry status() {
    String problem = lastFailure;
    return problem.isEmpty()
        ? StatusEntry.ok(
            "compiler",
            "javac checks edits to Java" + (javac.isRunning() ? ", and is running" : ""))
        : StatusEntry.warning("compiler", problem);
  }

  @Override
  public void close() {
    javac.close();
  }

  private List<CompileError> ask(
      Set<JavacProject> asked,
      String action,
      List<SourceChange> changes,
      Set<Path> files,
      Turn turn)
      throws IOException, InterruptedException {
    List<CompileError> errors = new ArrayList<>();
    for (JavacProject project : asked) {
      ObjectNode request = Json.object().put("do", action);
      request.set("changes", HelperMessages.writeChanges(changes));
      request.set("paths", HelperMessages.array(files));
      errors.addAll(HelperMessages.errors(javac.ask(project, request, turn).path("errors")));
    }
    return errors;
  }

  private Set<JavacProject> projectsOf(List<SourceChange> changes, long millis, Turn turn)
      throws InterruptedException {
    Set<JavacProject> found = new LinkedHashSet<>();
    long deadline = deadlineIn(millis);
    for (SourceChange change : changes) {
      JavacProject project = projectOf(change.file(), deadline, turn);
      if (project.isGuess() || project.setOf(change.file()).isPresent()) {
        found.add(project);
      }
    }
    return found;
  }

  /** With no compiler of its own, lungo can do nothing before it knows the build's JDK. */
  private static long deadlineIn(long millis) {
    return System.nanoTime()
        + TimeUnit.MILLISECONDS.toNanos(Javac.isJdk(Javac.OWN_JDK) ? millis : PATIENT_MILLIS);
  }

  /** The file's build. While that is not known, the usual layout stands in for it. */
  private JavacProject projectOf(Path file, long deadline, Turn turn) throws InterruptedException {
    CompletableFuture<JvmBuild> learning = builds.of(file, turn);
    try {
      JvmBuild build = learning.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      if (build.problem().isEmpty() || build.sourceSetOf(file).isPresent()) {
        return JavacProject.of(build);
      }
    } catch (ExecutionException | TimeoutException unknown) {
      // The layout below serves meanwhile.
    }
    return JavacProject.guessedFrom(file);
  }
}
