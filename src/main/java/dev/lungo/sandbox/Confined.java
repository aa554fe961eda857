package dev.lungo.sandbox;

import dev.lungo.workspace.Shell;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** A command that runs in the sandbox. */
final class Confined implements Shell.Running {
  private final Shell.Running running;
  private final String command;
  private final Guarded guarded;
  private final Jailer jailer;
  private final boolean network;
  private final List<Relay> relays = new CopyOnWriteArrayList<>();

  Confined(Shell.Running running, String command, Guarded guarded, Jailer jailer, boolean network) {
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
    relays.forEach(Relay::close);
    running.stop();
  }

  @Override
  public String review(String trouble) {
    String blame = Blame.of(trouble, network);
    CompletableFuture<Shell.Exit> exit = running.exit();
    if (blame.isEmpty()
        && exit.isDone()
        && !exit.isCompletedExceptionally()
        && exit.join().status() != 0) {
      blame = Blame.ofFailed(command);
    }
    return (guarded.setAside() + " " + blame).strip();
  }

  @Override
  public int share(int port) throws IOException {
    Relay relay = network ? null : jailer.relay(port);
    if (relay == null) {
      return port;
    }
    relays.add(relay);
    return relay.port();
  }
}
