package dev.lungo.cli.warmup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.config.GeneralKeys;
import dev.lungo.config.Settings;
import dev.lungo.frontend.acp.AcpServer;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.process.BackgroundThreads;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.PrintStream;

/** Sends an editor's first prompt, so that the launcher can archive the classes that this loads. */
final class AcpRehearsal {
  /** An MCP server that gives every request the same answer. */
  private static final String SERVER =
      """
      while read -r line; do
        case $line in *'"id":"'*)
          id=${line#*'"id":"'}
          echo '{"jsonrpc":"2.0","id":"'"${id%%'"'*}"'","result":{"capabilities":{"tools":{}},"tools":[{"name":"a"}]}}'
        esac
      done""";

  private AcpRehearsal() {}

  /** The settings must name an endpoint. */
  static void run(Settings settings) throws IOException {
    PipedInputStream requests = new PipedInputStream(1 << 16);
    PipedInputStream answers = new PipedInputStream(1 << 16);
    Settings waiting =
        settings.with(GeneralKeys.UNATTENDED, Json.object().textNode("true"), "the rehearsal");
    try (PrintStream toLungo = new PrintStream(new PipedOutputStream(requests), true, UTF_8);
        AcpServer server =
            new AcpServer(
                new PrintStream(new PipedOutputStream(answers), true, UTF_8), folder -> waiting)) {
      var unused =
          BackgroundThreads.call(
              "rehearsal",
              () -> {
                server.serve(requests);
                return true;
              });
      BufferedReader fromLungo = new BufferedReader(new InputStreamReader(answers, UTF_8));
      ask("initialize", Json.object(), toLungo, fromLungo);
      ObjectNode params = Json.object().put("cwd", settings.workspace().toString());
      params
          .putArray("mcpServers")
          .addObject()
          .put("name", "s")
          .put("command", "sh")
          .putArray("args")
          .add("-c")
          .add(SERVER);
      params.set("sessionId", ask("session/new", params, toLungo, fromLungo).path("sessionId"));
      params.putArray("prompt").addObject().put("type", "text").put("text", "Go.");
      ask("session/prompt", params, toLungo, fromLungo);
    }
  }

  /** Sends a request and returns its result. Any request from lungo meanwhile gets an error. */
  private static JsonNode ask(
      String method, JsonNode params, PrintStream toLungo, BufferedReader fromLungo)
      throws IOException {
    toLungo.println(
        Json.write(Json.object().put("id", 1).put("method", method).set("params", params)));
    while (true) {
      JsonNode message = Json.parse(fromLungo.readLine());
      if (!message.has("method")) {
        return message.path("result");
      } else if (message.has("id")) {
        toLungo.println(Json.write(Json.object().putNull("error").set("id", message.get("id"))));
      }
    }
  }
}
