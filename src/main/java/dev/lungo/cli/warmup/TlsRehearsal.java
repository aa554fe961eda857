package dev.lungo.cli.warmup;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.lungo.cli.LaunchContext;
import dev.lungo.cli.Main;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.Map;

/** Runs a task over https, to archive the 900 classes that TLS loads for any hosted provider. */
final class TlsRehearsal {
  private TlsRehearsal() {}

  static void run(Map<String, String> environment, Path project, HttpHandler endpoint) {
    try {
      SelfSignedCertificate certificate = SelfSignedCertificate.in(project, "localhost");
      HttpsServer server =
          HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
      server.setHttpsConfigurator(new HttpsConfigurator(certificate.context()));
      server.createContext("/v1/chat/completions", endpoint);
      server.start();
      Map<String, String> trusting = new HashMap<>(environment);
      trusting.put("SSL_CERT_FILE", certificate.pem().toString());
      String url = "https://localhost:" + server.getAddress().getPort() + "/v1";
      Main.run(
          LaunchContext.detached(trusting, project),
          "--provider=openai",
          "--base-url=" + url,
          "-m",
          "rehearsal",
          "--timeout=20s",
          "-p",
          "Go.");
    } catch (IOException | GeneralSecurityException | InterruptedException noKeytool) {
      // The archive is then made without these classes.
    }
  }
}
