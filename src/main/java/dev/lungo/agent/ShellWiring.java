package dev.lungo.agent;

import dev.lungo.builtin.shell.BackgroundJobs;
import dev.lungo.builtin.shell.ChildEnvironment;
import dev.lungo.builtin.shell.RunCommandTool;
import dev.lungo.config.Directories;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.process.HostShell;
import dev.lungo.platform.process.Shell;
import dev.lungo.safety.sandbox.Sandbox;
import dev.lungo.safety.sandbox.SandboxConfig;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Commands, their sandbox and their jobs. */
public final class ShellWiring implements Supervisor {
  private final Parts parts;
  private final HostShell host;
  private final BackgroundJobs jobs;
  private final RunCommandTool commands;
  private final @Nullable Sandbox sandbox;
  private final boolean network;
  private final AtomicBoolean prepared = new AtomicBoolean();
  private final AtomicBoolean warned = new AtomicBoolean();

  ShellWiring(Parts parts, ProviderWiring provider) {
    this.parts = parts;
    Settings settings = parts.settings;
    List<String> passed = new ArrayList<>();
    for (SettingValue name : settings.items("sandbox.passEnv")) {
      passed.add(name.text());
    }
    ChildEnvironment environment =
        new ChildEnvironment(
            settings.environment(), provider.keyVariables(), provider.keys(), passed);
    host = new HostShell(environment.variables());
    network = settings.flag("network", false);
    sandbox = isWanted(settings) ? new Sandbox(host, bounds()) : null;
    jobs = new BackgroundJobs(parts::notice, () -> parts.toolbox.load("job"));
    commands = new RunCommandTool(parts.workspace, host, this::shell, jobs, environment);
    Effect.Reach usual = network ? Effect.Reach.NETWORK : Effect.Reach.SANDBOX;
    parts.toolbox.add(commands.tool(usual, sandbox != null && !HostShell.WINDOWS));
    parts.toolbox.shelve(jobs.tool(), "job");
    parts.supervise(Parts.Rank.BOOKKEEPING, this);
    parts.supervise(Parts.Rank.NEWS, jobs);
    parts.commands(this::slashCommands);
    parts.onClose(
        () -> {
          jobs.close();
          host.close();
        });
  }

  @Override
  public void whileWaiting(Turn turn) {
    Sandbox wanted = sandbox;
    if (wanted != null && !prepared.getAndSet(true)) {
      BackgroundThreads.run("sandbox", () -> wanted.prepare(network));
    }
  }

  /** Starts hooks and MCP servers. They get {@link #environment}, and end with the agent. */
  HostShell host() {
    return host;
  }

  /** Whether a command of {@code Reach.SANDBOX} is really confined. May block on first use. */
  boolean sandboxed() {
    if (sandbox == null) {
      return false;
    }
    Optional<String> problem = sandbox.prepare(network);
    if (problem.isPresent() && !warned.getAndSet(true)) {
      parts.notice(
          "No sandbox: "
              + problem.get()
              + " Until then, only commands known to be read-only run unasked.");
    }
    return problem.isEmpty();
  }

  /** A few words for the banner. Never blocks for long. */
  String describeSandbox() {
    if (sandbox == null || !sandbox.seemsToWork()) {
      return sandbox == null ? "off" : "unavailable";
    }
    int folders = parts.workspace.roots().size();
    return (folders == 1 ? "this folder" : folders + " folders")
        + (network ? " + network" : " + loopback");
  }

  /** The environment for any child, such as a hook or an MCP server: the user's, less the keys. */
  Map<String, String> environment() {
    return host.environment();
  }

  /**
   * Runs a command of the user's own, such as {@code --verify} or {@code !ls}, in the workspace's
   * root with no permission check, and never as a job. It emits the events of a {@code run_command}
   * call, and its output is cut in the same way.
   */
  ToolOutput run(String command, Effect.Reach reach, Duration timeout, Turn turn) {
    return commands.run(command, reach, timeout, turn, parts::mask);
  }

  void onCommandEnd(Consumer<Shell.Ran> listener) {
    commands.onEnd(listener);
  }

  /** A line for each job that still runs, such as "job 1 npm run dev". */
  List<String> runningJobs() {
    return jobs.running();
  }

  boolean moveToBackground() {
    return commands.moveToBackground();
  }

  private Shell shell(Effect.Reach reach) {
    return sandbox != null && reach != Effect.Reach.HOST && sandboxed()
        ? sandbox.shell(network || reach == Effect.Reach.NETWORK)
        : host;
  }

  private List<SlashCommand> slashCommands() {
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

  /** Both {@code "sandbox": false} and {@code "sandbox": {"enabled": false}} switch it off. */
  public static boolean isWanted(Settings settings) {
    for (SettingValue whole : settings.every("sandbox")) {
      if (!whole.json().isObject()) {
        return whole.isTrue();
      } else if (whole.json().has("enabled")) {
        return settings.flag("sandbox.enabled", true);
      }
    }
    return true;
  }

  private SandboxConfig bounds() {
    Directories own = parts.settings.directories();
    List<Path> hidden = paths("sandbox.hide");
    hidden.addAll(List.of(own.config(), own.data(), own.cache()));
    return new SandboxConfig(
        parts.workspace.roots(),
        own.home(),
        paths("sandbox.write"),
        paths("sandbox.read"),
        hidden,
        own.cache().resolve("sandbox"),
        parts.settings.flag("sandbox.caches", true));
  }

  private List<Path> paths(String key) {
    List<Path> paths = new ArrayList<>();
    for (SettingValue setting : parts.settings.items(key)) {
      paths.add(parts.settings.directories().resolve(parts.workspace.root(), setting.text()));
    }
    return paths;
  }
}
