package dev.lungo.frontend.repl;

import static dev.lungo.testing.Tmux.BACKSPACE;
import static dev.lungo.testing.Tmux.DOWN;
import static dev.lungo.testing.Tmux.ENTER;
import static dev.lungo.testing.Tmux.ESC;
import static dev.lungo.testing.Tmux.LEFT;
import static dev.lungo.testing.Tmux.UP;
import static dev.lungo.testing.Tmux.ctrl;
import static dev.lungo.testing.Tmux.paste;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class TypingIT extends AtTheTerminal {
  @Test
  void keysTypedWhileTheJvmStartsAreKept() throws Exception {
    open(80, 24);
    terminal.enter("echo starting; until [ -e go ]; do sleep 0.1; done; " + command(""));
    terminal.await("\nstarting");
    terminal.type("first message" + ENTER);
    terminal.await("first message");
    project.write("go", "");

    awaitTurns(1);
    assertThat(lastSent()).isEqualTo("first message");
  }

  @Test
  void aPasteIsOnePlaceholderAndIsSentOnlyByEnter() throws Exception {
    project.write("private.txt", "not for the model");
    start("");
    terminal.type(paste("one\r\n\ttwo @private.txt\r\n/exit\r\n"));
    terminal.awaitCursorRow("> [pasted 3 lines]");
    assertThat(server.requests()).isEmpty();

    turn("");
    assertThat(lastSent()).isEqualTo("one\n\ttwo @private.txt\n/exit");
    assertThat(terminal.text()).containsOnlyOnce("> [pasted 3 lines]").doesNotContain("two");
  }

  @Test
  void theRealCursorFollowsWideCharacters() throws Exception {
    start("");
    terminal.type("你好世界");
    terminal.type(LEFT + BACKSPACE);
    terminal.awaitCursorRow("> 你好界");
    awaitColumn(6);

    terminal.press(ctrl('C') + "✅⚡中x" + ESC + "[H");
    terminal.awaitCursorRow("> ✅⚡中x");
    awaitColumn(2);
    terminal.type(ESC + "[F");
    awaitColumn(9);
    terminal.type(BACKSPACE.repeat(4));
    terminal.awaitCursorRow(">");
    awaitColumn(2);
  }

  private void awaitColumn(int column) throws Exception {
    terminal.await("column " + column, () -> terminal.variable("cursor_x").equals("" + column));
  }

  @Test
  void whatIsTypedArrivesExactly() throws Exception {
    start("--mode bypass");
    turn("hello");
    turn("wow!! it's C:\\new\\dir != \\d+");
    assertThat(lastSent()).isEqualTo("wow!! it's C:\\new\\dir != \\d+");

    terminal.confirm("!he");
    terminal.await("exit 127");
    terminal.await(IDLE);
    turn("one" + ctrl('J') + "two" + ESC + ENTER + "three");
    assertThat(String.join("\n", server.contents("user"))).contains("The user ran `he`");
    assertThat(lastSent()).endsWith("one\ntwo\nthree");
  }

  @Test
  void aMentionCompletesAndAttachesTheFileUpToACap() throws Exception {
    project.write("src/pay/card_gateway.py", "FEE = 3\nRETRIES = 2\n");
    project.write("big notes.txt", "a line of notes\n".repeat(50_000));
    project.write(".gitignore", "build\n");
    project.write("build/gateway.py", "");
    start("");
    terminal.type("why does @gatew");
    terminal.await("src/pay/card_gateway.py    2 lines · Tab attaches");
    assertThat(terminal.text()).doesNotContain("build/gateway.py");
    terminal.type("\t");
    terminal.awaitCursorRow("> why does @src/pay/card_gateway.py");
    terminal.type("fail? @big");
    terminal.await("big notes.txt");
    turn("\t");

    assertThat(String.join("\n", server.contents("user")))
        .contains("why does @src/pay/card_gateway.py fail? @\"big notes.txt\"")
        .contains("RETRIES = 2", "a line of notes", "offset")
        .hasSizeLessThan(200_000);
  }

  @Test
  void historyOutlivesTheProgramAndCanBeSearched() throws Exception {
    project.environment.put("OPENAI_API_KEY", "t0ken-that-stays-here");
    start("");
    turn("fix the cart");
    turn("the token is t0ken-that-stays-here");
    terminal.confirm("!echo STRIPE=Zq81xT0pLm44 > .env; echo wrote$?");
    terminal.await("wrote0");
    turn("write the docs");
    exit();
    assertThat(project.sh("cat ~/.local/share/lungo/history/*"))
        .contains("the token is")
        .doesNotContain("t0ken", "Zq81");

    start("");
    terminal.type(UP + UP);
    terminal.awaitCursorRow("> write the docs");
    terminal.type(DOWN + DOWN + ctrl('R'));
    terminal.await("History:");
    terminal.type("cart");
    terminal.await("› fix the cart");
    terminal.type(ENTER);
    terminal.awaitCursorRow("> fix the cart");
  }

  @Test
  void theEditorGetsTheDraftWithItsPastesAndTheKeyboard() throws Exception {
    Path editor = project.write("editor", "echo editing; read more; echo \"$more\" >> \"$1\"\n");
    project.environment.put("EDITOR", "sh " + editor);
    start("");
    terminal.type("see " + paste("a\nb\n") + ctrl('G'));
    terminal.await("editing");
    terminal.enter("typed in the editor");
    terminal.awaitCursorRow("  typed in the editor");

    turn("");
    assertThat(lastSent()).isEqualTo("see a\nb\ntyped in the editor");
  }

  @Test
  void commandsCompleteAndAnUnknownOneIsRefusedWithASuggestion() throws Exception {
    start("");
    terminal.enter("/hlep");
    terminal.await("There is no command /hlep. Did you mean /help?");
    terminal.type("/hel");
    terminal.await("Show the commands and keys");
    terminal.confirm("\t");
    terminal.await("Leave, and stop all jobs");
    assertThat(server.requests()).isEmpty();

    terminal.await(IDLE);
    turn("/etc/hosts is what?");
    assertThat(lastSent()).isEqualTo("/etc/hosts is what?");
  }

  @Test
  void clearStartsAnotherConversationAndResumeBringsTheOldOneBack() throws Exception {
    start("");
    turn("the first topic");
    terminal.enter("clear");
    terminal.await("> clear");
    terminal.await(IDLE);
    turn("the second topic");
    assertThat(server.contents("user")).containsExactly("the second topic");
    terminal.enter("quit");
    terminal.awaitCursorRow("$");

    terminal.enter(command("--resume"));
    terminal.await("Enter picks");
    terminal.confirm("first");
    terminal.await("its end, shown again", () -> terminal.count("> the first topic") == 2);
    terminal.await(IDLE);
    turn("more");
    assertThat(server.contents("user")).containsExactly("the first topic", "more");
  }

  @Test
  void shiftTabChangesTheMode() throws Exception {
    start("--mode ask");
    terminal.type(ESC + "[Z");
    terminal.await("scripted · accept-edits");
  }
}
