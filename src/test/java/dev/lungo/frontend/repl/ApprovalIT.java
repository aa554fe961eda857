package dev.lungo.frontend.repl;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.Tmux.ENTER;
import static dev.lungo.testing.Tmux.ESC;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class ApprovalIT extends AtTheTerminal {
  @Test
  void typingAheadCannotAnswerAndARefusalReadsNotRun() throws Exception {
    CountDownLatch typing = new CountDownLatch(1);
    server.then(
        request -> {
          typing.await();
          return call("write_file", "path", "a.txt", "content", "text\n").reply(request);
        });
    start("--mode ask");
    terminal.enter("go");
    terminal.await("Esc stop");

    Process typist = terminal.holdDown('y');
    try {
      terminal.await("> yy");
      typing.countDown();
      terminal.await("(answer when you stop typing)");
      int typed = terminal.text().replaceAll("[^y]", "").length();
      terminal.await(
          "more typing", () -> terminal.text().replaceAll("[^y]", "").length() > typed + 5);
    } finally {
      typist.destroy();
    }
    terminal.await("(your draft is kept)");
    assertThat(terminal.text()).contains("wants to create a.txt", "1 + text", "asking because");

    terminal.type(ENTER);
    terminal.await("(answer when you stop typing)");
    terminal.await("y once");
    terminal.type("n");
    awaitTurns(1);
    assertThat(project.root).isEmptyDirectory();
    assertThat(terminal.text()).contains("write a.txt · not run", "> yy");
  }

  @Test
  void alwaysCoversTheNextCallAndAReasonReachesTheModel() throws Exception {
    server.then(
        call("write_file", "path", "a.txt", "content", "one\n"),
        call("edit_file", "path", "a.txt", "old_text", "one", "new_text", "two"),
        call("run_command", "command", "rm a.txt"));
    start("--mode ask");
    terminal.enter("go");
    terminal.await("y once");
    terminal.type("a");
    terminal.await("Run this command?\n  y once");
    terminal.type("t");
    terminal.await("Why not:");
    terminal.enter("I still need it");
    awaitTurns(1);

    assertThat(project.read("a.txt")).isEqualTo("two\n");
    assertThat(lastResult()).contains("I still need it");
  }

  @Test
  void escapeRefusesAndStopsTheTurn() throws Exception {
    server.then(call("run_command", "command", "touch made # " + ESC + "[2K\rls"));
    start("--mode ask");
    terminal.enter("go");
    terminal.await("y once");
    assertThat(terminal.text()).contains("touch made # \\u001b[2K\\u000dls");
    terminal.type(ESC);
    awaitTurns(1);

    assertThat(terminal.text()).contains("not run", "-- interrupted");
    assertThat(server.requests()).hasSize(1);
    assertThat(project.root).isEmptyDirectory();
  }
}
