package dev.lungo.frontend.repl.dialog;

import dev.lungo.frontend.repl.input.EditBuffer;
import dev.lungo.frontend.repl.terminal.KeyPress;
import dev.lungo.frontend.repl.terminal.LiveFrame;
import dev.lungo.frontend.repl.text.TextStyle;

/** Asks for one line of text. */
public final class TextField extends Dialog<String> {
  private final boolean secret;
  private final EditBuffer draft = new EditBuffer();

  private TextField(String label, boolean secret) {
    super(label + ":");
    this.secret = secret;
  }

  public static TextField of(String label) {
    return new TextField(label, false);
  }

  /** A field whose text never reaches the screen. */
  public static TextField secret(String label) {
    return new TextField(label, true);
  }

  @Override
  boolean isSecret() {
    return secret;
  }

  @Override
  boolean press(KeyPress key) {
    draft.press(key);
    if (key.name() == KeyPress.Name.ENTER || key.name() == KeyPress.Name.LINE) {
      answer(draft.text().strip());
    }
    return true;
  }

  @Override
  LiveFrame frame(LiveFrame.Room room, boolean takesEnter) {
    return draft.frame(
        TextStyle.BOLD.of("  " + title + " "),
        text -> secret ? "*".repeat(text.length()) : text,
        room);
  }
}
