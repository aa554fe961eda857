package dev.lungo.agent;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.process.ChildProcess;
import dev.lungo.platform.process.HostShell;
import dev.lungo.platform.process.Shell;
import dev.lungo.platform.text.Truncation;
import java.io.IOException;
import java.util.Map;
import java.util.function.Supplier;

/**
 * A command that the user typed, to be run on a terminal, outside the sandbox and with no approval.
 *
 * @param device the file of a pseudo-terminal
 * @param printed takes the terminal back, and gives what the command printed on it
 */
public record TerminalCommand(String command, String device, Supplier<String> printed) {
  /** How much the model gets of each end of a long output. */
  private static final int KEPT_CHARACTERS = 8000;

  /** The output goes to the scrollback, and a pager would keep it from the model. */
  private static final Map<String, String> NO_PAGER = Map.of("PAGER", "cat", "GIT_PAGER", "cat");

  /**
   * The first terminal that a new session opens becomes its own, which makes Ctrl-C work. What is
   * left in the background survives that session's end. A name that is not a program may be an
   * alias or a function, which only the user's interactive shell knows.
   */
  private static final String SCRIPT =
      """
      exec <>%s >&0 2>&0; trap '' HUP
      command_not_found_handle() { "${SHELL:-bash}" -ic "$(printf '%%q ' "$@")"; }
      eval %s""";

  /** Runs the command, tells the model what it printed, and returns its exit status. */
  int run(Assembly assembly, Turn turn) throws IOException, InterruptedException {
    HostShell host = assembly.shell.host();
    String script = SCRIPT.formatted(Shell.quote(device), Shell.quote(command));
    Runnable afterwards = assembly.workspace.temporary().lendTo(command);
    int status;
    try {
      status = await(host.spawn(host.script(script), assembly.workspace.root(), NO_PAGER), turn);
    } finally {
      afterwards.run();
    }
    String output = printed.get();
    assembly.secrets.refresh(); // The command may have written a secret file.
    String kept =
        Truncation.withoutMiddle(assembly.secrets.mask(output).strip(), KEPT_CHARACTERS, "\n[…]\n");
    turn.add(
        Message.User.note("The user ran `" + command + "`:\n" + kept + "\n[exit " + status + "]"));
    return status;
  }

  private static int await(ChildProcess shell, Turn turn) throws InterruptedException {
    try {
      return turn.cancellation().interruptibly(shell.process()::waitFor);
    } catch (InterruptedException stopped) {
      shell.close();
      return shell.process().waitFor();
    }
  }
}
