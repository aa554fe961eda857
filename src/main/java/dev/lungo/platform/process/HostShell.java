package dev.lungo.platform.process;

import static java.nio.charset.StandardCharsets.UTF_16LE;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Ids;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Starts processes outside the sandbox, with the user's own rights. Each has its own POSIX session,
 * so it cannot use the terminal and Ctrl-C does not reach it. None outlives lungo, even if lungo is
 * killed.
 */
public final class HostShell implements Shell, AutoCloseable {
  public static final boolean WINDOWS = File.separatorChar == '\\';

  private static final ProgramPath SYSTEM = new ProgramPath(List.of("/usr/bin", "/bin"));

  private final Map<String, String> environment;
  private final String markPrefix = Ids.next();
  private final Set<ChildProcess> children = new HashSet<>();
  private final RunnerPool runners = new RunnerPool(this);
  private @Nullable CleanupProcess cleanup;
  private volatile boolean closed;

  /** Children get {@code environment}, and inherit nothing. */
  public HostShell(Map<String, String> environment) {
    this.environment = environment;
  }

  public Map<String, String> environment() {
    return environment;
  }

  /**
   * Starts a program, with a pipe for each of its three streams.
   *
   * @param words the program, which is looked for on the child's {@code PATH}, and its arguments
   * @param variables what to add to the environment
   */
  public ChildProcess spawn(List<String> words, Path directory, Map<String, String> variables)
      throws IOException {
    String name = words.get(0);
    Optional<Path> program =
        name.contains("/") || name.contains(File.separator)
            ? ProgramPath.executable(directory.resolve(name))
            : ProgramPath.of(variables.containsKey("PATH") ? variables : environment).find(name);
    if (!Files.isDirectory(directory)) {
      throw new IOException("The folder " + directory + " no longer exists.");
    } else if (program.isEmpty()) {
      throw new IOException("Cannot run " + name + ": there is no such program.");
    }
    List<String> line = new ArrayList<>(words);
    line.set(0, program.get().toString());
    ProcessBuilder builder = inNewSession(line).directory(directory.toFile());
    builder.environment().putAll(environment);
    builder.environment().putAll(variables);
    return launch(builder);
  }

  /**
   * The command line that runs a script: in bash, in sh if bash is missing, or in PowerShell on
   * Windows.
   */
  public List<String> script(String text) {
    if (!WINDOWS) {
      return List.of(
          SYSTEM.find("bash").or(() -> find("bash")).map(Path::toString).orElse("/bin/sh"),
          "-c",
          text);
    }
    return List.of(
        find("pwsh").isPresent() ? "pwsh" : "powershell",
        "-NoProfile",
        "-NonInteractive",
        "-OutputFormat",
        "Text",
        "-EncodedCommand",
        Base64.getEncoder().encodeToString(text.getBytes(UTF_16LE)));
  }

  /** Whether commands run in bash, and not in a plain sh or in PowerShell. */
  public boolean isBash() {
    return script("").get(0).endsWith("bash");
  }

  @Override
  public Running start(String command, Path directory, OutputStream output) throws IOException {
    return withSetup("").start(command, directory, output);
  }

  /**
   * A shell that runs {@code setup}, which is bash code of any length, before each command and in
   * the same process. If that defines a function {@code lungo_at_exit}, it is called at the end.
   * Both can write to the command's output through file descriptor 87.
   */
  public Shell withSetup(String setup) {
    return (command, directory, output) ->
        runners.start(List.of(), "", setup, command, directory, output);
  }

  /** The absolute folders of the children's {@code PATH}. */
  public List<String> path() {
    return ProgramPath.of(environment).folders();
  }

  /** A program on the children's {@code PATH}. */
  public Optional<Path> find(String program) {
    return ProgramPath.of(environment).find(program);
  }

