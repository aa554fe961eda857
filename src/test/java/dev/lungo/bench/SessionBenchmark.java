package dev.lungo.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.lungo.agent.Agent;
import dev.lungo.context.compaction.SmallModel;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Transcript;
import dev.lungo.conversation.Turn;
import dev.lungo.history.session.OpenSession;
import dev.lungo.history.session.SessionFixture;
import dev.lungo.testing.Lungo;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedServer;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Memory over a long session, and the time that it takes to write and resume one. */
public final class SessionBenchmark {
  private static final int TURNS = 2000;
  private static final int MESSAGES = 10_000;

  private SessionBenchmark() {}

  public static void main(String[] args) throws Exception {
    Path folder = Files.createTempDirectory("lungo-bench");
    try {
      longSession(new Project(folder.resolve("long")));
      resume(new Project(folder.resolve("resume")));
    } finally {
      new ProcessBuilder("rm", "-rf", folder.toString()).start().waitFor();
    }
  }

  /** Turns with a 20 KB result each, in a window that is not known; then a resume. */
  public static void longSession(Project project) {
    var model = new SmallModel(Integer.MAX_VALUE, false);
    for (String resumed : List.of("false", "true")) {
      try (Agent agent =
          project.agent(model).tool(SmallModel.emitter()).set("continue", resumed).build()) {
        for (int turn = 1; turn <= (resumed.equals("true") ? 1 : TURNS); turn++) {
          model.script(List.of(SmallModel.emit(turn, 20_000)));
          assertThat(agent.run("Turn " + turn)).isInstanceOf(Outcome.Answered.class);
          project.events.clear();
          if (turn % 500 == 0) {
            System.gc();
            long live = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
            System.out.printf(
                "| live heap after %,d steps of 20 KB, MiB | %.1f |%n", turn, live / 1048576.0);
          }
        }
      }
    }
    assertThat(model.seen()).contains("Turn " + TURNS);
  }

  private static void resume(Project project) throws Exception {
    Transcript transcript = new Transcript();
    var host =
        new OpenSession.Host(transcript, () -> "scripted", text -> text, System.err::println);
    long begun = System.nanoTime();
    try (OpenSession unused = OpenSession.begin(SessionFixture.store(project), host)) {
      Turn turn = new Turn(transcript, event -> {});
      for (int at = 0; at < MESSAGES / 4; at++) {
        var call =
            new ToolCall("call_" + at, "read_file", "{\"path\":\"src/File" + at + ".java\"}");
        turn.add(Message.User.of("Look at file " + at + "."));
        turn.add(new Message.Assistant("I will read it.", List.of(call)));
        turn.add(
            new Message.ToolResult(
                call.id(),
                call.name(),
                ToolOutput.ok(("  int f" + at + " = \"a\";\n").repeat(220))));
        turn.add(new Message.Assistant("It holds some fields. ".repeat(20), List.of()));
      }
    }
    System.out.printf(
        "| writing a record, µs | %d |%n", (System.nanoTime() - begun) / 1000 / MESSAGES);

    // A window that holds it all, so that the first request is the whole session.
    project.settings("{\"contextWindow\":9000000,\"compaction\":{\"maxTokens\":9000000}}");
    AtomicLong asked = new AtomicLong();
    HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(
        "/v1/chat",
        exchange -> {
          try (exchange) {
            asked.set(System.nanoTime());
            exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
            ScriptedServer.stream(exchange, new Message.Assistant("Done.", List.of()), 64);
          }
        });
    server.start();
    try {
      String url = "http://127.0.0.1:" + server.getAddress().getPort() + "/v1";
      double megabytes = Files.size(SessionFixture.only(project)) / 1e6;
      long[] millis = new long[3];
      for (int run = 0; run < millis.length; run++) {
        begun = System.nanoTime();
        Lungo.Run result =
            Lungo.run(
                Lungo.command(project, "--base-url", url, "-m", "scripted", "-c", "-p", "Go on."));
        assertThat(result.status()).as(result.err()).isZero();
        millis[run] = (asked.get() - begun) / 1_000_000;
      }
      Arrays.sort(millis);
      System.out.printf(
          "| launch to first request, resuming %,d messages (%.0f MB), ms | %d |%n",
          MESSAGES, megabytes, millis[1]);
    } finally {
      server.stop(0);
    }
  }
}
