package dev.lungo.safety.sandbox.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.process.ChildProcess;
import dev.lungo.platform.process.HostShell;
import dev.lungo.platform.process.SocketTable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Brings connections out of the sandbox's network namespace on Linux. A JVM cannot enter another
 * namespace, so a second one, {@link BridgeMain}, is started inside it.
 *
 * <p>Most sessions never connect anywhere, and should not pay for that JVM. So a few lines of Perl
 * hold the proxy's port until the first client arrives, and then become the JVM, as inetd would.
 * Where there is no Perl, the JVM starts at once.
 */
final class NetworkBridge {
  private static final String PERL = "/usr/bin/perl";

  /**
   * Prints a line when it listens, and another when a client or lungo wants the JVM. Then it reads
   * the JVM's folder, and runs it with the listening socket as stdin.
   */
  private static final String WAIT_FOR_CLIENT =
      """
      $| = 1;
      socket(S, 2, 1, 0) && setsockopt(S, 1, 2, 1) or die $!; # TCP, with SO_REUSEADDR
      bind(S, pack("S n C4 x8", 2, shift, 127, 0, 0, 1)) && listen(S, 512) or die $!;
      print "\\n";
      vec($inputs, $_, 1) = 1 for 0, fileno S;
      select($inputs, undef, undef, undef);
      print "\\n";
      chomp($folder = <STDIN>) && chdir($folder) && open(STDIN, "<&S") && exec @ARGV;
      """;

  private static final String START_AT_ONCE = "echo; echo; read -r f && cd \"$f\" && exec \"$@\"";

  private static final String JVM_OPTIONS =
      "-Xrs -Xmx48m -Xms2m -Xss256k -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -cp .";

  /** Receives a connection to {@code port} in the sandbox, on a thread of its own. */
  interface Receiver {
    void serve(SocketChannel client, int port, int clientPort) throws IOException;
  }

  private final HostShell host;
  private final Path spareFolder;
  private final Receiver receiver;
  private final ChildProcess child;
  private final Set<Integer> forwarded = new HashSet<>();
  private @Nullable SocketChannel control;
  private @Nullable Path socket;

  /**
   * Returns once the proxy's port accepts connections.
   *
   * @param enter the start of a command line that runs a program in the namespace
   * @param spareFolder a private folder, for use if {@code /tmp} cannot be written
   */
  NetworkBridge(HostShell host, List<String> enter, Path spareFolder, Receiver receiver)
      throws IOException {
    this(host, enter, spareFolder, receiver, new File(PERL).canExecute());
  }

  NetworkBridge(
      HostShell host, List<String> enter, Path spareFolder, Receiver receiver, boolean hasPerl)
      throws IOException {
    this.host = host;
    this.spareFolder = spareFolder;
    this.receiver = receiver;
    List<String> words = new ArrayList<>(enter);
    words.addAll(List.of("/usr/bin/env", "-i")); // The user's options for Perl and Java stay out.
    words.addAll(
        hasPerl
            ? List.of(PERL, "-e", WAIT_FOR_CLIENT, Integer.toString(BridgeMain.PROXY_PORT))
            : List.of("/bin/sh", "-c", START_AT_ONCE, "sh"));
    words.addAll(
        List.of("/usr/bin/env", "LC_ALL=C.UTF-8", System.getProperty("java.home") + "/bin/java"));
    words.addAll(List.of(JVM_OPTIONS.split(" ")));
    words.add(BridgeMain.class.getName());
    child = host.spawn(words, Path.of("/"), Map.of());
    child.setIdle(true);
    if (child.process().getInputStream().read() < 0) {
      throw failure();
    } else if (hasPerl) {
      BackgroundThreads.run("network", this::awaitClient);
    } else {
      control();
    }
  }

  /** False if the bridge has died, or something has cleaned out the temporary folder. */
  synchronized boolean works() {
    return child.process().isAlive() && (socket == null || socket.toFile().exists());
  }

