package dev.lungo.builtin.shell;

import dev.lungo.builtin.files.OutputBudget;
import dev.lungo.config.Key;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.files.TemporaryFiles;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.process.CommandWatch;
import dev.lungo.platform.process.HostShell;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.provider.Providers;
import dev.lungo.safety.sandbox.Sandbox;
import dev.lungo.safety.sandbox.network.NetworkPolicy;
import dev.lungo.safety.secret.Secrets;
import dev.lungo.tool.Action;
import dev.lungo.tool.Feature;
import dev.lungo.tool.Toolbox;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The tools that run commands. {@link RunCommandTool} starts each command in the {@link Sandbox},
 * with the user's environment minus its credentials and with what earlier commands have set ({@link
 * CommandPlanner}), and cuts long output to what matters. A command that goes on running, such as a
 * server or a build that outlasts its timeout, becomes a job ({@link BackgroundJobs}): the model
 * can read and stop it with the {@code job} tool, and is told when it ends. No process outlives the
 * agent.
 */
public final class ShellTools implements Feature {
  private static final Key<List<SettingValue>> PASS_ENV = Key.list("sandbox.passEnv");

  public static final List<Key<?>> KEYS = List.of(PASS_ENV);

  private final Secrets secrets;
  private final ChildEnvironment environment;
  private final HostShell host;
  private final Sandbox sandbox;
  private final TemporaryFiles temporary;
  private final CommandPlanner planner;
  private final HelperProcesses helpers;
  private final Notices notices;
  private final BackgroundJobs jobs;
  private final RunCommandTool runCommand;
  private volatile boolean sparesJobs;
  private volatile Runnable offerJobTool = () -> {};

  public ShellTools(
      Settings settings,
      Workspace workspace,
      Providers providers,
      Secrets secrets,
      Parsers parsers,
      Supplier<NetworkPolicy> networkPolicy,
      Notices notices) {
    this.secrets = secrets;
    List<String> passed = new ArrayList<>();
    for (SettingValue name : settings.get(PASS_ENV)) {
      passed.add(name.text());
    }
    environment =
        new ChildEnvironment(
            settings.environment(),
            Providers.keyVariables(settings),
            Providers.keys(settings),
            passed);
    host = new HostShell(environment.variables());
    sandbox = new Sandbox(settings, workspace, host, networkPolicy, providers::httpClient, notices);
    temporary = workspace.temporary();
    temporary.followSandbox(sandbox::confines);
    planner = new CommandPlanner(workspace, host, sandbox, environment, secrets::mask, parsers);
    helpers =
        new HelperProcesses(host, sandbox, settings.directories().cache(), planner::permissions);
    this.notices = notices;
    jobs = new BackgroundJobs(notices, () -> offerJobTool.run());
    runCommand =
        new RunCommandTool(
            workspace,
            host,
            sandbox,
            jobs,
            environment,
            new OutputBudget(() -> providers.model().contextWindow()),
            secrets::mask,
            planner);
  }

  @Override
  public void start(Toolbox toolbox) {
    toolbox.add(runCommand.tool());
    toolbox.defer(jobs.tool(), "job");
    offerJobTool = () -> toolbox.load("job");
  }

  /** Starts hooks and MCP servers, outside the sandbox. They end with the agent. */
  public HostShell host() {
    return host;
  }

  public Sandbox sandbox() {
    return sandbox;
  }

  /** Starts lungo's own programs in the sandbox. */
  public HelperProcesses helpers() {
    return helpers;
  }

  /**
   * Plans a command for another tool, exactly as {@code run_command} would: with the same effect,
   * sandbox, exported variables, watches and cutting of output, and as a job if it outlasts its
   * timeout. Once it is allowed, {@code chooser} says what really runs.
   */
  public Action plan(
      String command, Path directory, @Nullable Integer seconds, Turn turn, StandIn.Chooser chooser)
      throws ToolException {
    return runCommand.planForTool(command, directory, seconds, turn, chooser);
  }

  /** Gives every later command these variables too, unless they hold a credential. */
  public void export(Map<String, String> variables) {
    secrets.learn(variables);
    environment.add(variables);
  }

  /** Tells the model when a job has ended. */
  public Supervisor jobNotices() {
    return jobs;
  }

  /** Shares the paths in the host's {@code /tmp} that the user names, in both directions. */
  public Supervisor namedTemporaryFiles() {
    return new Supervisor() {
      @Override
      public void beforeTurn(Message.User prompt, Turn turn) {
        // What is piped in, such as a log, is not the user's own words.
        int piped = prompt.text().indexOf("<stdin>");
        temporary.noteNamed(piped < 0 ? prompt.text() : prompt.text().substring(0, piped));
      }

      @Override
      public void afterTurn(Outcome outcome, Turn turn) {
        try {
          temporary.deliver();
        } catch (IOException failure) {
          notices.accept(ErrorMessages.describe(failure));
        }
      }
    };
  }

  /** The permission check is created after the shell tools, and so is given to them here. */
  public void follow(CommandPermissions permissions) {
    planner.follow(permissions);
  }

  /**
   * Runs a command of the user's own, such as {@code --verify} or {@code !ls}, in the workspace's
   * root with no permission check, and never as a job. It emits the events of a {@code run_command}
   * call, and its output is cut in the same way.
   */
  public ToolOutput run(String command, Effect.Reach reach, Duration timeout, Turn turn) {
    return run(command, reach, timeout, turn, CommandWatch.NONE);
  }

  /** The same, with something that watches the command. */
  public ToolOutput run(
      String command, Effect.Reach reach, Duration timeout, Turn turn, CommandWatch watch) {
    return runCommand.runForUser(command, reach, timeout, turn, watch);
  }

  /** Gives each of the model's commands a watch from {@code watches}. */
  public void watchCommands(Supplier<CommandWatch> watches) {
    runCommand.watchWith(watches);
  }

  /** Tells a listener the text of each command that ends, in the foreground or as a job. */
  public void afterCommands(Consumer<String> listener) {
    planner.afterCommands(listener);
  }

  /** A line for each job that still runs, such as "job 1 npm run dev". */
  public List<String> runningJobs() {
    return jobs.running();
  }

  /** Makes the running command a job. Returns false if none runs. */
  public boolean moveToBackground() {
    return runCommand.moveToBackground();
  }

  @Override
  public List<SlashCommand> commands() {
    return List.of(
        new SlashCommand(
            "jobs",
            "[N | stop N | open N]",
            "List background jobs; show, stop or open one for your browser",
            true,
            (arguments, turn) -> new SlashCommand.Text(jobs.command(arguments))),
        new SlashCommand(
            "bg",
            "",
            "Move the running command to the background",
            true,
            (arguments, turn) ->
                new SlashCommand.Text(
                    moveToBackground() ? "Moved to the background." : "No command is running.")));
  }

  /** Makes {@link #close} leave the jobs running, for a successor's {@link #continueFrom}. */
  public void spareJobs() {
    sparesJobs = true;
  }

  /** Takes over the jobs of the tools that these replace. */
  public void continueFrom(ShellTools earlier) {
    jobs.takeOver(earlier.jobs);
  }

  /** The sandbox lasts as long as any job that is spared. */
  @Override
  public void close() {
    if (sparesJobs) {
      var unused = jobs.ownHaveEnded().thenRun(this::closeSandbox);
    } else {
      jobs.close();
      closeSandbox();
    }
  }

  private void closeSandbox() {
    host.close();
    sandbox.close();
  }
}
