package dev.lungo.safety.sandbox.network;

import dev.lungo.platform.net.HostPort;
import dev.lungo.platform.net.PrivateAddresses;
import dev.lungo.platform.text.PlainText;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Optional;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;

/**
 * A connection from lungo to a server, or to the user's own proxy.
 *
 * @param toHttpProxy whether requests on it must name the whole URL
 * @param login the {@code Proxy-Authorization} for that proxy, or an empty string
 */
record UpstreamConnection(Socket socket, InputStream in, boolean toHttpProxy, String login)
    implements AutoCloseable {
  private static final int CONNECT_MILLIS = 15_000;

  /**
   * Connects as {@code web_fetch} would.
   *
   * @param client supplies the user's proxy and its login
   * @param toolProxy used for a public host if the client has no proxy; skipped if it is not there
   * @param checked the addresses that were allowed; empty if the name does not resolve here
   * @param tunnel whether the connection will carry anything other than one plain HTTP request
   */
  static UpstreamConnection open(
      OkHttpClient client,
      Optional<ToolProxy> toolProxy,
      HostPort target,
      List<InetAddress> checked,
      boolean tunnel)
      throws IOException {
    HttpUrl url = HttpUrl.parse((tunnel ? "https://" : "http://") + target);
    if (url == null) {
      throw new UnknownHostException();
    }
    Proxy proxy = client.proxySelector().select(url.uri()).get(0);
    if (proxy.type() == Proxy.Type.DIRECT
        && toolProxy.isPresent()
        && (checked.isEmpty() || PrivateAddresses.isPublic(checked.get(0)))) {
      try {
        return through(toolProxy.get().address(), toolProxy.get().login(), client, target, tunnel);
      } catch (ConnectException unreachable) {
        // It may be the office's, and this machine elsewhere. Other tools never needed it.
      }
    }
    if (proxy.type() != Proxy.Type.HTTP) {
      return connect(proxy, target, checked, false, "");
    }
    InetSocketAddress address = (InetSocketAddress) proxy.address();
    HostPort own = new HostPort(address.getHostString(), address.getPort());
    return through(own, login(client, url), client, target, tunnel);
  }

  /**
   * Connects by way of the user's HTTP proxy.
   *
   * @throws ConnectException if the proxy itself cannot be reached
   */
  private static UpstreamConnection through(
      HostPort own, String login, OkHttpClient client, HostPort target, boolean tunnel)
      throws IOException {
    UpstreamConnection connection;
    try {
      List<InetAddress> addresses = client.dns().lookup(own.host());
      connection = connect(Proxy.NO_PROXY, own, addresses, true, login);
    } catch (IOException unreachable) {
      var failure = new ConnectException("the user's proxy " + own + " cannot be reached");
      failure.addSuppressed(unreachable);
      throw failure;
    }
    if (tunnel) {
      connection.openTunnel(target);
    }
    return connection;
  }

  /** Tries each checked address in turn. Only a SOCKS proxy can be given a name to resolve. */
  private static UpstreamConnection connect(
      Proxy proxy, HostPort target, List<InetAddress> checked, boolean toHttpProxy, String login)
      throws IOException {
    List<InetSocketAddress> addresses =
        checked.isEmpty()
            ? List.of(InetSocketAddress.createUnresolved(target.host(), target.port()))
            : checked.stream().map(one -> new InetSocketAddress(one, target.port())).toList();
    IOException failure = null;
    for (InetSocketAddress address : addresses) {
      Socket socket = new Socket(proxy);
      try {
        socket.connect(address, CONNECT_MILLIS);
        socket.setTcpNoDelay(true);
        socket.setKeepAlive(true);
        InputStream in = new BufferedInputStream(socket.getInputStream());
        return new UpstreamConnection(socket, in, toHttpProxy, login);
      } catch (IOException unreachable) {
        socket.close();
        failure = failure == null ? unreachable : failure;
      }
    }
    throw failure == null ? new UnknownHostException() : failure;
  }

  /** Gets the login before the proxy asks for it, with a made-up challenge, as OkHttp does. */
  private static String login(OkHttpClient client, HttpUrl url) throws IOException {
    Response challenge =
        new Response.Builder()
            .request(new Request.Builder().url(url).build())
            .protocol(Protocol.HTTP_1_1)
            .code(407)
            .message("")
            .build();
    Request answer = client.proxyAuthenticator().authenticate(null, challenge);
    String login = answer == null ? null : answer.header("Proxy-Authorization");
    return login == null ? "" : login;
  }

  private void openTunnel(HostPort target) throws IOException {
    try {
      socket.setSoTimeout(4 * CONNECT_MILLIS);
      new HttpHead("CONNECT " + target + " HTTP/1.1", List.of("Host: " + target))
          .with("Proxy-Authorization", login)
          .write(socket.getOutputStream());
      HttpHead answer = HttpHead.read(in);
      if (!answer.word(1).startsWith("2")) {
        throw new IOException("the user's proxy said " + PlainText.line(answer.firstLine(), 80));
      }
      socket.setSoTimeout(0);
    } catch (IOException failure) {
      close();
      throw failure;
    }
  }

  @Override
  public void close() {
    ProxyServer.closeQuietly(socket);
  }
}
