package dev.lungo.frontend.repl;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static dev.lungo.testing.Tmux.ENTER;
import static dev.lungo.testing.Tmux.ESC;
import static dev.lungo.testing.Tmux.ctrl;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.Message;
import dev.lungo.frontend.repl.terminal.Console;
import dev.lungo.frontend.repl.terminal.NativeDevice;
import dev.lungo.testing.Lungo;
import dev.lungo.testing.ScriptedServer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StartAndEndIT extends AtTheTerminal {
  @ParameterizedTest
  @ValueSource(strings = {"xterm", "dumb"})
  void setUpAsksForUrlKeyAndModelInPlaceAndSavesThem(String term) throws Exception {
    AtomicReference<String> authorization = new AtomicReference<>();
    server.thenAnswer(
        (exchange, request) -> {
          authorization.set(exchange.getRequestHeaders().getFirst("Authorization"));
          ScriptedServer.stream(exchange, new Message.Assistant("It works.", List.of()), 64);
        });
    open(80, 24);
    terminal.enter("TERM=" + term + " \"$LUNGO\" 'the first task'");
    terminal.await("Provider, or a server's URL:");
    terminal.enter(server.url());
    terminal.await("API key");
    terminal.enter("key-typed-in-set-up");
    terminal.await("Model:");
    terminal.enter("scripted");
    terminal.await("It works.");

    assertThat(authorization).hasValue("Bearer key-typed-in-set-up");
    assertThat(terminal.raw()).doesNotContain("key-typed");
    assertThat(Lungo.run(Lungo.command(project, "--task", "again")).out()).contains("Done.");
  }

  @Test
  void theBannerRunsNoProgramThatTheRepositoryNames() throws Exception {
    project.write("a.txt", "old\n");
    project.write(".gitattributes", "* filter=own\n");
    project.commitAll();
    project.sh("git config core.fsmonitor 'touch ran #'; echo new > a.txt");
    start("");
    exit();
    project.sh("git config filter.own.clean 'touch ran; cat'");
    start("");

    assertThat(project.root.resolve("ran")).doesNotExist();
    project.sh("git status");
    assertThat(project.root.resolve("ran")).exists();
  }

  @Test
  void leavingSetUpSaysWhatToSet() throws Exception {
    open(120, 24);
    terminal.enter("\"$LUNGO\"; echo status $?");
    terminal.await("Enter picks");
    terminal.type(ESC);
    terminal.await("status 2");
    assertThat(terminal.text()).contains("OPENAI_API_KEY");
  }

  @Test
  void aProjectsSettingsCountOnlyOnceTrusted() throws Exception {
    project.write(".lungo/settings.json", "{\"mode\": \"bypass\"}");
    open(80, 24);
    for (String answer : List.of("n", "y")) {
      terminal.enter(command(""));
      terminal.await("y yes");
      terminal.confirm(answer);
      terminal.await(answer.equals("y") ? "scripted · bypass" : "scripted · auto");
      exit();
    }
    start("");
    assertThat(terminal.text()).contains("scripted · bypass");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/exit", "Ctrl-D", "SIGTERM", "Ctrl-Z", "bad settings", "exception"})
  void theTerminalIsLeftAsItWasFound(String way) throws Exception {
    open(80, 24);
    String before = terminal.stty("-g");
    switch (way) {
      case "bad settings" -> terminal.enter(command("--max-steps none"));
      case "exception" -> {
        Path launcher =
            project.write(
                "crash",
                "\"$JAVA_HOME/bin/java\" -cp '%s' '%s'"
                    .formatted(System.getProperty("java.class.path"), Crash.class.getName()));
        terminal.enter("sh " + launcher);
      }
      default -> start("");
    }
    switch (way) {
      case "/exit" -> terminal.enter(way);
      case "SIGTERM" -> terminal.java().destroy();
      case "Ctrl-D", "Ctrl-Z" -> terminal.type(ctrl(way.charAt(5)));
      default -> terminal.await(way.equals("exception") ? "a bug" : "whole number");
    }
    terminal.awaitCursorRow("$");
    terminal.await("the last bytes", () -> terminal.raw().endsWith("$ "));

    assertThat(terminal.stty("-g")).isEqualTo(before);
    assertThat(terminal.variable("cursor_flag") + terminal.variable("wrap_flag")).isEqualTo("11");
    String raw = terminal.raw();
    for (String mode : List.of("?2004", "?2026")) {
      assertThat(raw.lastIndexOf(mode + "l")).isGreaterThan(raw.lastIndexOf(mode + "h"));
    }
    if (way.equals("Ctrl-Z")) {
      terminal.enter("fg");
      terminal.await(IDLE);
      turn("back again");
    }
  }

  /** A REPL whose thread throws while it holds the terminal. */
  static final class Crash {
    private Crash() {}

    public static void main(String[] args) throws Exception {
      Console console = new Console(NativeDevice.open(), System.in, System.out, System.getenv());
      try (Repl repl = new Repl(console)) {
        repl.run(
            () -> {
              throw new IllegalStateException("a bug");
            },
            "");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"TERM=dumb %s", "%s | cat"})
  void aDumbTerminalOrAPipeGetsPlainLines(String form) throws Exception {
    server.then(call("write_file", "path", "a.txt", "content", "text\n"), says("It is **made**."));
    open(80, 24);
    terminal.enter(form.formatted(command("--mode ask")));
    terminal.awaitCursorRow(">");
    terminal.enter("make it");
    terminal.await("y once");
    terminal.enter("yes");
    terminal.await("-- done");
    terminal.awaitCursorRow(">");
    terminal.type(ctrl('D'));
    terminal.awaitCursorRow("$");

    assertThat(project.read("a.txt")).isEqualTo("text\n");
    assertThat(terminal.text()).contains("> make it", "1 + text", "It is made.");
    String raw = terminal.raw();
    assertThat(raw.substring(raw.indexOf("lungo "), raw.indexOf("-- done")))
        .doesNotContain(ESC, "WARNING", "Exception");
  }

  @Test
  void aDumbTerminalsControlCStopsTheTurnOnly() throws Exception {
    stallAfter("A first line\n");
    open(80, 24);
    terminal.enter("TERM=dumb " + command("go"));
    terminal.await("A first line");
    terminal.type(ctrl('C'));
    terminal.await("-- interrupted");
    terminal.awaitCursorRow(">");
    terminal.type("again" + ENTER);
    terminal.await("-- done");
  }

  @Test
  void itWorksWithNoFolderForTemporaryFilesAndNoNativeLibrary() throws Exception {
    project.environment.put(
        "LUNGO_JAVA_OPTS", "-Djava.io.tmpdir=/dev/null/none -Dlibrary.jline.path=/dev/null");
    open(80, 24);
    String before = terminal.stty("-g");
    start("");
    turn("hello");
    exit();
    assertThat(terminal.stty("-g")).isEqualTo(before);
    assertThat(terminal.raw()).doesNotContain("SEVERE", "org.jline", "Exception");
  }
}
