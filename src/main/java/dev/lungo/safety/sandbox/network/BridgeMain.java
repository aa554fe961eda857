package dev.lungo.safety.sandbox.network;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;

/**
 * The program that listens on the sandbox's loopback, and passes each connection to lungo through a
 * Unix socket. It decides nothing. {@link NetworkBridge} copies this one class file and runs it, so
 * it can use only the JDK, and can have no nested class.
 *
 * <p>Its first connection to lungo is for control: lungo sends a port to listen on, or its negative
 * to stop, and gets one byte that says whether that worked. Every other connection begins with the
 * port that the client connected to and the client's own port.
 */
final class BridgeMain {
  static final String SOCKET = "socket";

  /** Above the ports that the kernel assigns, and unlikely to be wanted by a project's server. */
  static final int PROXY_PORT = 61_080;

  private static final int MAX_CONNECTIONS = 512;

  private final Semaphore room = new Semaphore(MAX_CONNECTIONS);
  private final List<ServerSocketChannel> listeners = new ArrayList<>();

  private BridgeMain() {}

  public static void main(String[] unused) throws IOException {
    BridgeMain bridge = new BridgeMain();
    try (SocketChannel control = SocketChannel.open(UnixDomainSocketAddress.of(SOCKET))) {
      if (System.inheritedChannel() instanceof ServerSocketChannel waiting) {
        inBackground(() -> bridge.accept(waiting));
      } else if (!bridge.listen("127.0.0.1", PROXY_PORT)) {
        return;
      }
      control.write(ByteBuffer.allocate(1));
      for (ByteBuffer port = ByteBuffer.allocate(4); fill(control, port.clear()); ) {
        control.write(ByteBuffer.wrap(new byte[] {(byte) (bridge.obey(port.getInt(0)) ? 1 : 0)}));
      }
    }
  }

  /** Reads until the buffer is full. Returns false if the connection ends first. */
  static boolean fill(SocketChannel from, ByteBuffer buffer) throws IOException {
    while (buffer.hasRemaining()) {
      if (from.read(buffer) < 0) {
        return false;
      }
    }
    return true;
  }

  private boolean obey(int port) throws IOException {
    if (port < 0) {
      for (ServerSocketChannel server : listeners) {
        if (server.socket().getLocalPort() == -port) {
          server.close();
        }
      }
      return listeners.removeIf(server -> !server.isOpen());
    } else if (!listen("127.0.0.1", port)) {
      return false;
    }
    listen("::1", port);
    return true;
  }

  private boolean listen(String address, int port) throws IOException {
    ServerSocketChannel server = ServerSocketChannel.open();
    try {
      server.bind(new InetSocketAddress(address, port), MAX_CONNECTIONS);
    } catch (IOException | IllegalArgumentException takenOrNoIpv6) {
      server.close();
      return false;
    }
    listeners.add(server);
    inBackground(() -> accept(server));
    return true;
  }

  private void accept(ServerSocketChannel server) {
    try {
      while (true) {
        SocketChannel client = server.accept();
        room.acquireUninterruptibly();
        inBackground(() -> carry(client));
      }
    } catch (IOException broken) {
      if (server.isOpen()) {
        Runtime.getRuntime().halt(1); // lungo starts a new bridge for the next command.
      }
    }
  }

  private void carry(SocketChannel client) {
    try (client;
        SocketChannel lungo = SocketChannel.open(UnixDomainSocketAddress.of(SOCKET))) {
      client.setOption(StandardSocketOptions.TCP_NODELAY, true);
      ByteBuffer ports = ByteBuffer.allocate(8);
      ports.putInt(client.socket().getLocalPort()).putInt(client.socket().getPort());
      lungo.write(ports.flip());
      Thread sender = inBackground(() -> copy(client, lungo));
      copy(lungo, client);
      sender.join();
    } catch (IOException | InterruptedException broken) {
      // The client sees the connection end.
    } finally {
      room.release();
    }
  }

  /** Copies one direction, and then passes its end on, whether that was orderly or not. */
  private static void copy(SocketChannel from, SocketChannel to) {
    ByteBuffer buffer = ByteBuffer.allocate(16_384);
    try {
      try {
        while (from.read(buffer.clear()) >= 0) {
          to.write(buffer.flip());
        }
      } finally {
        to.shutdownOutput();
      }
    } catch (IOException broken) {
      // The other direction ends when its reader sees the same.
    }
  }

  private static Thread inBackground(Runnable work) {
    Thread thread = new Thread(work);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
