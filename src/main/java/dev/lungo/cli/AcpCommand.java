package dev.lungo.cli;

import dev.lungo.conversation.UsageException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "acp", description = "Serve an editor over the Agent Client Protocol.")
final class AcpCommand implements Callable<Integer> {
  AcpCommand(Launch launch) {}

  @Override
  public Integer call() {
    throw new UsageException("Not available.");
  }
}
