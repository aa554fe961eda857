package dev.lungo.agent;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.workspace.HostShell;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Commands, their sandbox and their jobs. */
final class ShellWiring {

  private final HostShell host;

  ShellWiring(Parts parts, ProviderWiring provider) {
    Map<String, String> variables = new HashMap<>(parts.settings.environment());
    variables.keySet().removeAll(provider.keyVariables());
    host = new HostShell(variables);
    parts.onClose(host::close);
  }

  /** Starts hooks and MCP servers. They get {@link #environment}, and end with the agent. */
  HostShell host() {
    return host;
  }

  /** Whether a command of {@code Reach.SANDBOX} is really confined. May block on first use. */
  boolean sandboxed() {
    return false;
  }

  /** A few words for the banner. Never blocks for long. */
  String describeSandbox() {
    return "off";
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
    return ToolOutput.notRun("No shell.");
  }

  /** A line for each job that still runs, such as "job 1 npm run dev". */
  List<String> runningJobs() {
    return List.of();
  }

  boolean moveToBackground() {
    return false;
  }
}
