package dev.lungo.safety.sandbox.network;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.process.HostShell;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import dev.lungo.safety.sandbox.network.NetworkPolicy.Destination;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/**
 * The way out of the sandbox, host by host. {@link ProxyVariables} send a command's programs to a
 * port on its own loopback, and on Linux {@link NetworkBridge} brings each connection out of the
 * namespace. {@link ProxyServer} reads which host it wants, and the {@link NetworkPolicy} decides
 * by the rules for the command that made it. If the user must be asked, the connection waits in
 * that command's {@link CommandNetwork}. An allowed port of the host's loopback takes the same
 * path, but the bridge listens on that very port, so the client needs no proxy. It also listens on
 * a command's {@link NamedPorts} while that runs, so that the user can be asked about them.
 */
public final class SandboxNetwork {
  private final HostShell host;
  private final ToolSettings settings;
  private final JdkProxyFiles jdks;
  private final NamedPorts namedPorts;
  private final Supplier<NetworkPolicy> policy;
  private final Supplier<OkHttpClient> http;
  private final Notices notices;
  private final List<CommandNetwork> running = new CopyOnWriteArrayList<>();
  private volatile @Nullable UsersSettings users;
  private @Nullable NetworkBridge bridge;
  private List<String> bridgedNamespace = List.of();
  private @Nullable ServerSocketChannel sharedListener;

  /**
   * Starts nothing yet.
   *
   * @param writable the folders that the model can write, whose settings name no mirror
   * @param http supplies the resolver and the user's own proxy
   */
  public SandboxNetwork(
      HostShell host,
      Path home,
      List<Path> writable,
      Supplier<NetworkPolicy> policy,
      Supplier<OkHttpClient> http,
      Notices notices) {
    this.host = host;
    settings = new ToolSettings(host.environment(), home, writable);
    jdks = new JdkProxyFiles(host.environment(), home);
    namedPorts = new NamedPorts(host.environment());
    this.policy = policy;
    this.http = http;
    this.notices = notices;
  }

  public NetworkPolicy policy() {
    return policy.get();
  }

  public CommandNetwork command(Effect.Run run, Turn turn) {
    NetworkPolicy.Permit permit = policy().permit(run, turn);
    return new CommandNetwork(running, permit, command -> openPorts(command, run, permit));
  }

  /** The variables for a command that has its own network namespace. */
  public Map<String, String> bridgedVariables() {
    return users().bridgedVariables();
  }

  /**
   * The files to mount over others for such a command, each by the file that it replaces.
   *
   * @param folder a private folder in which to keep them
   */
  public Map<Path, Path> bridgedFiles(Path folder) throws IOException {
    return jdks.in(folder);
  }

  /**
   * Makes the proxy reachable in a network namespace. If that fails the user is told, and commands
   * run without it.
   *
   * @param enter the start of a command line that runs a program in the namespace
   * @param spareFolder a private folder, for use if {@code /tmp} cannot be written
   */
  public synchronized void bridgeTo(List<String> enter, Path spareFolder) {
    try {
      if (bridge == null || !bridge.works() || !enter.equals(bridgedNamespace)) {
        if (bridge != null) {
          bridge.close();
        }
        bridge = new NetworkBridge(host, enter, spareFolder, this::serveBridged);
        bridgedNamespace = enter;
      }
    } catch (IOException failure) {
      report(failure);
    }
  }

  /** Opens the proxy for commands that share the host's loopback, and returns their variables. */
  public synchronized Map<String, String> listenOnHost() throws IOException {
    if (sharedListener == null) {
      sharedListener = ServerSocketChannel.open().bind(new InetSocketAddress("127.0.0.1", 0), 512);
      ProxyServer.acceptAll(sharedListener, client -> server(client, List.copyOf(running)).proxy());
    }
    return ProxyVariables.of(settings, sharedListener.socket().getLocalPort());
  }

  /** The bridge ends with the {@link HostShell}. */
  public synchronized void close() {
    if (sharedListener != null) {
      ProxyServer.closeQuietly(sharedListener);
    }
  }

  /** Gives the bridge the host's ports that the running commands need, and frees all others. */
  private synchronized void openPorts(
      CommandNetwork command, Effect.Run run, NetworkPolicy.Permit permit) {
    if (bridge == null || !bridge.works()) {
      return;
    }
    Set<Integer> allowed = users().registries().hostPorts();
    allowed.addAll(policy().hostPorts());
    if (permit.canAsk()) {
      Set<Integer> named =
          namedPorts.of(run, () -> running.stream().anyMatch(CommandNetwork::mayBeStartingServer));
      named.removeAll(allowed);
      command.namedPorts = bridge.servedOnlyByHost(named);
    }
    Set<Integer> wanted = new HashSet<>(allowed);
    running.forEach(other -> wanted.addAll(other.namedPorts));
    try {
      allowed.removeAll(bridge.forwardOnly(wanted));
    } catch (IOException failure) {
      report(failure);
      return;
    }
    for (int port : allowed) {
      notices.once(
          "Commands cannot reach this machine's port "
              + port
              + ": a server in the sandbox has that port, or it is below 1024.");
    }
  }

  private void report(IOException failure) {
    String cause = PlainText.line(ErrorMessages.describe(failure), 200);
    host.whileOpen(
        () ->
            notices.once(
                "The sandbox's proxy cannot start (" + cause + "). --network does without it."));
  }

  private void serveBridged(SocketChannel client, int port, int clientPort) throws IOException {
    List<CommandNetwork> commands = List.copyOf(running);
    if (commands.size() > 1) {
      commands =
          commands.stream()
              .filter(command -> command.made(clientPort, port))
              .findFirst()
              .map(List::of)
              .orElse(commands);
    }
    if (port == BridgeMain.PROXY_PORT) {
      server(client, commands).proxy();
    } else {
      server(client, commands).forward(port);
    }
  }

  private ProxyServer server(SocketChannel client, List<CommandNetwork> commands) {
    return new ProxyServer(
        http, users().registries(), users().proxy(), new PossibleOwners(commands), client);
  }

  private UsersSettings users() {
    UsersSettings known = users;
    if (known == null) {
      known =
          new UsersSettings(
              new Registries(settings),
              ToolProxy.find(settings),
              ProxyVariables.of(settings, BridgeMain.PROXY_PORT));
      users = known;
    }
    return known;
  }

  /** What follows from the user's settings for their tools, which are read once. */
  private record UsersSettings(
      Registries registries, Optional<ToolProxy> proxy, Map<String, String> bridgedVariables) {}

  /** The commands that may have made a connection. If there are several, each must be allowed. */
  private record PossibleOwners(List<CommandNetwork> commands) implements ProxyServer.Client {
    @Override
    public Optional<String> refusal(Destination destination) {
      try {
        for (CommandNetwork command : commands) {
          Optional<String> refusal = command.refusal(destination);
          if (refusal.isPresent()) {
            return refusal;
          }
        }
      } catch (InterruptedException interrupted) {
        return Optional.of("The turn was interrupted.");
      }
      return commands.isEmpty() ? Optional.of("No command is running.") : Optional.empty();
    }

    @Override
    public void note(String text) {
      commands.forEach(command -> command.note(text));
    }
  }
}
