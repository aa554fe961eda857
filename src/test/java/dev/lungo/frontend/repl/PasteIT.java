package dev.lungo.frontend.repl;

import static dev.lungo.testing.Tmux.ENTER;
import static dev.lungo.testing.Tmux.ESC;
import static dev.lungo.testing.Tmux.ctrl;
import static dev.lungo.testing.Tmux.paste;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pastes that the terminal does not mark, or whose marks cannot be trusted. */
class PasteIT extends AtTheTerminal {
  @Test
  void aPasteOfAnyFormIsOneMessageAndRunsNothing() throws Exception {
    start("--mode ask");
    expectOneMessage("Why?\n!touch ran\nlast", "Why?\r!touch ran\rlast");
    expectOneMessage("!touch ran\n/exit", "!touch ran\r\n/exit\r\n");
    expectOneMessage("/exit\n!touch ran", "/exit\n!touch ran\n");
    expectOneMessage("!touch ran\nslow\nlink", "!touch", " ran\r", "slow", "\r", "link\r");
    expectOneMessage("a\tred\nb", "a\t" + ESC + "[31mred" + ESC + "[Z" + ctrl('C') + "\rb");
    expectOneMessage("a\n!touch ran", paste("a" + ESC + "[201~\r!touch ran\r"));

    assertThat(project.root).isEmptyDirectory();
    assertThat(terminal.text()).contains("scripted · ask");
  }

  @Test
  void aSlashCommandWaitsForAnEnterOfItsOwn() throws Exception {
    start("--mode ask");
    terminal.type("/mode bypass" + ENTER);
    terminal.await("Enter runs");
    assertThat(terminal.text()).doesNotContain("Mode: bypass");

    terminal.press(ENTER);
    terminal.await("Mode: bypass");
  }

  private void expectOneMessage(String message, String... pieces) throws Exception {
    int before = server.requests().size();
    for (String piece : pieces) {
      terminal.type(piece);
      Thread.sleep(50);
    }
    terminal.await("a paste", () -> terminal.cursorRow().startsWith("> [pasted"));
    assertThat(server.requests()).hasSize(before);
    terminal.press(ENTER);
    awaitTurns(before + 1L);
    assertThat(lastSent()).isEqualTo(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"xterm", "dumb"})
  void aShellCommandWaitsForAnEnterOfItsOwn(String term) throws Exception {
    open(80, 24);
    terminal.enter("TERM=" + term + " " + command(""));
    terminal.await("lungo 0");
    terminal.enter("!touch ran");
    terminal.await("Enter runs");
    assertThat(project.root).isEmptyDirectory();

    terminal.press(ENTER);
    terminal.await("the file", () -> project.root.resolve("ran").toFile().exists());
  }

  @ParameterizedTest
  @ValueSource(strings = {"xterm", "dumb"})
  void aPasteBeforeThePromptAppearsIsKeptAndRunsNothing(String term) throws Exception {
    open(80, 24);
    terminal.enter("echo starting; sleep 1; TERM=" + term + " " + command(""));
    terminal.await("\nstarting");
    terminal.type("!touch ran\rlast line");
    terminal.await("lungo 0");
    terminal.awaitCursorRow("> [pasted 2 lines]");
    terminal.press(ENTER);
    terminal.await("-- done");

    assertThat(server.contents("user")).containsExactly("!touch ran\nlast line");
    assertThat(project.root).isEmptyDirectory();
  }

  @Test
  void aPasteStaysTextAfterTheEditor() throws Exception {
    project.environment.put("EDITOR", "true");
    start("");
    terminal.type(paste("!touch ran\nmore") + ctrl('G'));
    terminal.awaitCursorRow("  more");
    turn("");

    assertThat(lastSent()).isEqualTo("!touch ran\nmore");
    assertThat(project.root).isEmptyDirectory();
  }
}
