package dev.lungo.platform.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.process.ProgramPath;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.Quantities;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Runs the user's git. This is the only place where lungo starts git for itself. It runs outside
 * the sandbox and before the user has trusted the project, so the programs that a repository's
 * configuration can name are switched off, and git itself is never taken from the project. Git
 * cannot prompt, and every call has a time limit.
 */
public final class Git {
  /** Inherited variables that would point git at another repository, or name a program to run. */
  private static final Set<String> DROPPED_VARIABLES =
      Set.of(
          "GIT_DIR",
          "GIT_WORK_TREE",
          "GIT_IMPLICIT_WORK_TREE",
          "GIT_COMMON_DIR",
          "GIT_INDEX_FILE",
          "GIT_OBJECT_DIRECTORY",
          "GIT_ALTERNATE_OBJECT_DIRECTORIES",
          "GIT_GRAFT_FILE",
          "GIT_SHALLOW_FILE",
          "GIT_NAMESPACE",
          "GIT_PREFIX",
          "GIT_CONFIG",
          "GIT_EXTERNAL_DIFF");

  private static final List<String> ALWAYS =
      List.of("--no-pager", "-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false");

  /** Matches the settings that attach a hook to an event. Newer versions of git have them. */
  private static final String HOOKS = "^hook\\..*\\.event$";

  /** Matches the settings that send the contents of files through a program. */
  private static final String CONVERTERS = "^filter\\.|^diff\\.(external|.*\\.(command|textconv))$";

  /** An empty list of allowed protocols keeps a partial clone from fetching what it lacks. */
  private static final Map<String, String> READ_ONLY =
      Map.of("GIT_OPTIONAL_LOCKS", "0", "GIT_ALLOW_PROTOCOL", "");

  private static final Duration PLUMBING_LIMIT = Duration.ofMinutes(10);

  private final Path workspace;
  private final Map<String, String> environment;

  /**
   * How a git command ended.
   *
   * @param status git's exit status, or -1 if it could not be started or ran out of time
   * @param error what git wrote to stderr, or why it gave no answer
   */
  public record Result(int status, String out, String error) {
    public boolean ok() {
      return status == 0;
    }

    private static Result failed(String reason) {
      return new Result(-1, "", reason);
    }
  }

  /** {@code workspace} must be a real path. Nothing is looked up until a command is run. */
  public Git(Path workspace, Map<String, String> environment) {
    this.workspace = workspace;
    this.environment = environment;
  }

  /**
   * Runs a command that only reads. It takes no optional lock, fetches nothing, and runs no hook,
   * filter or diff program. A submodule has its own configuration, so a command that would enter
   * submodules needs {@code --ignore-submodules}.
   */
  public Result read(Path folder, Duration limit, String... arguments) {
    return runWithout(HOOKS + "|" + CONVERTERS, READ_ONLY, folder, limit, arguments);
  }

  /**
   * Runs a command that makes, checks or removes a checkout that the user has asked for. No hook
   * runs. Filters such as Git LFS do, and a partial clone may fetch, because the files would
   * otherwise have the wrong contents.
   */
  public Result manageCheckout(Path folder, Duration limit, String... arguments) {
    return runWithout(HOOKS, Map.of(), folder, limit, arguments);
  }

  /**
   * Runs a low-level command on a git folder's objects and refs, with {@code input} as its stdin.
   * It must be one that runs no hook or filter. It fetches nothing.
   */
  public Result plumbing(Path gitFolder, InputStream input, List<String> arguments) {
    return plumbing(gitFolder, input, arguments, Git::text);
  }

  /** Reads git's standard output, and gives the text for its {@link Result}. */
  interface OutputReader {
    String read(InputStream out) throws IOException;
  }

  Result plumbing(Path gitFolder, InputStream input, List<String> arguments, OutputReader reader) {
    List<String> words = new ArrayList<>(List.of("--git-dir=.", "--work-tree=."));
    words.addAll(arguments);
    return run(words, READ_ONLY, gitFolder, PLUMBING_LIMIT, input, reader);
  }

