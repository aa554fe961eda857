package dev.lungo.cli;

import dev.lungo.conversation.UsageException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "redo", description = "Put back what the last undo took away.")
final class RedoCommand implements Callable<Integer> {
  RedoCommand(Launch launch) {}

  @Override
  public Integer call() {
    throw new UsageException("Not available.");
  }
}
