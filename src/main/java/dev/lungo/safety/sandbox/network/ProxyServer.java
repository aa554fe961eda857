package dev.lungo.safety.sandbox.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.conversation.UsageException;
import dev.lungo.platform.net.HostPort;
import dev.lungo.platform.net.PrivateAddresses;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.safety.sandbox.network.NetworkPolicy.Destination;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.OkHttpClient;

/**
 * Serves one connection of a sandboxed command: as an HTTP proxy, or as a plain forward to a port
 * of the host. Nothing is sent, not even a name look-up, before the host is allowed. A name is
 * resolved once, and the connection goes to the address that was checked. TLS is not opened.
 */
final class ProxyServer {
  /**
   * A request for {@code http://PERMISSION_HOST/HOST/…} connects nowhere. It waits until the
   * command may connect to {@code HOST}, and is then answered with "not found".
   */
  static final String PERMISSION_HOST = "ask.lungo.invalid";

  private static final Pattern PLAIN_URL = Pattern.compile("(?i)http://(?:[^/?@]*@)?([^/?]+)(.*)");

  /** The command on the other end of the connection. */
  interface Client {
    /** Returns the refusal unless it may connect there. It blocks while the user is asked. */
    Optional<String> refusal(Destination destination);

    /** Tells the model why an allowed connection failed. */
    void note(String text);
  }

  /** Work on a connection. A failure ends the connection, which is how the other side learns. */
  interface Handler {
    void handle(SocketChannel connection) throws IOException;
  }

  private final Supplier<OkHttpClient> http;
  private final Registries registries;
  private final Optional<ToolProxy> toolProxy;
  private final Client client;
  private final SocketChannel channel;
  private final InputStream in;
  private final OutputStream out;

  /** {@code http} supplies the resolver and the user's own proxy. */
  ProxyServer(
      Supplier<OkHttpClient> http,
      Registries registries,
      Optional<ToolProxy> toolProxy,
      Client client,
      SocketChannel channel) {
    this.http = http;
    this.registries = registries;
    this.toolProxy = toolProxy;
    this.client = client;
    this.channel = channel;
    in = new BufferedInputStream(new ChannelInput());
    out = new ChannelOutput();
  }

  /** Handles each connection on a thread of its own, until the server is closed. */
  static void acceptAll(ServerSocketChannel server, Handler handler) {
    BackgroundThreads.call(
        "network",
        () -> {
          while (true) {
            SocketChannel connection = server.accept();
            BackgroundThreads.run("network", () -> handle(connection, handler));
          }
        });
  }

  static void closeQuietly(Closeable connection) {
    try {
      connection.close();
    } catch (IOException closed) {
      // It is closed either way.
    }
  }

  /** Connects the client to a port of the host's loopback, whatever protocol it speaks. */
  void forward(int port) throws IOException {
    try (UpstreamConnection server = connect(new HostPort(HostPort.LOCALHOST, port), true)) {
      tunnel(server);
    } catch (NotConnected noted) {
      // There is no protocol in which to tell the client why.
    }
  }

  /** Answers a {@code CONNECT}, or one request for an {@code http://} URL. */
  void proxy() throws IOException {
    HttpHead request = HttpHead.read(in);
    boolean tunnel = request.word(0).equals("CONNECT");
    Matcher url = PLAIN_URL.matcher(request.word(1));
    String authority = tunnel ? request.word(1) : url.matches() ? url.group(1) : "";
    Optional<HostPort> target = HostPort.parse(authority, tunnel ? 443 : 80);
    if (target.isEmpty() || authority.contains("*")) {
      reply("400 Bad Request", "lungo's proxy takes CONNECT HOST:PORT, or a whole http:// URL.");
      return;
    }
    try {
      if (tunnel) {
        openTunnel(target.get());
      } else if (target.get().host().equals(PERMISSION_HOST)) {
        Optional<HostPort> wanted = HostPort.parse(url.group(2).replaceAll("^/|/.*", ""), 443);
        if (wanted.isPresent() && !url.group(2).contains("*")) {
          checkedAddresses(wanted.get());
        }
        reply("404 Not Found", "");
      } else {
        String path = (url.group(2).startsWith("/") ? "" : "/") + url.group(2);
        passOn(request, target.get(), authority, path);
      }
    } catch (NotConnected failure) {
      reply(failure.status, failure.text);
    }
  }

  private void openTunnel(HostPort target) throws IOException, NotConnected {
    TunnelReply reply = new TunnelReply(out);
    try (UpstreamConnection server = connect(target, true)) {
      reply.finish();
      tunnel(server);
    } catch (NotConnected failure) {
      if (!reply.stopWaiting()) {
        throw failure;
      }
    }
  }

  private void passOn(HttpHead request, HostPort target, String authority, String path)
      throws IOException, NotConnected {
    try (UpstreamConnection server = connect(target, false)) {
      String line = (server.toHttpProxy() ? "http://" + authority : "") + path;
      exchange(
          new HttpHead(request.word(0) + " " + line + " " + request.word(2), request.headers())
              .with("Proxy-Authorization", server.login())
              .withOneLength()
              .closing()
              .with("Host", authority),
          server);
    }
  }

