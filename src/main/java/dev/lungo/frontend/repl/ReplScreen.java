package dev.lungo.frontend.repl;

import dev.lungo.frontend.repl.dialog.DialogQueue;
import dev.lungo.frontend.repl.input.Composer;
import dev.lungo.frontend.repl.terminal.Console;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.frontend.repl.view.Scrollback;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Holds the parts of the screen that exist from the start, before the agent has been built. */
final class ReplScreen {
  /** The bell is for a user who has not touched a key for this long. */
  private static final int AWAY_MILLIS = 10_000;

  final Console console;
  final Scrollback out;
  final DialogQueue dialogs;
  final Composer composer = new Composer();
  final QueuedPrompts queue = new QueuedPrompts();
  private boolean bell = true;

  ReplScreen(Console console) {
    this.console = console;
    this.out = new Scrollback(console::print, () -> console.room().columns());
    this.dialogs = new DialogQueue(console, composer, this::ringBell);
  }

  /** Prints a message from lungo itself. Any thread may call it. */
  void tell(String text, TextStyle style) {
    console.post(() -> out.say(text, style));
  }

  /**
   * Shows lines in the user's pager, or prints them if there is none, and waits until it is closed.
   * Not for the console's thread.
   */
  void page(List<StyledLine> lines) throws InterruptedException {
    CountDownLatch closed = new CountDownLatch(1);
    Console.Task show =
        () -> {
          if (console.room().plain()) {
            out.print(lines);
          } else {
            PagerAndEditor.page(lines, this);
          }
          closed.countDown();
        };
    console.post(console.room().plain() ? show : () -> console.withKeyboard(show));
    closed.await();
  }

  void setBell(boolean on) {
    bell = on;
  }

  /** Rings the bell, if the user seems to be looking elsewhere. */
  void ringBell() throws IOException {
    if (bell && console.idleMillis() >= AWAY_MILLIS) {
      console.bell();
    }
  }
}
