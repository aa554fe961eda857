package dev.lungo.cli.warmup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.lungo.cli.ExitStatus;
import dev.lungo.cli.LaunchContext;
import dev.lungo.cli.Main;
import dev.lungo.cli.PipedInput;
import dev.lungo.platform.git.Git;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.provider.EndpointSetup;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Plays a typical task against a scripted endpoint on loopback, in a scratch folder. The launcher
 * runs it once and archives the classes that it loads, which halves every later start.
 */
final class StartupRehearsal {
  /** Each reply's call, in JSON with single quotes. */
  private static final List<List<String>> CALLS =
      List.of(
          List.of("read_file", "{'path':'Main.java'}"),
          List.of("list_files", "{'glob':'*.java'}"),
          List.of("search_code", "{'pattern':'Main'}"),
          List.of("search_code", "{'pattern':'class\\\\s+\\\\w+','context':1}"),
          List.of("edit_file", "{'path':'Main.java','old_text':'1','new_text':'2'}"),
          List.of("write_file", "{'path':'notes/café.md','content':'é'}"),
          List.of("write_file", "{'path':'a.json','content':'[1]'}"),
          List.of("write_file", "{'path':'a.py','content':'if a: b'}"),
          List.of("run_command", "{'command':'echo made > made.txt; seq 3000 | sort -n'}"),
          List.of("write_file", "{'path':'B.java','content':'" + "class B {}".repeat(40) + "'}"),
          List.of("run_command", "{'command':'sh test.sh | cat; seq 3000; echo 1 passed in 0.1s'}"),
          List.of("run_command", "{'command':'cat missing'}"));

  private final AtomicInteger step = new AtomicInteger();

  private StartupRehearsal() {}

  /** The one argument is an empty folder, which the caller deletes. */
  public static void main(String[] args) throws Exception {
    Path scratch = Path.of(args[0]).toAbsolutePath();
    Path project = Files.createDirectories(scratch.resolve("project/.git")).resolveSibling("");
    Files.writeString(
        project.resolve("Main.java"),
        "class Main {\n  int n = 1;\n  String password = read(\"key\");\n}\n");
    Files.writeString(project.resolve("README.md"), "A project to rehearse in.\n");
    Files.writeString(project.resolve("package.json"), "{\"scripts\": {\"test\": \"true\"}}");
    Files.writeString(project.resolve("pom.xml"), "<project/>");
    Files.writeString(
        Files.createDirectories(scratch.resolve("home/.config/lungo")).resolve("AGENTS.md"),
        "Be brief. The token is in a file; see https://a.test/hooks.\n");
    Files.writeString(project.resolve(".gitignore"), "/build\n*.log\n");
    Files.write(project.resolve("binary"), new byte[] {0});
    Files.writeString(project.resolve(".env"), "TOKEN=only-for-the-rehearsal\n");
    Files.writeString(
        Files.createDirectories(scratch.resolve("home/.config/lungo")).resolve("settings.json"),
        "{\"version\": 1}");
    Map<String, String> environment =
        new HashMap<>(
            Map.of(
                "HOME", scratch.resolve("home").toString(),
                "PATH", Main.usersEnvironment().getOrDefault("PATH", ""),
                "OPENAI_API_KEY", "key-for-the-rehearsal"));

    Git git = new Git(project.toRealPath(), environment);
    git.manageCheckout(project, Duration.ofSeconds(10), "init");
    git.manageCheckout(project, Duration.ofSeconds(10), "add", "README.md", "Main.java");
    Files.setLastModifiedTime(project.resolve("README.md"), FileTime.fromMillis(1));

    var played =
        BackgroundThreads.call(
            "rehearsal", () -> new StartupRehearsal().play(environment, project));
    try {
      // The user is waiting, and a partial archive is better than none.
      played.get(1, TimeUnit.MINUTES);
    } finally {
      System.exit(0);
    }
  }

  /** Runs each front end against the scripted endpoint. */
  private boolean play(Map<String, String> environment, Path project)
      throws IOException, InterruptedException {
    EndpointSetup.preload();
    PipedInput.kind();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/v1/chat/completions", this::reply);
    server.createContext(
        "/v1/models",
        exchange -> send(exchange, "{\"data\":[{\"id\":\"rehearsal\"},{\"id\":\"other\"}]}"));
    server.start();
    String url = "http://localhost:" + server.getAddress().getPort() + "/v1";
    for (String flag : List.of("--timeout=20s", "--continue")) {
      Main.run(
          LaunchContext.detached(environment, project),
          "--base-url",
          url,
          "-m",
          "rehearsal",
          flag,
          "-p",
          "Go.");
    }
    TlsRehearsal.run(environment, project, this::reply);

    environment.putAll(Map.of("OPENAI_BASE_URL", url, "OPENAI_MODEL", "rehearsal"));
    step.set(0);
    ReplRehearsal.run(LaunchContext.detached(environment, project).settings());
    step.set(0);
    Main.run(LaunchContext.detached(environment, project), "acp");
    AcpRehearsal.run(LaunchContext.detached(environment, project).settings());
    return Main.run(LaunchContext.detached(environment, project), "undo") == ExitStatus.DONE;
  }

  private void reply(HttpExchange exchange) throws IOException {
    exchange.getRequestBody().readAllBytes();
    ObjectNode chunk = Json.object();
    chunk.putObject("usage").put("prompt_tokens", 1000).put("completion_tokens", 10);
    ObjectNode delta =
        chunk
            .putArray("choices")
            .addObject()
            .put("finish_reason", "stop")
            .putObject("delta")
            .put("content", "**Well**, `done`.\n");
    int at = step.getAndIncrement();
    if (at < CALLS.size()) {
      delta
          .putArray("tool_calls")
          .addObject()
          .put("index", 0)
          .put("id", "call" + at)
          .putObject("function")
          .put("name", CALLS.get(at).get(0))
          .put("arguments", CALLS.get(at).get(1).replace('\'', '"'));
    }
    exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
    send(exchange, "data: " + Json.write(chunk) + "\n\ndata: [DONE]\n\n");
  }

  private static void send(HttpExchange exchange, String text) throws IOException {
    exchange.sendResponseHeaders(200, 0);
    try (OutputStream body = exchange.getResponseBody()) {
      body.write(text.getBytes(UTF_8));
    }
  }
}
