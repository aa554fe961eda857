package dev.lungo.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Failures;
import dev.lungo.conversation.Ids;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.json.Json;
import dev.lungo.tool.Action;
import dev.lungo.tool.Doc;
import dev.lungo.tool.Invocation;
import dev.lungo.tool.Tool;
import dev.lungo.workspace.HostShell;
import dev.lungo.workspace.Shell;
import dev.lungo.workspace.Workspace;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The {@code run_command} tool, and the commands that the user runs in the same way. */
public final class Commands {
  private static final String NAME = "run_command";
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(120);
  private static final Duration LONGEST_TIMEOUT = Duration.ofHours(4);
  private static final Duration LONGEST_START = Duration.ofSeconds(20);

  private final Workspace workspace;
  private final HostShell host;
  private final Function<Effect.Reach, Shell> shells;
  private final Jobs jobs;
  private final Environment environment;
  private final Map<Job, Boolean> movable = new ConcurrentHashMap<>();

  record Args(
      String command,
      @Doc("Seconds, default 120.") @Nullable Integer timeout,
      @Doc("For servers and watchers.") @Nullable Boolean background,
      @Doc("Needs the network, as installs do.") @Nullable Boolean network,
      @Doc(
              "Leave the sandbox. Needed for git commands that write (add, commit, checkout, push), logins and docker.")
          @Nullable Boolean outside) {}

  /** A conversation's working directory. */
  private static final class Place {
    volatile @Nullable Path directory;
  }

  public Commands(
      Workspace workspace,
      HostShell host,
      Function<Effect.Reach, Shell> shells,
      Jobs jobs,
      Environment environment) {
    this.environment = environment;
    this.workspace = workspace;
    this.host = host;
    this.shells = shells;
    this.jobs = jobs;
  }

  /**
   * The tool.
   *
   * @param usual the reach of a command that asks for nothing more
   * @param confined whether commands are meant to run in a sandbox
   */
  public Tool tool(Effect.Reach usual, boolean confined) {
    String description =
        (HostShell.WINDOWS ? "Run a PowerShell command." : "Run a bash command.")
            + " cd persists; no stdin; long output is cut."
            + (confined ? " Sandboxed: writes only the workspace, not .git" : "")
            + (!confined ? "" : usual == Effect.Reach.NETWORK ? "." : "; no network.");
    return Tool.of(NAME, description, Args.class, (args, turn) -> plan(args, usual, turn));
  }

  /** Runs a command of the user's in the workspace's root, with the events of a tool call. */
  public ToolOutput run(String command, Effect.Reach reach, Duration timeout, Turn turn) {
    ToolCall call =
        new ToolCall("user_" + Ids.next(), NAME, Json.write(Json.object().put("command", command)));
    Effect.Run effect = new Effect.Run(command, workspace.root(), reach, false);
    long begun = System.nanoTime();
    turn.emit(new AgentEvent.ToolStarted(call, effect));
    ToolOutput output;
    try {
      check(command);
      Job job = new Job(command, workspace.root(), shells.apply(reach), workspace);
      attend(
          job,
          () -> false,
          timeout,
          turn,
          text -> turn.emit(new AgentEvent.ToolProgress(call, text)));
      output = conclude(job, timeout, turn);
      if (reach != Effect.Reach.HOST) {
        job.stop(); // A check must not leave a server in the way of its next run.
      }
    } catch (ToolException | IOException failure) {
      output = ToolOutput.failed("Error: " + Failures.describe(failure));
    }
    Duration took = Duration.ofNanos(System.nanoTime() - begun);
    turn.emit(new AgentEvent.ToolFinished(call, effect, output, took));
    return output;
  }

  /** Makes jobs of the commands that the model is waiting for. Returns false if there are none. */
  public boolean moveToBackground() {
    movable.replaceAll((job, moved) -> true);
    return !movable.isEmpty();
  }

  static Duration timeout(@Nullable Integer seconds) throws ToolException {
    if (seconds != null && seconds < 0) {
      throw new ToolException("timeout must be a number of seconds above 0.");
    }
    return seconds == null || seconds == 0
        ? DEFAULT_TIMEOUT
        : Duration.ofSeconds(Math.min(seconds, LONGEST_TIMEOUT.toSeconds()));
  }

  private Action plan(Args args, Effect.Reach usual, Turn turn) throws ToolException, IOException {
    check(args.command());
    if (jobs.isFull()) {
      throw new ToolException("Too many jobs are running. Stop some with the job tool first.");
    }
    Place place = turn.transcript().state(Place.class, Place::new);
    Effect.Reach reach =
        Boolean.TRUE.equals(args.outside())
            ? Effect.Reach.HOST
            : Boolean.TRUE.equals(args.network()) ? Effect.Reach.NETWORK : usual;
    Effect.Run run =
        new Effect.Run(
            args.command(), directory(place), reach, Boolean.TRUE.equals(args.background()));
    Duration timeout = timeout(args.timeout());
    return new Action(run, call -> execute(run, timeout, place, call));
  }

  private static void check(String command) throws ToolException {
    if (command.isBlank() || command.indexOf(0) >= 0) {
      throw new ToolException("The command is empty or holds a NUL character.");
    } else if (command.getBytes(UTF_8).length > Shell.LONGEST) {
      throw new ToolException(
          "The command is over " + Shell.LONGEST + " bytes. Put it in a file with write_file.");
    }
  }

