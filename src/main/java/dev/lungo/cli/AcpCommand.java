package dev.lungo.cli;

import dev.lungo.frontend.acp.AcpServer;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** Runs {@code lungo acp}, which serves an editor on stdin and stdout. */
@Command(name = "acp", description = "Serve an editor over the Agent Client Protocol.")
final class AcpCommand implements Callable<Integer> {
  private final LaunchContext launch;

  AcpCommand(LaunchContext launch) {
    this.launch = launch;
  }

  @Override
  public Integer call() throws IOException {
    if (launch.stdin == PipedInput.Kind.TERMINAL) {
      launch.err.println("lungo: This command is for an editor to start. Press Ctrl-D to leave.");
    }
    try (AcpServer server = new AcpServer(launch.out, launch::settings)) {
      launch.atExit(server::close);
      server.serve(launch.in);
    }
    return ExitStatus.DONE;
  }
}
