package dev.lungo.frontend.repl;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static dev.lungo.testing.Tmux.ENTER;
import static dev.lungo.testing.Tmux.ESC;
import static dev.lungo.testing.Tmux.ctrl;
import static dev.lungo.testing.Tmux.paste;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.testing.Lungo;
import dev.lungo.testing.Tmux;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ApprovalIT extends AtTheTerminal {
  @Test
  void typingAheadCannotAnswerAndARefusalReadsNotRun() throws Exception {
    CountDownLatch typing = startTurnThatAsksLater();

    Process typist = terminal.holdDown("y");
    try {
      terminal.await("> yy");
      typing.countDown();
      terminal.await("Tab to answer");
      int typed = terminal.text().replaceAll("[^y]", "").length();
      terminal.await(
          "more typing", () -> terminal.text().replaceAll("[^y]", "").length() > typed + 5);
    } finally {
      typist.destroy();
    }
    terminal.press("\t");
    terminal.await("(your draft is kept)");
    assertThat(terminal.text()).contains("? create a.txt", "1 + text", "Asking because");

    terminal.press(ENTER);
    terminal.confirm("n");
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
    terminal.confirm("a");
    terminal.await("always allow this command");
    terminal.confirm("t");
    terminal.await("Instead:");
    terminal.enter("I still need it");
    awaitTurns(1);

    assertThat(terminal.count("Always allowed: ")).isOne();
    assertThat(project.read("a.txt")).isEqualTo("two\n");
    assertThat(lastResult()).contains("I still need it");
  }

  @Test
  void aQuestionSaysEachThingOnceAndArrowKeysAnswerIt() throws Exception {
    server.then(
        call("run_command", "command", "touch one && mkdir two"),
        call("write_file", "path", "a.txt", "content", "text\n"));
    open(120, 24);
    terminal.enter(command("--mode ask go"));
    terminal.await("y once");
    assertThat(terminal.text())
        .containsOnlyOnce("the mode is ask")
        .contains("the same goes for `mkdir two`");
    terminal.press(Tmux.DOWN);
    terminal.await("› 1/y once");
    terminal.press(ENTER);
    terminal.await("? create a.txt");
    terminal.await("y once");
    terminal.confirm("y");
    awaitTurns(1);

    assertThat(terminal.text()).containsOnlyOnce("1 + text");
    assertThat(project.root.resolve("two")).isDirectory();
  }

  @Test
  void aFullWidthAnswerIsSavedAndATaskHonoursIt() throws Exception {
    askToWrite("xterm");
    assertThat(terminal.text())
        .contains(
            "Asking because the mode is ask.",
            "always allow editing the project's files, in this project");
    terminal.confirm("５");
    awaitTurns(1);
    exit();

    server.then(call("write_file", "path", "b.txt", "content", "text\n"));
    assertThat(Lungo.run(Lungo.task(project, server, "--mode", "ask")).status()).isZero();
    assertThat(project.root.resolve("b.txt")).exists();
  }

  @ParameterizedTest
  @ValueSource(ints = {60, 1100})
  void aSentenceRefusesTheCallAndReachesTheModel(int millisPerKey) throws Exception {
    askToWrite("xterm");
    terminal.typeSlowly("ay no", millisPerKey);
    terminal.awaitCursorRow("  > ay no");
    terminal.press(ENTER);
    awaitTurns(1);

    assertThat(project.root).isEmptyDirectory();
    assertThat(lastResult()).contains("ay no");
  }

  @Test
  void aDraftThatEndsInAnAnswerAfterAPauseIsSentWhole() throws Exception {
    CountDownLatch typing = startTurnThatAsksLater();
    terminal.type("use plan ");
    terminal.await("> use plan");
    typing.countDown();
    terminal.await("Tab to answer");
    Thread.sleep(1500);
    terminal.confirm("a");
    terminal.await("next step: \"use plan a\"");
    terminal.await("y once");
    terminal.confirm("3");
    awaitTurns(1);

    assertThat(project.root).isEmptyDirectory();
    assertThat(lastSent()).isEqualTo("use plan a");
  }

  @Test
  void noPasteAnswersAndItsTextIsKept() throws Exception {
    askToWrite("xterm");
    terminal.type("y" + ENTER);
    terminal.await("Enter confirms: once");
    terminal.press(ctrl('U'));
    terminal.press("a\ry\r\t1\r");
    terminal.awaitCursorRow("> [pasted 3 lines]");
    terminal.press(ctrl('U'));
    terminal.await("y once");
    terminal.confirm(paste("y\n"));
    terminal.await("next step: \"y\"");
    terminal.await("y once");
    terminal.type("wait");
    terminal.press(ESC);
    awaitTurns(1);

    assertThat(project.root).isEmptyDirectory();
    assertThat(terminal.text()).contains("> y\n  wait");
  }

  @Test
  void onAPlainScreenOnlyALineThatIsAnAnswerApproves() throws Exception {
    askToWrite("dumb");
    terminal.type("y\rand more");
    terminal.awaitCursorRow("> [pasted 2 lines]");
    terminal.press(ENTER);
    terminal.await("the question again", () -> terminal.count("y once") == 2);
    terminal.enter("yes, but elsewhere");
    terminal.await("-- done");

    assertThat(project.root).isEmptyDirectory();
    assertThat(lastResult()).contains("yes, but elsewhere");
    assertThat(lastSent()).isEqualTo("y\nand more");
  }

  @Test
  void aHeldEnterAnswersOneQuestionOnly() throws Exception {
    server.then(
        call("run_command", "command", "touch one"), call("run_command", "command", "touch two"));
    start("--mode ask");
    terminal.enter("go");
    terminal.await("y once");
    terminal.type("y");
    terminal.await("Enter confirms");
    Thread.sleep(500);
    Process held = terminal.holdDown("Enter");
    try {
      terminal.await("touch two");
      Thread.sleep(1500);
    } finally {
      held.destroy();
    }
    terminal.press(ESC);
    awaitTurns(1);

    assertThat(project.root.resolve("one")).exists();
    assertThat(project.root.resolve("two")).doesNotExist();
  }

  @Test
  void aPickerTakesNoHeldEnterNoSentenceAndNoPaste() throws Exception {
    start("--mode ask");
    terminal.type("/mode");
    Thread.sleep(500);
    Process held = terminal.holdDown("Enter");
    try {
      terminal.await("type to search");
      Thread.sleep(1500);
    } finally {
      held.destroy();
    }
    terminal.press("bypass" + ENTER);
    terminal.await("› bypass");
    terminal.press(ctrl('U'));
    terminal.confirm("bypas");
    terminal.await("Down selects");
    terminal.press(ESC);
    terminal.awaitCursorRow("> bypas");
    terminal.await("scripted · ask");
  }

  @ParameterizedTest
  @ValueSource(strings = {"xterm", "dumb"})
  void whatIsTypedBeforeThePromptTrustsNothing(String term) throws Exception {
    project.write(".lungo/settings.json", "{\"mode\": \"bypass\"}");
    open(80, 24);
    terminal.enter("echo starting; sleep 1; TERM=" + term + " " + command(""));
    terminal.await("\nstarting");
    terminal.enter("y");
    terminal.await("y yes");
    terminal.confirm("yes, fix the cart");
    Thread.sleep(1500);
    terminal.confirm("n");
    terminal.await("Not trusted.");
    terminal.await("two turns", () -> terminal.count("-- done") == 2);

    assertThat(server.contents("user")).containsExactly("y", "yes, fix the cart");
  }

  @Test
  void aRemarkOnAPlanDoesNotApproveIt() throws Exception {
    server.then(says("Rewrite the cart."), says("Rewrite it, with tests."));
    open(80, 24);
    terminal.enter(command("--mode plan go"));
    terminal.await("y yes");
    terminal.confirm("yes, but add tests");
    terminal.await("Rewrite it, with tests.");
    terminal.await("y yes");
    terminal.confirm("n");
    awaitTurns(1);

    assertThat(lastSent()).contains("yes, but add tests");
    assertThat(terminal.text()).contains("scripted · plan");
  }

  /** The question comes once the latch is counted down. */
  private CountDownLatch startTurnThatAsksLater() throws Exception {
    CountDownLatch typing = new CountDownLatch(1);
    server.then(
        request -> {
          typing.await();
          return call("write_file", "path", "a.txt", "content", "text\n").reply(request);
        });
    start("--mode ask");
    terminal.enter("go");
    terminal.await("Esc stop");
    return typing;
  }

  private void askToWrite(String term) throws Exception {
    server.then(call("write_file", "path", "a.txt", "content", "text\n"));
    open(80, 24);
    terminal.enter("TERM=" + term + " " + command("--mode ask go"));
    terminal.await("y once");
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
