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
  private final SandboxBackend backend;
  private final boolean network;
  private final ReadOnlyPaths readOnly;
  private final List<PortRelay> relays = new CopyOnWriteArrayList<>();

  SandboxedCommand(
      Shell.Running running,
      String command,
      GuardedPaths guarded,
      SandboxBackend backend,
      boolean network,
      ReadOnlyPaths readOnly) {
    this.running = running;
    this.command = command;
    this.guarded = guarded;
    this.backend = backend;
    this.network = network;
    this.readOnly = readOnly;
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
  public String sandboxNote(String errorOutput) {
    String hint = DenialHints.of(errorOutput, network);
    CompletableFuture<Shell.Exit> exit = running.exit();
    boolean failed = exit.isDone() && !exit.isCompletedExceptionally() && exit.join().status() != 0;
    if (hint.isEmpty() && failed) {
      hint = DenialHints.ofFailed(command);
    }
    if (DenialHints.pointAt(readOnly.during(command), errorOutput, failed)) {
      String explanation = readOnly.explainFailure(command);
      hint = hint.contains(".git read-only") ? hint + " " + explanation : explanation;
    }
    return (guarded.setAside() + " " + hint).strip();
  }

  @Override
  public int forwardPort(int port) throws IOException {
    PortRelay relay = network ? null : backend.relay(port);
    if (relay == null) {
      return port;
    }
    relays.add(relay);
    return relay.port();
  }
}
