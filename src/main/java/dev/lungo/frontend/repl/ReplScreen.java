package dev.lungo.frontend.repl;

import dev.lungo.frontend.repl.dialog.DialogQueue;
import dev.lungo.frontend.repl.input.Composer;
import dev.lungo.frontend.repl.terminal.Console;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.frontend.repl.view.Scrollback;
import java.io.IOException;

/** The parts of the screen that are there from the first moment, before any agent is. */
final class ReplScreen {
  /** The bell is for a user who has not touched a key for this long. */
  private static final int AWAY_MILLIS = 10_000;

  final Console console;
  final Scrollback out;
  final DialogQueue dialogs;
  final Composer composer = new Composer();
  final QueuedPrompts outbox = new QueuedPrompts();
  private boolean bell = true;
  private long lastKey;

  ReplScreen(Console console) {
    this.console = console;
    this.out = new Scrollback(console::print, () -> console.room().columns());
    this.dialogs = new DialogQueue(console, this::callUser);
  }

  /** Prints lungo's own words, from any thread. */
  void tell(String text, TextStyle ink) {
    console.post(() -> out.say(text, ink));
  }

  void setBell(boolean on) {
    bell = on;
  }

  void keyPressed() {
    lastKey = console.now();
  }

  /** Rings the bell, if the user seems to be looking elsewhere. */
  void callUser() throws IOException {
    if (bell && console.now() - lastKey >= AWAY_MILLIS) {
      console.bell();
    }
  }
}