  /**
   * Creates a private folder in {@code parent}. It is deleted once every child has ended. This does
   * not work on Windows.
   */
  public synchronized Path temporaryFolder(Path parent) throws IOException {
    startCleanupProcess();
    var ownerOnly =
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
    if (!Files.isDirectory(parent)) {
      Files.createDirectories(parent, ownerOnly);
    }
    Path folder = parent.toRealPath().resolve("lungo-" + Ids.next());
    Objects.requireNonNull(cleanup).deleteAtExit(folder);
    return Files.createDirectory(folder, ownerOnly);
  }

  /** Runs {@code work} unless this shell is closed. {@link #close} waits for it. */
  public synchronized void whileOpen(Runnable work) {
    if (!closed) {
      work.run();
    }
  }

  /** Like {@link #whileOpen}, for work with a result. It throws if this shell is closed. */
  public synchronized <T> T beforeClosing(Cancellation.Blocking<T, IOException> work)
      throws IOException, InterruptedException {
    if (closed) {
      throw new IOException("lungo is closing.");
    }
    return work.call();
  }

  /** Ends every child. */
  @Override
  public void close() {
    List<ChildProcess> all;
    synchronized (this) {
      closed = true;
      all = List.copyOf(children);
    }
    if (!all.isEmpty()) {
      // On another thread, because a write that is stuck would block this.
      BackgroundThreads.run("close", () -> all.forEach(ChildProcess::endInput));
    }
    List<Process> busy = new ArrayList<>();
    for (ChildProcess child : all) {
      if (!child.isIdle()) {
        busy.add(child.process());
      }
    }
    if (!busy.isEmpty()) {
      ProcessTree.end(() -> ProcessTree.of(busy, markPrefix, Set.of()));
    }
    synchronized (this) {
      children.clear();
      if (cleanup != null) {
        cleanup.watch(children);
        cleanup.close();
      }
    }
  }

  private synchronized ChildProcess launch(ProcessBuilder builder) throws IOException {
    startCleanupProcess();
    String mark = markPrefix + Ids.next();
    builder.environment().put(ProcessTree.MARK, mark);
    ChildProcess child = new ChildProcess(builder.start(), mark);
    children.add(child);
    if (cleanup != null) {
      cleanup.watch(children);
    }
    child.process().onExit().thenRun(() -> forgetIfGone(child));
    return child;
  }

  /**
   * Stops tracking a child once its session is empty. The system may reuse the session's id for an
   * unrelated process, which must not be killed.
   */
  private void forgetIfGone(ChildProcess child) {
    if (!closed && (child.isIdle() || child.members(Set.of()).isEmpty())) {
      synchronized (this) {
        if (children.remove(child) && cleanup != null) {
          cleanup.watch(children);
        }
      }
    }
  }

  private void startCleanupProcess() throws IOException {
    if (closed) {
      throw new IOException("lungo is closing.");
    } else if (cleanup == null && !WINDOWS) {
      ProcessBuilder shell = inNewSession(List.of("/bin/sh")).directory(new File("/"));
      shell
          .environment()
          .put("PATH", String.join(":", SYSTEM.folders()) + ":" + String.join(":", path()));
      cleanup = new CleanupProcess(shell, markPrefix);
    }
  }

  /** The JDK cannot start a session, and macOS has no {@code setsid} program. */
  private ProcessBuilder inNewSession(List<String> words) {
    List<String> line = new ArrayList<>();
    Optional<Path> setsid = SYSTEM.find("setsid").or(() -> find("setsid"));
    if (setsid.isPresent() && !WINDOWS) {
      line.add(setsid.get().toString());
    } else if (SYSTEM.find("perl").isPresent()) {
      line.addAll(List.of("/usr/bin/perl", "-MPOSIX", "-e", "setsid; exec {$ARGV[0]} @ARGV", "--"));
    }
    line.addAll(words);
    ProcessBuilder builder = new ProcessBuilder(line);
    builder.environment().clear();
    return builder;
  }
}
