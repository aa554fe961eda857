package dev.lungo.frontend.repl;

import dev.lungo.conversation.Message;
import dev.lungo.platform.json.Json;
import dev.lungo.testing.Lungo;
import dev.lungo.testing.Machine;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedServer;
import dev.lungo.testing.Tmux;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of the packaged REPL share: a project, an endpoint and a terminal. */
abstract class AtTheTerminal {
  static final String IDLE = "? keys";

  Project project;
  ScriptedServer server;
  Tmux terminal;

  @BeforeEach
  void prepare(@TempDir Path temporary) throws Exception {
    Machine.require("tmux");
    project = new Project(temporary);
    server = new ScriptedServer();
    project.environment.put("LUNGO", Lungo.LAUNCHER.toString());
  }

  @AfterEach
  void cleanUp() throws Exception {
    if (terminal != null) {
      terminal.close();
    }
    if (server != null) {
      server.close();
    }
  }

  void open(int columns, int rows) throws Exception {
    terminal = new Tmux(project, columns, rows);
  }

  String command(String flags) {
    return "\"$LUNGO\" --base-url " + server.url() + " -m scripted " + flags;
  }

  /** Starts lungo, in a terminal of 80 by 24 unless one is open, and waits for its prompt. */
  void start(String flags) throws Exception {
    if (terminal == null) {
      open(80, 24);
    }
    terminal.enter(command(flags));
    terminal.await(IDLE);
  }

  /** Sends a message, and waits for the end of its turn. */
  void turn(String message) throws Exception {
    long before = terminal.count("  -- ");
    terminal.enter(message);
    awaitTurns(before + 1);
  }

  void awaitTurns(long count) throws Exception {
    terminal.await(
        count + " ended turns",
        () -> terminal.count("  -- ") == count && terminal.text().contains(IDLE));
  }

  /** Leaves, and waits for the shell. */
  void exit() throws Exception {
    terminal.enter("/exit");
    terminal.awaitCursorRow("$");
  }

  /** The next reply streams this text, then stalls until the latch is counted down. */
  CountDownLatch stallAfter(String text) {
    CountDownLatch release = new CountDownLatch(1);
    server.thenAnswer(
        (exchange, request) -> {
          ScriptedServer.delta(exchange, Json.object().put("content", text), null);
          release.await();
          ScriptedServer.stream(exchange, new Message.Assistant("", List.of()), 64);
        });
    return release;
  }

  /** The user's latest message, as the model got it. */
  String lastSent() {
    List<String> sent = server.contents("user");
    return sent.get(sent.size() - 1);
  }

  String lastResult() {
    List<String> results = server.contents("tool");
    return results.get(results.size() - 1);
  }

  static boolean isRunning(String argument) {
    return ProcessHandle.allProcesses()
        .anyMatch(
            process ->
                List.of(process.info().arguments().orElse(new String[0])).contains(argument));
  }

  /** A time for {@code sleep} by which this test alone knows its process. */
  static String uniqueSeconds() {
    return "300." + ThreadLocalRandom.current().nextInt(1_000_000_000);
  }
}
