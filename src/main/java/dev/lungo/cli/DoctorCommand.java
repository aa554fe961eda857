package dev.lungo.cli;

import dev.lungo.conversation.UsageException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "doctor", description = "Check the settings, the endpoint and the sandbox.")
final class DoctorCommand implements Callable<Integer> {
  DoctorCommand(Launch launch) {}

  @Override
  public Integer call() {
    throw new UsageException("Not available.");
  }
}
