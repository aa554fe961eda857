package dev.lungo.repl.dialog;

import dev.lungo.repl.input.Draft;
import dev.lungo.repl.terminal.Frame;
import dev.lungo.repl.terminal.Key;
import dev.lungo.repl.text.Ink;

/** Asks for one line of text. */
public final class Field extends Dialog<String> {
  private final String label;
  private final boolean secret;
  private final Draft draft = new Draft();

  private Field(String label, boolean secret) {
    this.label = label;
    this.secret = secret;
  }

  public static Field of(String label) {
    return new Field(label, false);
  }

  /** A field whose text never reaches the screen. */
  public static Field secret(String label) {
    return new Field(label, true);
  }

  @Override
  boolean isSecret() {
    return secret;
  }

  @Override
  boolean press(Key key) {
    draft.press(key);
    if (key.name() == Key.Name.ENTER || key.name() == Key.Name.LINE) {
      answer(draft.text().strip());
    }
    return true;
  }

  @Override
  Frame frame(Frame.Room room) {
    return draft.frame(
        Ink.BOLD.of("  " + label + ": "), text -> secret ? "*".repeat(text.length()) : text, room);
  }
}