  private UpstreamConnection connect(HostPort target, boolean tunnel) throws NotConnected {
    try {
      return UpstreamConnection.open(
          http.get(), toolProxy, target, checkedAddresses(target), tunnel);
    } catch (IOException | UsageException failure) {
      String cause =
          failure instanceof UnknownHostException
              ? "no such host"
              : ErrorMessages.describe(failure);
      String text = "Could not connect to " + target + ": " + cause + ".";
      client.note(text);
      throw new NotConnected("502 Bad Gateway", text);
    }
  }

  /** If a name points to a private address, that address needs a permission of its own. */
  private List<InetAddress> checkedAddresses(HostPort target) throws IOException, NotConnected {
    Optional<InetAddress> literal = PrivateAddresses.literal(target.host());
    boolean isPrivate = literal.isPresent() && !PrivateAddresses.isPublic(literal.get());
    check(new Destination(target, registries.covers(target), isPrivate, ""));
    if (target.isLocal()) {
      return List.of(InetAddress.getByName("127.0.0.1"), InetAddress.getByName("::1"));
    } else if (literal.isPresent()) {
      return List.of(literal.get());
    }
    List<InetAddress> addresses;
    try {
      addresses = http.get().dns().lookup(target.host());
    } catch (UnknownHostException unknown) {
      return List.of(); // Behind a proxy, this machine may not resolve public names.
    }
    for (InetAddress address : addresses) {
      if (!PrivateAddresses.isPublic(address)) {
        HostPort number = HostPort.of(address, target.port());
        check(new Destination(number, registries.isMirror(target), true, target.host()));
        return addresses.stream()
            .filter(one -> HostPort.of(one, number.port()).equals(number))
            .toList();
      }
    }
    return addresses;
  }

  private void check(Destination destination) throws NotConnected {
    Optional<String> refusal = client.refusal(destination);
    if (refusal.isPresent()) {
      throw new NotConnected("403 Refused by the sandbox", refusal.get());
    }
  }

  private void tunnel(UpstreamConnection server) throws IOException {
    CompletableFuture<Long> sent =
        BackgroundThreads.call(
            "network",
            () -> {
              try {
                return in.transferTo(server.socket().getOutputStream());
              } finally {
                server.socket().shutdownOutput();
              }
            });
    server.in().transferTo(out);
    channel.shutdownOutput();
    sent.exceptionally(broken -> 0L).join();
  }

  /**
   * Passes on one request and its response. A second request on the same connection could name
   * another host, so it is dropped, and the response tells the client to connect again.
   */
  private void exchange(HttpHead request, UpstreamConnection server) throws IOException {
    request.write(server.socket().getOutputStream());
    BackgroundThreads.call(
        "network",
        () -> {
          try {
            request.copyBody(in, server.socket().getOutputStream());
          } catch (SocketException answeredEarly) {
            // A server may answer and hang up before it has read the body.
          } catch (IOException incomplete) {
            server.close();
          }
          try (server) { // Once the client has hung up, nobody waits for the response.
            return in.transferTo(OutputStream.nullOutputStream());
          }
        });
    HttpHead response = HttpHead.read(server.in());
    for (; response.word(1).startsWith("1"); response = HttpHead.read(server.in())) {
      response.write(out);
    }
    response.closing().write(out);
    server.in().transferTo(out);
  }

  private void reply(String status, String text) throws IOException {
    byte[] body = (text + "\n").getBytes(UTF_8);
    List<String> headers =
        List.of("Content-Type: text/plain; charset=utf-8", "Content-Length: " + body.length);
    new HttpHead("HTTP/1.1 " + status, headers).closing().write(out);
    out.write(body);
    channel.shutdownOutput();
    in.transferTo(OutputStream.nullOutputStream()); // A client may send its body before it reads.
  }

  private static void handle(SocketChannel connection, Handler handler) {
    try (connection) {
      handler.handle(connection);
    } catch (IOException broken) {
      // One side has hung up, and the other now sees the connection end.
    }
  }

  /** The connection was refused or failed. The model has been told why. */
  private static final class NotConnected extends Exception {
    final String status;
    final String text;

    NotConnected(String status, String text) {
      this.status = status;
      this.text = text;
    }
  }

  /** Java 17's own streams on a channel share a lock, so a read would block every write. */
  private final class ChannelInput extends InputStream {
    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      return channel.read(ByteBuffer.wrap(bytes, offset, length));
    }
  }

  private final class ChannelOutput extends OutputStream {
    @Override
    public void write(int one) throws IOException {
      write(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      for (ByteBuffer left = ByteBuffer.wrap(bytes, offset, length); left.hasRemaining(); ) {
        channel.write(left);
      }
    }
  }
}
