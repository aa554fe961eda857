package dev.lungo.builtin.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.builtin.files.OutputBudget;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Ids;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.process.CommandWatch;
import dev.lungo.platform.process.HostShell;
import dev.lungo.platform.process.Shell;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.safety.sandbox.Sandbox;
import dev.lungo.safety.sandbox.network.NetworkPolicy.WaitingCall;
import dev.lungo.tool.Action;
import dev.lungo.tool.Doc;
import dev.lungo.tool.Invocation;
import dev.lungo.tool.Tool;
import dev.lungo.tool.Unlisted;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The {@code run_command} tool. It also runs the user's own commands, with the same output
 * handling.
 */
final class RunCommandTool {
  private static final String NAME = "run_command";
  private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(2);
  private static final Duration MAX_TIMEOUT = Duration.ofHours(4);
  private static final String WAS_IDLE =
      "It was idle. If it needs longer, raise timeout or set background.";
  private static final String FIXED_LIMIT = "That is the limit for a command of the user's.";

  private final Workspace workspace;
  private final Sandbox sandbox;
  private final CommandPlanner planner;
  private final BackgroundJobs jobs;
  private final CommandResults results;
  private final OutputExcerpt excerpt;
  private final UnaryOperator<String> mask;
  private final Set<Job> foreground = ConcurrentHashMap.newKeySet();

  private volatile Supplier<CommandWatch> watches = () -> CommandWatch.NONE;

  record Args(
      String command,
      @Doc("Seconds, default 120.") @Nullable Integer timeout,
      @Doc("For servers and watchers.") @Nullable Boolean background,
      @Doc("No sandbox: for git push, signing, logins, docker.") @Nullable Boolean outside,
      @Unlisted @Nullable Boolean network,
      @Unlisted @Nullable String workdir) {}

  RunCommandTool(
      Workspace workspace,
      HostShell host,
      Sandbox sandbox,
      BackgroundJobs jobs,
      ChildEnvironment environment,
      OutputBudget budget,
      UnaryOperator<String> mask,
      CommandPlanner planner) {
    this.workspace = workspace;
    this.planner = planner;
    this.sandbox = sandbox;
    this.jobs = jobs;
    this.mask = mask;
    this.results = new CommandResults(workspace, host, environment);
    this.excerpt = new OutputExcerpt(budget, mask);
  }

  Tool tool() {
    boolean sandboxed = sandbox.isEnabled() && !HostShell.WINDOWS;
    String description =
        (HostShell.WINDOWS ? "Run a PowerShell command." : "Run a bash command.")
            + " cd and exports persist; no stdin; long output is cut."
            + (sandboxed ? " Sandboxed: writes only the workspace and /tmp; git works." : "");
    return Tool.of(NAME, description, Args.class, this::plan);
  }

  /** Runs a command of the user's in the workspace's root, with the events of a tool call. */
  ToolOutput runForUser(
      String command, Effect.Reach reach, Duration timeout, Turn turn, CommandWatch watch) {
    ToolCall call =
        new ToolCall("user_" + Ids.next(), NAME, Json.write(Json.object().put("command", command)));
    Effect.Run effect = new Effect.Run(command, workspace.root(), reach, false);
    long begun = System.nanoTime();
    turn.emit(new AgentEvent.ToolStarted(call, effect));
    ToolOutput output;
    try {
      check(command);
      CommandPlanner.Planned planned = planner.planForUser(command, reach);
      Job job = new Job(planned, turn, sandbox, watch, workspace, excerpt);
      LiveOutput progress =
          new LiveOutput(job.log, 0, text -> turn.emit(new AgentEvent.ToolProgress(call, text)));
      job.await(() -> job.exit().isPresent(), timeout, progress, new WaitingCall(call, turn, null));
      String hiddenFailure = watch.end(job.ran());
      output = results.conclude(job, timeout, turn.cancellation(), hiddenFailure, FIXED_LIMIT);
      output = planned.finish(job.exit(), output, turn);
      output = output.withText(mask.apply(output.text()));
      if (reach != Effect.Reach.HOST) {
        job.stop(); // A check must not leave a server in the way of its next run.
      }
    } catch (ToolException | IOException failure) {
      output = ToolOutput.failed("Error: " + ErrorMessages.describe(failure));
    }
    Duration took = Duration.ofNanos(System.nanoTime() - begun);
    turn.emit(new AgentEvent.ToolFinished(call, effect, output, took));
    return output;
  }

  /** Plans a command that another tool runs for the model. */
  Action planForTool(
      String command, Path folder, @Nullable Integer seconds, Turn turn, StandIn.Chooser chooser)
      throws ToolException {
    check(command);
    checkRoomForJob();
    Duration timeout = timeout(seconds);
    CommandPlanner.Planned planned = planner.planIn(folder, command, defaultReach(), false, turn);
    return new Action(
        planned.run(),
        call -> {
          planned.replaceBy(chooser.choose(call, planned.run()));
          return execute(planned, timeout, call);
        });
  }

  /** Sets what watches each of the model's commands, in the foreground or as a job. */
  void watchWith(Supplier<CommandWatch> watches) {
    this.watches = watches;
  }

  /** Turns the model's foreground commands into jobs. Returns false if there are none. */
  boolean moveToBackground() {
    return foreground.removeIf(job -> true);
  }

