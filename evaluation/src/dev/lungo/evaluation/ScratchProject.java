package dev.lungo.evaluation;

import dev.lungo.evaluation.OuterSandbox.SandboxRole;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The temporary folder in which one task after another is laid out, worked on and checked.
 *
 * <p>A check only prints. Its output is compared here with the expected text, which never enters
 * the sandbox, so code that exits early or tampers with a test runner gains nothing.
 */
final class ScratchProject implements AutoCloseable {
  record CheckVerdict(boolean solved, String log) {}

  private static final Duration SCRIPT_LIMIT = Duration.ofMinutes(2);

  private final OuterSandbox sandbox;
  private final Path root;
  private final Path check;
  private final Path goCache;
  final Path project;
  final Path home;
  private String firstCommit = "";

  ScratchProject(OuterSandbox sandbox) throws IOException, InterruptedException {
    this.sandbox = sandbox;
    root = Files.createTempDirectory("eval-").toRealPath();
    project = root.resolve("project");
    home = root.resolve("home");
    check = root.resolve("check");
    goCache = root.resolve("go-cache"); // Shared by the checks: Go's library takes long to build.
    empty(project, home, check, goCache);
  }

  /** Whether bubblewrap works here, and lungo's own sandbox can start inside it. */
  boolean canNestSandboxes() throws InterruptedException {
    String inner = "bwrap --unshare-pid --unshare-net --ro-bind / / --proc /proc true";
    try {
      return runAgent(SandboxRole.LUNGO, List.of(inner.split(" ")), Map.of(), SCRIPT_LIMIT)
          .succeeded();
    } catch (IOException notInstalled) {
      return false;
    }
  }

  boolean has(TaskToolchain toolchain) throws IOException, InterruptedException {
    return runScript(toolchain.probe).succeeded();
  }

  /** Replaces the last task by a repository of this one's files, and an empty home folder. */
  void layOut(EvalTask task) throws IOException, InterruptedException {
    empty(project, home, check);
    task.writeFiles("project", project);
    ProcessResult setUp =
        runScript(
            """
            git -c init.defaultBranch=main init -q
            git config user.name Developer
            git config user.email developer@example.com
            git add -A
            git commit -q -m 'Start the project'
            %s
            git rev-parse HEAD
            """
                .formatted(task.section("history")));
    if (!setUp.succeeded()) {
      throw EvalException.failed("Could not set up " + task.name() + ": " + setUp.lastError());
    }
    firstCommit = setUp.stdout().strip();
  }

  ProcessResult runAgent(
      SandboxRole role, List<String> command, Map<String, String> variables, Duration limit)
      throws IOException, InterruptedException {
    ProcessResult result = sandbox.run(role, command, List.of(project, home), variables, limit);
    project.toFile().setExecutable(true); // Or an agent's chmod would end the whole run.
    return result;
  }

  /** What has changed since the task was laid out, as a patch. */
  String changes() throws IOException, InterruptedException {
    return runScript(
            "export GIT_INDEX_FILE=$CHECK/index; git add -A; git diff --cached " + firstCommit)
        .stdout();
  }

  CheckVerdict check(EvalTask task, String answer) throws IOException, InterruptedException {
    empty(check);
    task.writeFiles("check", check);
    Files.writeString(check.resolve("answer"), answer);
    ProcessResult result = runScript(task.section("check"));
    String expected = task.section("expected");
    String ending = result.timedOut() ? "The check ran out of time." : result.lastError();
    return new CheckVerdict(
        result.succeeded() && result.stdout().equals(expected),
        "Expected:\n%s\nPrinted:\n%.10000s\n%s\n".formatted(expected, result.stdout(), ending));
  }

  /** Runs a shell script in the project, with no network and a home that the agent never had. */
  ProcessResult runScript(String script) throws IOException, InterruptedException {
    return sandbox.run(
        SandboxRole.CHECK,
        List.of("sh", "-ec", script),
        List.of(project, check, goCache),
        Map.of(
            "CHECK", check.toString(),
            "GOCACHE", goCache.toString(),
            "GOTOOLCHAIN", "local",
            // Python's own cache misses an edit that keeps a file's size and its second.
            "PYTHONPYCACHEPREFIX", check.toString()),
        SCRIPT_LIMIT);
  }

  @Override
  public void close() throws IOException {
    delete(root).onExit().join();
  }

  private static void empty(Path... folders) throws IOException, InterruptedException {
    delete(folders).waitFor();
    for (Path folder : folders) {
      Files.createDirectory(folder);
    }
  }

  /** Agents and Go leave read-only folders behind. */
  private static Process delete(Path... folders) throws IOException {
    List<String> command =
        new ArrayList<>(List.of("sh", "-c", "chmod -R u+rwx \"$@\"; rm -rf \"$@\"", "sh"));
    List.of(folders).forEach(folder -> command.add(folder.toString()));
    return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
  }
}