  /** A command meant for a folder that has gone must not run in another. */
  private Path directory(Place place) throws ToolException, IOException {
    Path directory = Objects.requireNonNullElse(place.directory, workspace.root());
    if (Files.isDirectory(directory)) {
      return directory.toRealPath();
    }
    place.directory = null;
    throw new ToolException(
        Files.isDirectory(workspace.root())
            ? "Not run: the working directory "
                + workspace.display(directory)
                + " is gone. You are now in the workspace's root."
            : "Not run: the workspace " + workspace.root() + " no longer exists.");
  }

  private ToolOutput execute(Effect.Run run, Duration timeout, Place place, Invocation call)
      throws IOException {
    Turn turn = call.turn();
    Job job = new Job(run.command(), run.directory(), shells.apply(run.reach()), workspace);
    Readiness readiness = new Readiness(job, run.background());
    BooleanSupplier ready =
        run.background()
            ? () ->
                readiness.hasStarted()
                    || job.age().compareTo(LONGEST_START) >= 0
                    || job.age().compareTo(timeout) >= 0
            : readiness::waitsForever;
    movable.put(job, false);
    boolean goesOn =
        attend(
            job,
            () -> movable.getOrDefault(job, false) || ready.getAsBoolean(),
            timeout,
            turn,
            call::progress);
    boolean moved = Boolean.TRUE.equals(movable.remove(job));
    if (goesOn) {
      String why =
          moved
              ? "The user moved it to the background"
              : run.background() ? "Started" : "It waits for requests or changes";
      return detach(job, reviewed(job, ToolOutput.ok(job.read())), why);
    }
    boolean survivors = !turn.cancellation().isCancelled() && job.leftSurvivors();
    ToolOutput output = conclude(job, timeout, turn);
    if (survivors) {
      output = detach(job, output, "It left something running");
    } else {
      job.stop();
    }
    return run.background() ? output : follow(job, run.directory(), place, output);
  }

  /**
   * Waits for the command's end, its timeout or a cancellation; true if {@code enough} came first.
   */
  private static boolean attend(
      Job job, BooleanSupplier enough, Duration timeout, Turn turn, Consumer<String> screen) {
    Progress progress = new Progress(job.log, 0, screen);
    AtomicBoolean goesOn = new AtomicBoolean();
    try {
      job.await(
          () -> {
            boolean ended = job.exit().isPresent();
            progress.update();
            goesOn.set(!ended && enough.getAsBoolean());
            return ended || goesOn.get() || job.age().compareTo(timeout) >= 0;
          },
          turn.cancellation());
    } catch (InterruptedException interrupted) {
      turn.cancellation().cancel(new Outcome.Interrupted());
    }
    return goesOn.get();
  }

  /** The result of a command that is no longer waited for. If it still runs, it is stopped. */
  private ToolOutput conclude(Job job, Duration timeout, Turn turn) {
    Optional<Shell.Exit> exit = job.exit();
    if (exit.isPresent()) {
      int status = exit.get().status();
      String text = job.log.take(status == 0);
      ToolOutput output =
          new ToolOutput(
              status == 0 ? ToolOutput.Status.OK : ToolOutput.Status.FAILED,
              text,
              List.of(),
              status);
      return reviewed(
          job, status != 0 || text.isBlank() ? output.withNote("[exit " + status + "]") : output);
    }
    try {
      turn.cancellation().check();
      String dumps = ThreadDumps.of(job.running.processes(), host, workspace, turn.cancellation());
      job.stop();
      ToolOutput output = ToolOutput.failed(job.log.take(false));
      return reviewed(
          job,
          (dumps.isEmpty() ? output : output.withNote(dumps))
              .withNote(
                  "[Stopped after "
                      + timeout.toSeconds()
                      + " s. If it needs longer, raise timeout or set background.]"));
    } catch (InterruptedException cancelled) {
      job.stop();
      ToolOutput output = new ToolOutput(ToolOutput.Status.INTERRUPTED, job.log.take(false));
      return reviewed(job, output.withNote("[Interrupted; it may have partly run.]"));
    }
  }

  /** A pipeline hides its failures from the exit status, so the end of a success counts too. */
  private ToolOutput reviewed(Job job, ToolOutput output) {
    String text = output.text();
    String review =
        output.status() == ToolOutput.Status.OK
            ? job.running.review(text.substring(Math.max(0, text.length() - 400)))
            : (job.running.review(text) + " " + environment.explain(text)).strip();
    return review.isEmpty() ? output : output.withNote("[" + review + "]");
  }

  private ToolOutput detach(Job job, ToolOutput output, String why) {
    jobs.add(job);
    return output.withNote("[" + why + "; now job " + job.number() + ": " + job.state() + ".]");
  }

  /**
   * Keeps the directory in which the command ended, and says so unless it is the root as before.
   */
  private ToolOutput follow(Job job, Path start, Place place, ToolOutput output)
      throws IOException {
    String reported = job.exit().map(Shell.Exit::directory).orElse("");
    Path end =
        !reported.isEmpty() && new File(reported).isDirectory()
            ? Path.of(reported).toRealPath()
            : null;
    boolean strayed = !reported.isEmpty() && (end == null || !workspace.contains(end));
    Path now = end == null || strayed ? start : end;
    place.directory = now;
    String name = now.equals(workspace.root()) ? "the workspace's root" : workspace.display(now);
    if (strayed) {
      return output.withNote("[cd lasts only within the workspace: still in " + name + ".]");
    }
    return now.equals(workspace.root()) && now.equals(start)
        ? output
        : output.withNote("[In " + name + ".]");
  }
}