  static Duration timeout(@Nullable Integer seconds) throws ToolException {
    if (seconds != null && seconds < 0) {
      throw new ToolException("timeout must be a number of seconds above 0.");
    }
    return seconds == null || seconds == 0
        ? DEFAULT_TIMEOUT
        : Duration.ofSeconds(Math.min(seconds, MAX_TIMEOUT.toSeconds()));
  }

  private Action plan(Args args, Turn turn) throws ToolException, IOException {
    check(args.command());
    checkRoomForJob();

    Effect.Reach reach =
        Boolean.TRUE.equals(args.outside())
            ? Effect.Reach.HOST
            : Boolean.TRUE.equals(args.network()) ? Effect.Reach.NETWORK : defaultReach();
    boolean background = Boolean.TRUE.equals(args.background());
    Duration timeout = timeout(args.timeout());
    String workdir = args.workdir();
    CommandPlanner.Planned planned =
        workdir == null || workdir.isBlank()
            ? planner.plan(args.command(), reach, background, turn)
            : planIn(workdir, args.command(), reach, background, turn);
    return new Action(planned.run(), call -> execute(planned, timeout, call));
  }

  /** Other agents' models name a folder for one command. Only a cd can leave the workspace. */
  private CommandPlanner.Planned planIn(
      String workdir, String command, Effect.Reach reach, boolean background, Turn turn)
      throws ToolException, IOException {
    Path folder = workspace.resolve(workdir);
    if (!Files.isDirectory(folder)) {
      throw new ToolException("workdir " + workdir + " is not a folder.");
    } else if (workspace.contains(folder)) {
      return planner.planIn(folder, command, reach, background, turn);
    }
    String line =
        "cd "
            + Shell.quote(workspace.temporary().nameOf(folder).toString())
            + " || exit\n"
            + command;
    return planner.planIn(workspace.root(), line, reach, background, turn);
  }

  /** The reach of a command that asks for nothing more. */
  private Effect.Reach defaultReach() {
    return sandbox.hasNetwork() ? Effect.Reach.NETWORK : Effect.Reach.SANDBOX;
  }

  private void checkRoomForJob() throws ToolException {
    if (jobs.isFull()) {
      throw new ToolException("Too many jobs are running. Stop some with the job tool first.");
    }
  }

  private static void check(String command) throws ToolException {
    if (command.isBlank() || command.indexOf(0) >= 0) {
      throw new ToolException("The command is empty or holds a NUL character.");
    } else if (command.getBytes(UTF_8).length > Shell.LONGEST) {
      throw new ToolException(
          "The command is over " + Shell.LONGEST + " bytes. Put it in a file with write_file.");
    }
  }

  private ToolOutput execute(CommandPlanner.Planned planned, Duration timeout, Invocation call)
      throws IOException {
    CommandWatch watch = watches.get();
    Job job = new Job(planned, call.turn(), sandbox, watch, workspace, excerpt);
    ToolOutput output = await(job, planned.run(), watch, timeout, call);
    // A command that became a job may have ended since, and its cd must not count.
    boolean hasExited = output.exitCode() != null;
    return planned.finish(job.exit().filter(exit -> hasExited), output, call.turn());
  }

  /** Waits until the command ends, is stopped or becomes a job. */
  private ToolOutput await(
      Job job, Effect.Run run, CommandWatch watch, Duration timeout, Invocation call) {
    Cancellation cancellation = call.turn().cancellation();
    LiveOutput progress = new LiveOutput(job.log, 0, call::progress);
    JobReadiness readiness = new JobReadiness(job, run.background());
    foreground.add(job);
    job.await(
        () -> hasExited(job, run) || !foreground.contains(job) || readiness.check(),
        timeout,
        progress,
        WaitingCall.of(call));
    boolean moved = !foreground.remove(job);

    if (job.exit().isEmpty() && !cancellation.isCancelled()) {
      if (moved || run.background() || readiness.isReady()) {
        String why = run.background() ? "Started" : "It waits for requests or changes";
        job.whenExited(watch::end);
        return detach(job, results.soFar(job), moved ? "The user moved it to the background" : why);
      } else if (readiness.makesProgress(timeout)) {
        String unused = watch.end(job.ran()); // It counts as unfinished until it exits.
        job.whenExited(watch::end);
        return detach(
            job,
            results.outlasted(job, readiness.silence(), cancellation),
            "Not done after " + timeout.toSeconds() + " s, but at work, so wait for it or stop it");
      }
    }
    String hiddenFailure = watch.end(job.ran());
    boolean survivors = !cancellation.isCancelled() && job.leftSurvivors();
    ToolOutput output = results.conclude(job, timeout, cancellation, hiddenFailure, WAS_IDLE);
    boolean lostChanges = job.running.lostChanges();
    if (lostChanges && output.isClean()) {
      output = output.withHiddenFailure("not all of its changes were saved");
    }
    if (job.connections.wasRefused(!output.isClean()) || lostChanges) {
      call.markRefused();
    }
    if (survivors) {
      return detach(job, output, "It left something running");
    }
    job.stop();
    return output;
  }

  /** In the background, {@code server &} is waited for just as {@code server} is. */
  private static boolean hasExited(Job job, Effect.Run run) {
    return job.exit().isPresent() && !(run.background() && job.leftSurvivors());
  }

  private ToolOutput detach(Job job, ToolOutput output, String why) {
    jobs.add(job);
    return output.withNote("[" + why + "; now job " + job.number() + ": " + job.state() + ".]");
  }
}
