package dev.lungo.frontend.repl;

import static dev.lungo.testing.Tmux.ENTER;
import static dev.lungo.testing.Tmux.ctrl;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class UserShellCommandIT extends AtTheTerminal {
  private String whatTheModelIsTold() throws Exception {
    terminal.await(IDLE);
    turn("and now?");
    return String.join("\n", server.contents("user"));
  }

  @Test
  void gitAddAsksAboutEachHunkAndTheModelIsToldWhatWasPrinted() throws Exception {
    project.write("a.txt", "old\n");
    project.commitAll();
    project.write("a.txt", "new\n");
    start("");
    terminal.confirm("!git add -p");
    terminal.await("Stage this hunk");
    terminal.enter("y");

    assertThat(whatTheModelIsTold())
        .contains("The user ran `git add -p`", "-old\n+new\n", "[exit 0]")
        .doesNotContain("\033", "\r");
    assertThat(project.sh("git diff --cached --name-only")).contains("a.txt");
  }

  @Test
  void neitherAPasswordNorAKnownSecretNorAFullScreenReachesTheModel() throws Exception {
    project.write(".env", "API_TOKEN=Zq81xT0pLm44Zq81xT0pLm44\n");
    project.write(
        "ask",
        """
        stty -echo; echo Password; read word </dev/tty; echo "length ${#word}"
        cat .env; printf '\\033[?1049hfull screen\\033[?1049l10%%\\r100%%'
        """);
    start("");
    terminal.confirm("!sh ask");
    terminal.await("Password");
    terminal.enter("hunter2");

    assertThat(whatTheModelIsTold())
        .contains("length 7", "API_TOKEN=", "\n100%\n")
        .doesNotContain("hunter2", "Zq81", "full screen");
    assertThat(terminal.text()).contains("\n100%\n");
  }

  @Test
  void itFollowsAResizeAndCtrlCEndsItAndUnreadKeysGoToTheDraft() throws Exception {
    project.write(
        "wait", "trap 'stty size' WINCH; echo waiting; until [ -e go ]; do sleep 0.1; done");
    start("");
    terminal.confirm("!sh wait");
    terminal.await("waiting");
    terminal.resize(60, 20);
    terminal.await("20 60");
    terminal.type(ctrl('C'));
    terminal.await("exit 130");
    terminal.await(IDLE);

    terminal.confirm("!sh wait");
    terminal.await("the second run", () -> terminal.count("waiting") == 2);
    terminal.type("next one");
    terminal.await("next one");
    project.write("go", "");
    terminal.awaitCursorRow("> next one");
  }

  @Test
  void ctrlBackslashEndsACommandThatIgnoresCtrlC() throws Exception {
    String seconds = uniqueSeconds();
    start("");
    terminal.confirm("!trap '' INT; echo stuck-$?; sleep " + seconds);
    terminal.await("its start", () -> isRunning(seconds));
    terminal.type(ctrl('\\'));

    assertThat(whatTheModelIsTold()).contains("stuck-0").doesNotContain("[exit 0]");
    assertThat(isRunning(seconds)).isFalse();
  }

  @Test
  void anAliasOfTheUsersWorksAndWhatIsLeftRunningEndsWithLungo() throws Exception {
    Files.writeString(project.home.resolve(".bashrc"), "alias greet='echo hello,'\n");
    String seconds = uniqueSeconds();
    open(80, 24);
    terminal.enter("SHELL=bash " + command(""));
    terminal.await(IDLE);
    terminal.confirm("!greet you; sleep " + seconds + " &");
    terminal.await("hello, you");
    terminal.await(IDLE);
    terminal.await("the background command", () -> isRunning(seconds));
    exit();

    terminal.await("its end", () -> !isRunning(seconds));
    terminal.type("echo echoed-$?" + ENTER);
    terminal.await("echo echoed-$?\nechoed-0");
  }
}