  /** Those of the ports on which a server of the host listens, and none in the sandbox. */
  synchronized Set<Integer> servedOnlyByHost(Set<Integer> ports) {
    Set<Integer> found = new HashSet<>(ports);
    // Binding takes microseconds, where reading the host's table of sockets takes milliseconds.
    found.removeIf(port -> isFree("127.0.0.1", port) && (isFree("::1", port) || !isFree("::1", 0)));
    if (!forwarded.containsAll(found)) {
      Set<Integer> taken = SocketTable.listeningPorts(child.process().toHandle());
      found.removeIf(port -> taken.contains(port) && !forwarded.contains(port));
    }
    return found;
  }

  /** Listens on these ports in the sandbox and no others. Returns those on which it can. */
  synchronized Set<Integer> forwardOnly(Set<Integer> ports) throws IOException {
    for (int port : Set.copyOf(forwarded)) {
      if (!ports.contains(port) && request(-port)) {
        forwarded.remove(port);
      }
    }
    for (int port : ports) {
      if (!forwarded.contains(port) && request(port)) {
        forwarded.add(port);
      }
    }
    return Set.copyOf(forwarded);
  }

  void close() {
    child.close();
  }

  private static boolean isFree(String address, int port) {
    try (SocketChannel probe = SocketChannel.open()) {
      probe.setOption(StandardSocketOptions.SO_REUSEADDR, true);
      probe.bind(new InetSocketAddress(address, port));
      return true;
    } catch (IOException | IllegalArgumentException takenOrInvalid) {
      return false;
    }
  }

  private boolean request(int port) throws IOException {
    control().write(ByteBuffer.allocate(4).putInt(0, port));
    ByteBuffer done = ByteBuffer.allocate(1);
    return BridgeMain.fill(control(), done) && done.get(0) == 1;
  }

  private void awaitClient() {
    try {
      if (child.process().getInputStream().read() >= 0) {
        control();
      }
    } catch (IOException broken) {
      close(); // The client sees the connection end, and the next command gets a new bridge.
    }
  }

  /** The control connection. The first call starts the JVM. */
  private synchronized SocketChannel control() throws IOException {
    if (control == null) {
      Path folder = folderWithProgram();
      socket = folder.resolve(BridgeMain.SOCKET);
      ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
      child.process().onExit().thenRun(() -> ProxyServer.closeQuietly(server));
      server.bind(UnixDomainSocketAddress.of(socket), 512);
      child.setIdle(false);
      try {
        child.process().getOutputStream().write((folder + "\n").getBytes(UTF_8));
        child.process().getOutputStream().flush();
        SocketChannel first = server.accept();
        child.process().onExit().thenRun(() -> ProxyServer.closeQuietly(first));
        BridgeMain.fill(first, ByteBuffer.allocate(1));
        control = first;
      } catch (IOException died) {
        throw failure();
      }
      ProxyServer.acceptAll(server, this::receive);
    }
    return control;
  }

  private void receive(SocketChannel client) throws IOException {
    ByteBuffer ports = ByteBuffer.allocate(8);
    if (BridgeMain.fill(client, ports)) {
      receiver.serve(client, ports.getInt(0), ports.getInt(4));
    }
  }

  /** Prefers {@code /tmp}, because the path of a socket must be short. */
  private Path folderWithProgram() throws IOException {
    Path shared = Path.of("/tmp");
    Path folder = host.temporaryFolder(Files.isWritable(shared) ? shared : spareFolder);
    String name = BridgeMain.class.getName().replace('.', '/') + ".class";
    Files.createDirectories(folder.resolve(name).getParent());
    try (InputStream code = BridgeMain.class.getResourceAsStream("/" + name)) {
      Files.copy(Objects.requireNonNull(code), folder.resolve(name));
    }
    return folder;
  }

  private IOException failure() throws IOException {
    InputStream stderr = child.process().getErrorStream();
    String printed = new String(stderr.readNBytes(stderr.available()), UTF_8).strip();
    close();
    return new IOException(printed.isEmpty() ? "its bridge ended" : printed);
  }
}
