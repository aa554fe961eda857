package dev.lungo.builtin.compiler;

import dev.lungo.builtin.compiler.build.Builds;
import dev.lungo.builtin.compiler.errors.ErrorSource;
import dev.lungo.builtin.compiler.javac.JavaErrors;
import dev.lungo.builtin.compiler.javac.Javac;
import dev.lungo.builtin.compiler.lsp.LanguageServers;
import dev.lungo.builtin.compiler.tests.RunTestsTool;
import dev.lungo.builtin.shell.ShellTools;
import dev.lungo.config.Key;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.StatusEntry;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.document.LibraryClasses;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.process.HostShell;
import dev.lungo.tool.Feature;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Toolbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Tells the model about the compile errors that its edits brought in. Each {@link ErrorSource}
 * knows some languages: javac in a helper JVM, or an installed language server. A source starts
 * when a file of its language is first read. {@link EditErrors} collects the edits of a reply, asks
 * for the errors with and without them, and adds the difference to the last edit's result, or to
 * the next step if it takes longer. {@link SyntaxCheck} needs no compiler, and is always on.
 */
public final class Compilers implements Feature {
  /** Whether compilers and language servers run at all. */
  public static final Key<Boolean> ENABLED = Key.toggle("compiler.enabled", true);

  private static final Key<Duration> WAIT = Key.duration("compiler.wait", Duration.ofSeconds(1));

  public static final List<Key<?>> KEYS = List.of(ENABLED, WAIT, LanguageServers.ENABLED);

  private final Builds builds;
  private final BuildLibraries libraries;
  private final Javac javac;
  private final RunTestsTool runTests;
  private final boolean enabled;
  private volatile boolean hasBuild;
  private final List<ErrorSource> sources;
  private final EditErrors errors;
  private final JavaErrors javaErrors;
  private final LanguageServers servers;

  public Compilers(Settings settings, Workspace workspace, ShellTools shell, Notices notices) {
    builds = new Builds(settings, workspace, shell);
    libraries = new BuildLibraries(builds, workspace.root());
    javac = new Javac(workspace, shell.helpers());
    servers = new LanguageServers(settings, workspace, shell, notices);
    sources = new ArrayList<>(servers.sources());
    javaErrors = new JavaErrors(javac, (file, turn) -> builds.of(file, false, turn), notices);
    sources.add(javaErrors);
    runTests = new RunTestsTool(workspace, shell, builds, javac);
    enabled = settings.get(ENABLED);
    Duration wait = settings.get(WAIT);
    errors = new EditErrors(workspace, enabled ? sources : List.of(), () -> wait);
  }

  @Override
  public void start(Toolbox toolbox) {
    hasBuild = !builds.atHand().isEmpty();
    if (enabled && !HostShell.WINDOWS && hasBuild) {
      toolbox.add(runTests.tool());
    }
  }

  /** How to read a dependency. Only a project with a JVM build pays for these words. */
  @Override
  public String promptText() {
    return hasBuild
        ? "read_file takes a library class's name. group:artifact:version!/path can be read, listed and searched."
        : "";
  }

  /** Starts learning the build while the first request is out. */
  public Supervisor warmUp() {
    return enabled ? builds.warmUp() : new Supervisor() {};
  }

  /** The jars that the project's builds use. */
  public LibraryClasses.BuildJars libraries() {
    return enabled ? libraries : turn -> new LibraryClasses.ClassPath(List.of(), "");
  }

  /** Notes each edit, and adds the errors to the result of a reply's last one. */
  public Interceptor errorsWithEdits() {
    return errors;
  }

  /** Tells the model of the errors that no edit's result could carry. */
  public Supervisor lateErrors() {
    return errors;
  }

  @Override
  public List<StatusEntry> status() {
    StatusEntry entry = javaErrors.status();
    boolean matters = entry.verdict() != StatusEntry.Verdict.OK || !builds.atHand().isEmpty();
    return enabled && matters ? List.of(entry) : List.of();
  }

  @Override
  public List<StatusEntry> diagnose(Turn turn) throws InterruptedException {
    List<StatusEntry> entries = new ArrayList<>(status());
    // The caller already has the warnings, from status().
    entries.removeIf(entry -> entry.verdict() != StatusEntry.Verdict.OK);
    entries.addAll(enabled ? servers.diagnose(turn) : List.of());
    return entries;
  }

  @Override
  public void close() {
    sources.forEach(ErrorSource::close);
  }
}
