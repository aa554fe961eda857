package dev.lungo.cli;

import dev.lungo.conversation.UsageException;
import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Runs {@code lungo completion}, which prints a script for shell completion. */
@Command(
    name = "completion",
    description = "Print a completion script, as in: source <(lungo completion)")
final class CompletionCommand implements Callable<Integer> {
  private final LaunchContext launch;

  @Parameters(paramLabel = "SHELL", arity = "0..1", description = "bash (default) or zsh.")
  String shell = "bash";

  CompletionCommand(LaunchContext launch) {
    this.launch = launch;
  }

  @Override
  public Integer call() {
    if (!shell.equals("bash") && !shell.equals("zsh")) {
      throw new UsageException("There is completion for bash and zsh, not for " + shell + ".");
    }
    launch.out.print(
        AutoComplete.bash("lungo", CommandTree.whole(launch))); // It serves both shells.
    return ExitStatus.DONE;
  }
}
