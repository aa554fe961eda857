package dev.lungo.safety.sandbox;

import dev.lungo.platform.process.Shell;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** A command that runs in the sandbox. */
final class SandboxedCommand implements Shell.Running {
  private final Shell.Running running;
  private final String command;
  private final GuardedPaths guarded;
  private final SandboxBackend jailer;
  private final boolean network;
  private final List<PortRelay> relays = new CopyOnWriteArrayList<>();

  SandboxedCommand(
      Shell.Running running,
      String command,
      GuardedPaths guarded,
      SandboxBackend jailer,
      boolean network) {
    this.running = running;
    this.command = command;
    this.guarded = guarded;
    this.jailer = jailer;
    this.network = network;
  }

  @Override
  public CompletableFuture<Shell.Exit> exit() {
    return running.exit();
  }

  @Override
  public List<ProcessHandle> processes() {
    return running.processes();
  }

  @Override
  public void stop() {
    relays.forEach(PortRelay::close);
    running.stop();
  }

  @Override
  public String review(String trouble) {
    String blame = DenialHints.of(trouble, network);
    CompletableFuture<Shell.Exit> exit = running.exit();
    if (blame.isEmpty()
        && exit.isDone()
        && !exit.isCompletedExceptionally()
        && exit.join().status() != 0) {
      blame = DenialHints.ofFailed(command);
    }
    return (guarded.setAside() + " " + blame).strip();
  }

  @Override
  public int share(int port) throws IOException {
    PortRelay relay = network ? null : jailer.relay(port);
    if (relay == null) {
      return port;
    }
    relays.add(relay);
    return relay.port();
  }
}
