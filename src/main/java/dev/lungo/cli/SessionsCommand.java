package dev.lungo.cli;

import dev.lungo.conversation.UsageException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "sessions", description = "List, show, export, count and delete sessions.")
final class SessionsCommand implements Callable<Integer> {
  SessionsCommand(Launch launch) {}

  @Override
  public Integer call() {
    throw new UsageException("Not available.");
  }
}
