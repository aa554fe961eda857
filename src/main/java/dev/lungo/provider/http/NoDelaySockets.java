package dev.lungo.provider.http;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.Socket;
import javax.net.SocketFactory;

/**
 * Creates sockets with {@code TCP_NODELAY}. With Nagle's algorithm, each request would wait about
 * 25 ms for an ACK.
 */
class NoDelaySockets extends SocketFactory {

  @Override
  public Socket createSocket() throws IOException {
    Socket socket =
        new Socket(Proxy.NO_PROXY) {
          /**
           * OkHttp writes 8 KB at a time and flushes at the end, so a larger buffer saves system
           * calls.
           */
          @Override
          public OutputStream getOutputStream() throws IOException {
            return new BufferedOutputStream(super.getOutputStream(), 128 << 10);
          }
        };
    socket.setTcpNoDelay(true);
    return socket;
  }

  @Override
  public Socket createSocket(String host, int port) {
    throw unused();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort) {
    throw unused();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) {
    throw unused();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
    throw unused();
  }

  private static UnsupportedOperationException unused() {
    return new UnsupportedOperationException("OkHttp connects its sockets itself.");
  }
}
