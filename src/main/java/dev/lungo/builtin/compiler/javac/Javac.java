package dev.lungo.builtin.compiler.javac;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.builtin.compiler.build.JvmBuild;
import dev.lungo.builtin.compiler.build.SourceSet;
import dev.lungo.builtin.compiler.javac.helper.HelperMessages;
import dev.lungo.builtin.shell.HelperCommand;
import dev.lungo.builtin.shell.HelperFolder;
import dev.lungo.builtin.shell.HelperProcesses;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.process.BackgroundThreads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's compiler, kept warm in a helper JVM. Annotation processors are the project's code, so
 * the helper runs in the sandbox. It starts on first need, and again if something has ended it.
 */
public final class Javac implements AutoCloseable {
  static final Path OWN_JDK = Path.of(System.getProperty("java.home"));

  private final Workspace workspace;
  private final HelperProcesses helpers;

  /** Nearly every session has just one. */
  private final Map<Launch, HelperJvm> running = new ConcurrentHashMap<>();

  /** The folder of a helper that was not allowed to start. */
  private @Nullable HelperFolder spare;

  private volatile boolean closed;

  /** A helper that needed the user's approval, as without a sandbox, serves only approved calls. */
  private record Launch(Path jdk, boolean approved) {}

  public Javac(Workspace workspace, HelperProcesses helpers) {
    this.workspace = workspace;
    this.helpers = helpers;
  }

  /**
   * Brings the classes of some source sets, and of those on their paths, up to date with the disk.
   * Call it only from a call that was allowed to run the project's code. Cancelling the turn ends
   * the wait.
   *
   * @throws IOException if lungo cannot compile them; the message is a clause that says why
   */
  public CompiledClasses compile(JvmBuild build, List<SourceSet> sets, Turn turn)
      throws IOException, InterruptedException {
    JavacProject project = JavacProject.of(build);
    HelperJvm helper = helper(project.jdk(), true, turn);
    ObjectNode request = Json.object().put("do", "compile");
    request.set("paths", HelperMessages.array(sets.stream().map(SourceSet::output).toList()));
    CompletableFuture<JsonNode> reply = helper.ask(project, request);
    CompletableFuture<Boolean> finished = new CompletableFuture<>();
    reply.runAfterBoth(finished, helper::release);
    try {
      JsonNode answer = turn.cancellation().interruptibly(() -> helper.await(reply));
      Map<Path, Path> folders = new HashMap<>();
      for (Map.Entry<String, String> entry : Json.texts(answer.path("folders")).entrySet()) {
        Path folder = Path.of(entry.getValue()).normalize();
        if (folder.startsWith(helper.folder.output())) {
          folders.put(Path.of(entry.getKey()), folder);
        }
      }
      return new CompiledClasses(
          HelperMessages.errors(answer.path("errors")),
          folders,
          helper.folder,
          () -> finished.complete(true));
    } catch (IOException | InterruptedException | RuntimeException failure) {
      finished.complete(true);
      throw failure;
    }
  }

  /** Starts the helper JVM in the background, since it will soon be needed. */
  public void prepare(Turn turn) {
    if (running.isEmpty()) {
      BackgroundThreads.call("javac", () -> helper(OWN_JDK, false, turn));
    }
  }

  /** Sends a request that no call was allowed for, and waits for the reply. */
  JsonNode ask(JavacProject project, ObjectNode request, Turn turn)
      throws IOException, InterruptedException {
    HelperJvm helper = helper(project.jdk(), false, turn);
    return helper.await(helper.ask(project, request));
  }

  /** False for a JRE. */
  static boolean isJdk(Path home) {
    return Files.exists(home.resolve("bin/javac")) || Files.exists(home.resolve("bin/javac.exe"));
  }

  boolean isClosed() {
    return closed;
  }

  boolean isRunning() {
    return running.values().stream().anyMatch(HelperJvm::isAlive);
  }

  @Override
  public void close() {
    closed = true;
    running.values().forEach(HelperJvm::close);
  }

  private synchronized HelperJvm helper(Path jdk, boolean approved, Turn turn)
      throws IOException, InterruptedException {
    if (jdk.equals(OWN_JDK) && !isJdk(jdk)) {
      throw new IOException(jdk + " has no compiler; set JAVA_HOME to a JDK");
    }
    try {
      return started(new Launch(jdk, false), turn);
    } catch (IOException refused) {
      if (!approved) {
        throw refused;
      }
      return started(new Launch(jdk, true), turn);
    }
  }

  private HelperJvm started(Launch launch, Turn turn) throws IOException, InterruptedException {
    HelperJvm helper = running.get(launch);
    if (!closed && (helper == null || !helper.isAlive())) {
      HelperFolder folder = spare != null ? spare : helpers.newFolder();
      spare = folder;
      HelperCommand command =
          HelperJvm.command(launch.jdk(), workspace.root(), folder, launch.approved());
      helper = new HelperJvm(folder, helpers.start(command, turn));
      spare = null;
      running.put(launch, helper);
    }
    if (closed || helper == null) {
      close();
      throw new IOException("lungo is ending");
    }
    return helper;
  }
}
