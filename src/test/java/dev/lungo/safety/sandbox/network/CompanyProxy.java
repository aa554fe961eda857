package dev.lungo.safety.sandbox.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.process.BackgroundThreads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A user's own proxy, with a password. Whatever host is asked for, it connects to one site. */
final class CompanyProxy implements AutoCloseable {
  /** The method and target of each request that had the right password. */
  final List<String> requests = new CopyOnWriteArrayList<>();

  private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final LoopbackSite site;

  CompanyProxy(LoopbackSite site) throws IOException {
    this.site = site;
    BackgroundThreads.call(
        "test",
        () -> {
          while (true) {
            Socket client = server.accept();
            BackgroundThreads.call("test", () -> serve(client));
          }
        });
  }

  String url() {
    return "http://me:hush@127.0.0.1:" + server.getLocalPort();
  }

  private long serve(Socket client) throws IOException {
    try (client;
        Socket origin = new Socket(InetAddress.getLoopbackAddress(), site.port())) {
      HttpHead head = HttpHead.read(client.getInputStream());
      String login = "Basic " + Base64.getEncoder().encodeToString("me:hush".getBytes(UTF_8));
      if (!head.get("Proxy-Authorization").equals(login)) {
        new HttpHead("HTTP/1.1 407 Who are you", List.of()).write(client.getOutputStream());
        return 0;
      }
      requests.add(head.word(0) + " " + head.word(1));
      if (head.word(0).equals("CONNECT")) {
        new HttpHead("HTTP/1.1 200 OK", List.of()).write(client.getOutputStream());
      } else {
        head.write(origin.getOutputStream());
      }
      BackgroundThreads.call(
          "test",
          () -> {
            try (origin) {
              return client.getInputStream().transferTo(origin.getOutputStream());
            }
          });
      return origin.getInputStream().transferTo(client.getOutputStream());
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}
