package dev.lungo.safety.sandbox;

import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.process.ChildProcess;
import dev.lungo.platform.process.HostShell;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Carries connections from the host's loopback to a port on the sandbox's. A JVM cannot enter
 * another network namespace, so each connection goes through the pipes of a small shell that can.
 */
final class PortRelay {
  private static final int MAX_CONNECTIONS = 64;

  private final HostShell host;
  private final List<String> words = new ArrayList<>();
  private final ServerSocket server;
  private final Semaphore room = new Semaphore(MAX_CONNECTIONS);

  /** Listens on the same port if that is free. {@code enter} runs a program in the namespace. */
  PortRelay(HostShell host, List<String> enter, int port) throws IOException {
    this.host = host;
    String connect = "exec 3<>/dev/tcp/127.0.0.1/" + port + " || exec 3<>/dev/tcp/::1/" + port;
    words.addAll(enter);
    words.addAll(host.script(connect + " || exit; cat <&0 >&3 & exec cat <&3"));
    server = listen(port);
    BackgroundThreads.run("relay", this::accept);
  }

  int port() {
    return server.getLocalPort();
  }

  void close() {
    try {
      server.close();
    } catch (IOException closed) {
      // Nothing listens either way.
    }
  }

  private static ServerSocket listen(int port) throws IOException {
    try {
      return new ServerSocket(port, 0, InetAddress.getLoopbackAddress());
    } catch (IOException taken) {
      return new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    }
  }

  private void accept() {
    try {
      while (true) {
        room.acquireUninterruptibly();
        Socket client = server.accept();
        BackgroundThreads.run("relay", () -> serve(client));
      }
    } catch (IOException closed) {
      // The job has ended.
    }
  }

  private void serve(Socket client) {
    try (client;
        ChildProcess child =
            host.spawn(words, Path.of("/"), Map.of("PATH", SandboxLauncher.trustedPath(host)))) {
      client.setTcpNoDelay(true);
      BackgroundThreads.run("relay", () -> forwardRequests(client, child));
      child.process().getInputStream().transferTo(client.getOutputStream());
      client.shutdownOutput();
    } catch (IOException broken) {
      // The browser sees the connection end.
    } finally {
      room.release();
    }
  }

  /**
   * The shell cannot pass on that the client has finished, so the server gets a while to answer.
   */
  private static void forwardRequests(Socket client, ChildProcess child) {
    byte[] buffer = new byte[16_384];
    try (child;
        OutputStream to = child.process().getOutputStream()) {
      InputStream from = client.getInputStream();
      for (int count = from.read(buffer); count >= 0; count = from.read(buffer)) {
        to.write(buffer, 0, count);
        to.flush();
      }
      child.process().waitFor(5, TimeUnit.SECONDS);
    } catch (IOException | InterruptedException broken) {
      // Closing the child ends the other direction too.
    }
  }
}
