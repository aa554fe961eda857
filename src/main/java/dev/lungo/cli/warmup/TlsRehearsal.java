package dev.lungo.cli.warmup;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import java.util.List;
import java.util.Map;

/**
 * Runs tasks over https, to archive the 900 classes that TLS loads for any hosted provider, and
 * those of the wire formats that OpenAI and Anthropic use.
 */
final class TlsRehearsal {
  private static final String RESPONSE =
      "{'status':'completed','output':[{'type':'message','id':'m','content':[{'text':'Done.'}]}]}";
  private static final String MESSAGE =
      "{'type':'message','stop_reason':'end_turn','content':[{'type':'text','text':'Done.'}]}";

  private TlsRehearsal() {}

  static void run(Map<String, String> environment, Path project, HttpHandler endpoint) {
    try {
      SelfSignedCertificate certificate = SelfSignedCertificate.in(project, "localhost");
      HttpsServer server =
          HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
      server.setHttpsConfigurator(new HttpsConfigurator(certificate.context()));
      server.createContext("/v1/chat/completions", endpoint);
      server.createContext("/v1/responses", answering(RESPONSE));
      server.createContext("/v1/messages", answering(MESSAGE));
      server.start();
      Map<String, String> trusting = new HashMap<>(environment);
      trusting.put("SSL_CERT_FILE", certificate.pem().toString());
      String url = "https://localhost:" + server.getAddress().getPort() + "/v1";
      trusting.put("ANTHROPIC_API_KEY", "key-for-the-rehearsal");
      for (String model :
          List.of("openai rehearsal", "openai gpt-5.5", "anthropic claude-opus-4-8")) {
        Main.run(
            LaunchContext.detached(trusting, project),
            "--provider=" + model.split(" ")[0],
            "--base-url=" + url,
            "--model=" + model.split(" ")[1],
            "--timeout=20s",
            "--continue",
            "-p",
            "Go.");
      }
    } catch (IOException | GeneralSecurityException | InterruptedException noKeytool) {
      // The archive is then made without these classes.
    }
  }

  private static HttpHandler answering(String quoted) {
    return exchange -> {
      try (exchange) {
        exchange.getRequestBody().readAllBytes();
        exchange.sendResponseHeaders(200, 0);
        exchange.getResponseBody().write(quoted.replace('\'', '"').getBytes(UTF_8));
      }
    };
  }
}
