package dev.lungo.frontend.repl;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static dev.lungo.testing.Tmux.ENTER;
import static dev.lungo.testing.Tmux.ESC;
import static dev.lungo.testing.Tmux.UP;
import static dev.lungo.testing.Tmux.ctrl;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.testing.Machine;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkingIT extends AtTheTerminal {
  private static final String UNTIL_GO = "until [ -e go ]; do sleep 0.1; done";

  @Test
  void aCommandShowsItsLatestLinesAndAFailureKeepsWhatMatters() throws Exception {
    project.environment.put("PAGER", "grep -c ^case >paged");
    project.write("t.sh", "echo 'error: no cart'; seq -f case-%g 81; " + UNTIL_GO + "; exit 3");
    server.then(call("run_command", "command", "sh t.sh"));
    start("--mode bypass");
    terminal.enter("test it");
    terminal.await("│ case-81");
    assertThat(terminal.text()).contains("82 lines", "│ case-77").doesNotContain("case-76", "exit");
    terminal.type(ctrl('O'));
    terminal.await("the pager", () -> project.sh("cat paged; true").equals("81\n"));

    project.write("go", "");
    awaitTurns(1);
    assertThat(terminal.text())
        .containsSubsequence("run   sh t.sh · exit 3", "│ error: no cart", "│ case-81", "Done.")
        .containsOnlyOnce("case-81");
  }

  @Test
  void enterSteersTheNextStepAndTabWaitsForTheEnd() throws Exception {
    server.then(call("run_command", "command", UNTIL_GO));
    start("--mode bypass");
    terminal.enter("work");
    terminal.await("Ctrl-B background");
    terminal.enter("keep the AP");
    terminal.await("next step: \"keep the AP\"");
    terminal.enter(UP + "I");
    terminal.await("next step: \"keep the API\"");
    terminal.type("then the docs\t");
    terminal.await("next step: \"keep the API\" · Up edits\n  afterwards: \"then the docs\"");

    project.write("go", "");
    awaitTurns(2);
    assertThat(server.requests().get(1).toString())
        .contains("keep the API")
        .doesNotContain("then the docs");
    assertThat(server.contents("user")).containsExactly("work", "keep the API", "then the docs");
    assertThat(terminal.text()).containsSubsequence("> keep the API", "-- done", "> then the docs");
  }

  @Test
  void escapeKeepsTheDraftTheQueueAndThePartialAnswer() throws Exception {
    stallAfter("Half an answer");
    start("");
    terminal.enter("go");
    terminal.await("Half an answer");
    terminal.enter("steer");
    terminal.await("next step");
    terminal.type("queued\t");
    terminal.await("afterwards");
    terminal.type("draft");
    terminal.awaitCursorRow("> draft");
    terminal.type(ESC);
    awaitTurns(1);
    assertThat(terminal.text())
        .containsSubsequence("Half an answer", "-- interrupted", "> steer\n  queued\n  draft");
    assertThat(server.requests()).hasSize(1);

    terminal.type(ctrl('C'));
    exit();
    start("--continue");
    assertThat(terminal.count("Half an answer")).isEqualTo(2);
    turn("go on");
    assertThat(server.contents("assistant").get(0)).contains("Half an answer");
  }

  @Test
  void controlCEndsTheCommandAlsoAfterAnApproval() throws Exception {
    String seconds = uniqueSeconds();
    server.then(call("run_command", "command", "sleep " + seconds));
    server.then(call("run_command", "command", "sleep " + seconds + "; touch ran"));
    start("--mode ask --allow 'run_command(sleep *)'");
    for (int turn = 1; turn <= 2; turn++) {
      terminal.enter("go");
      if (turn == 2) {
        terminal.await("y once");
        terminal.confirm("y");
      }
      terminal.await("the command", () -> isRunning(seconds));
      terminal.type(ctrl('C'));
      awaitTurns(turn);
      terminal.await("the command's end", () -> !isRunning(seconds));
    }
    assertThat(terminal.count("-- interrupted")).isEqualTo(2);
    turn("still there?");
    assertThat(project.root.resolve("ran")).doesNotExist();
  }

  @Test
  void onlyASecondControlCAtAnEmptyPromptExits() throws Exception {
    stallAfter("Stalled");
    start("");
    terminal.type("a draft" + ctrl('C'));
    terminal.press("x" + ctrl('U') + UP);
    terminal.awaitCursorRow("> a draft");
    terminal.type(ENTER);
    terminal.await("Stalled");
    terminal.type(ctrl('C'));
    awaitTurns(1);

    terminal.type(ctrl('C'));
    terminal.await("Press Ctrl-C again to exit");
    terminal.type(ctrl('C'));
    terminal.awaitCursorRow("$");
  }

  @Test
  void goOnContinuesAfterTheStepCap() throws Exception {
    project.write("a.txt", "alpha\n");
    server.then(call("read_file", "path", "a.txt"), says("It says alpha."));
    start("--max-steps 1");
    turn("read it");
    assertThat(terminal.text()).contains("read  a.txt", "-- stopped", "go on");

    turn("go on");
    assertThat(lastResult()).contains("alpha");
    assertThat(terminal.text()).contains("It says alpha.");
  }

  @Test
  void aServerIsReachableShownAndEndedOnExit() throws Exception {
    Machine.require("python3");
    Machine.require("curl");
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    project.write("page.txt", "served from the job\n");

    String curl = "curl -s --retry 20 --retry-connrefused --retry-delay 1 127.0.0.1:" + port;
    server.then(
        call(
            "run_command",
            "command",
            "python3 -m http.server -b 127.0.0.1 " + port,
            "background",
            true),
        call("run_command", "command", curl + "/page.txt"));
    start("--allow run_command");
    turn("serve it");
    assertThat(lastResult()).contains("served from the job");
    assertThat(terminal.text()).contains("· 1 job ·", "running  job 1");

    long named = terminal.count("http.server");
    terminal.enter("/jobs");
    terminal.await("the list of jobs", () -> terminal.count("http.server") > named);
    terminal.await(IDLE);
    terminal.type(ctrl('D'));
    terminal.awaitCursorRow("$");
    assertThat(terminal.text()).contains("Stopped 1 job.");
    terminal.await("the server's end", () -> !isRunning("" + port));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void controlBOrBgMakesTheCommandAJob(boolean byKey) throws Exception {
    String seconds = uniqueSeconds();
    server.then(call("run_command", "command", "sleep " + seconds));
    start("--mode bypass");
    terminal.enter("go");
    terminal.await("the command", () -> isRunning(seconds));
    if (byKey) {
      terminal.type(ctrl('B'));
    } else {
      terminal.enter("/bg");
    }
    awaitTurns(1);

    assertThat(terminal.text()).contains("· 1 job ·");
    assertThat(isRunning(seconds)).isTrue();
  }

  @Test
  void undoRestoresWhatTheShellDidAndAsksAboutTheUsersLaterEdit() throws Exception {
    project.write("kept.txt", "old\n");
    project.commitAll();
    project.write("untracked.txt", "mine\n");
    server.then(call("run_command", "command", "echo new > kept.txt; rm untracked.txt"));
    start("--mode bypass");
    turn("go");
    assertThat(terminal.text())
        .containsPattern("kept.txt +\\+1 -1 +by shell")
        .containsPattern("untracked.txt +deleted +by shell")
        .contains("/undo restores 2 files");

    confirmUndo();
    terminal.await("the undo", () -> Files.exists(project.root.resolve("untracked.txt")));
    terminal.await(IDLE);
    assertThat(project.read("kept.txt")).isEqualTo("old\n");
    slash("/redo", () -> !Files.exists(project.root.resolve("untracked.txt")));

    project.write("kept.txt", "the user's own\n");
    confirmUndo();
    terminal.await("Overwrite the later edits");
    terminal.type(ESC);
    terminal.await(IDLE);
    assertThat(project.read("kept.txt")).isEqualTo("the user's own\n");
  }

  private void confirmUndo() throws Exception {
    terminal.enter("/undo");
    terminal.await("Leave out kept.txt");
    terminal.confirm("");
  }

  private void slash(String command, Callable<Boolean> done) throws Exception {
    terminal.enter(command);
    terminal.await(command, done);
    terminal.await(IDLE);
  }
}
