package dev.lungo.frontend.repl;

import dev.lungo.agent.Controls;
import dev.lungo.agent.TerminalCommand;
import dev.lungo.frontend.repl.terminal.PseudoTerminal;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Runs a {@code !command}. It has the terminal until it ends, as it would in the shell. */
final class UserShellCommand {
  private UserShellCommand() {}

  /** Not for the console's thread. Where no terminal can be given, the command has no input. */
  static void run(String command, Controls controls, ReplScreen ui) throws InterruptedException {
    CompletableFuture<Optional<PseudoTerminal>> lent = new CompletableFuture<>();
    ui.console.post(() -> lent.complete(ui.console.lend()));
    PseudoTerminal terminal = lent.join().orElse(null);
    if (terminal == null) {
      controls.runShell(command);
      return;
    }
    try {
      int status =
          controls.runShell(
              new TerminalCommand(command, terminal.device(), () -> end(terminal, ui)));
      if (status != 0) {
        ui.tell("exit " + status, TextStyle.BAD);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    } finally {
      ui.console.post(ui.console::takeBack); // In case the command did not start.
    }
  }

  private static String end(PseudoTerminal terminal, ReplScreen ui) {
    CompletableFuture<Boolean> back = new CompletableFuture<>();
    ui.console.post(
        () -> {
          ui.console.takeBack();
          if (!terminal.printed().isBlank()) {
            ui.out.print(StyledLine.EMPTY);
          }
          ui.composer.append(terminal.unread().stripTrailing());
          back.complete(true);
        });
    back.join();
    return terminal.printed();
  }
}