  /**
   * Whether a file in the workspace is tracked. Anything but a clear "no" from git counts as yes.
   * Only the index is read, so one process is enough.
   */
  public boolean mayTrack(String file, Duration limit) {
    List<String> arguments = List.of("ls-files", "--error-unmatch", "--", file);
    return run(arguments, READ_ONLY, workspace, limit).status() != 1;
  }

  /**
   * Git has no switch for all filters or all hooks, since the configuration chooses their names. So
   * this lists the settings that match, and then runs the command with each of them set to empty.
   */
  private Result runWithout(
      String settings,
      Map<String, String> variables,
      Path folder,
      Duration limit,
      String... arguments) {
    long start = System.nanoTime();
    Result found =
        run(
            List.of("config", "-z", "--name-only", "--get-regexp", settings),
            variables,
            folder,
            limit);
    if (!found.ok() && found.status() != 1) { // 1 means that no setting matches.
      return found;
    }
    List<String> words = new ArrayList<>();
    for (String name : found.ok() ? found.out().split("\0") : new String[0]) {
      if (!name.matches("[ -<>-~]+")) { // The option -c could not pass this name on unchanged.
        return Result.failed("git's configuration has a filter or hook with an unusual name");
      }
      words.addAll(List.of("-c", name + "="));
    }
    words.addAll(List.of(arguments));
    return run(words, variables, folder, limit.minusNanos(System.nanoTime() - start));
  }

  private Result run(
      List<String> arguments, Map<String, String> variables, Path folder, Duration limit) {
    return run(arguments, variables, folder, limit, InputStream.nullInputStream(), Git::text);
  }

  private Result run(
      List<String> arguments,
      Map<String, String> variables,
      Path folder,
      Duration limit,
      InputStream input,
      OutputReader reader) {
    List<Path> project = projectFolders();
    ProgramPath path = ProgramPath.of(environment).outside(project);
    Optional<Path> program = path.findOutside(project, "git");
    if (program.isEmpty()) {
      return Result.failed("git is not installed");
    }
    List<String> words = new ArrayList<>(List.of(program.get().toString()));
    words.addAll(ALWAYS);
    words.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(words).directory(folder.toFile());
    Map<String, String> given = builder.environment();
    given.clear();
    given.putAll(environment);
    given.keySet().removeAll(DROPPED_VARIABLES);
    given.putAll(variables);
    given.put("PATH", String.join(File.pathSeparator, path.folders()));
    given.put("GIT_TERMINAL_PROMPT", "0");
    given.put("GIT_ASKPASS", "");
    try {
      return await(builder.start(), limit, input, reader);
    } catch (IOException failure) {
      return Result.failed(ErrorMessages.describe(failure));
    }
  }

  /** The workspace and its repository. A repository of the whole home folder is not a project. */
  private List<Path> projectFolders() {
    Path top = GitRepository.rootOf(workspace);
    boolean holdsHome = Path.of(environment.getOrDefault("HOME", "")).startsWith(top);
    return List.of(holdsHome ? workspace : top);
  }

  private static Result await(Process git, Duration limit, InputStream input, OutputReader reader) {
    var unused =
        BackgroundThreads.call(
            "git",
            () -> {
              try (OutputStream stdin = git.getOutputStream()) {
                return input.transferTo(stdin);
              }
            });
    CompletableFuture<String> error =
        BackgroundThreads.call("git", () -> text(git.getErrorStream()));
    try {
      return BackgroundThreads.call(
              "git",
              () -> {
                String out = reader.read(git.getInputStream());
                return new Result(git.waitFor(), out, error.get().strip());
              })
          .orTimeout(limit.toNanos(), TimeUnit.NANOSECONDS)
          .join();
    } catch (CompletionException failure) {
      git.descendants().forEach(ProcessHandle::destroy);
      git.toHandle().destroy();
      return Result.failed(
          failure.getCause() instanceof TimeoutException
              ? "git did not finish in " + Quantities.time(limit)
              : ErrorMessages.describe(failure));
    }
  }

  private static String text(InputStream stream) throws IOException {
    try (stream) {
      return new String(stream.readAllBytes(), UTF_8);
    }
  }
}
