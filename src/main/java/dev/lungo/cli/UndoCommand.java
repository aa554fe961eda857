package dev.lungo.cli;

import dev.lungo.conversation.UsageException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "undo", description = "Take back what the last turn here did to files.")
final class UndoCommand implements Callable<Integer> {
  UndoCommand(Launch launch) {}

  @Override
  public Integer call() {
    throw new UsageException("Not available.");
  }
}
