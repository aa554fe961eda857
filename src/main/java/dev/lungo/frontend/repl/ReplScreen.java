package dev.lungo.frontend.repl;

import dev.lungo.frontend.repl.dialog.DialogQueue;
import dev.lungo.frontend.repl.input.Composer;
import dev.lungo.frontend.repl.terminal.Console;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.frontend.repl.view.Scrollback;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds the parts of the screen that exist from the start, before the agent has been built. */
final class ReplScreen {
  /** The bell is for a user who has not touched a key for this long. */
  private static final int AWAY_MILLIS = 10_000;

  final Console console;
  final Scrollback out;
  final DialogQueue dialogs;
  final Composer composer;
  final QueuedPrompts queue = new QueuedPrompts();
  private boolean bell = true;

  /** The new wording of the last message, while that message is being rewound. */
  private @Nullable String replacement;

  ReplScreen(Console console) {
    this.console = console;
    this.composer = new Composer(console.environment());
    this.out = new Scrollback(console::print, () -> console.room().columns());
    this.dialogs = new DialogQueue(console, composer, this::ringBell);
  }

  /** Prints a message from lungo itself. Any thread may call it. */
  void tell(String text, TextStyle style) {
    console.post(() -> out.say(text, style));
  }

  /** Takes back the last turn, and then sends this draft in place of its message. */
  void replaceLastMessage(String draft) {
    replacement = draft;
    queue.later.add("/rewind last");
  }

  /** A rewind has taken this message back, or none if it is empty. */
  void rewound(String message) {
    if (!message.isEmpty() && replacement != null) {
      queue.later.addFirst(replacement);
      replacement = null;
    } else if (!message.isEmpty()) {
      composer.restore(List.of(composer.draftOf(message)));
    }
  }

  /** No work is left. If the user has refused a rewind, the new wording returns to the draft. */
  void becameIdle() {
    if (replacement != null) {
      composer.restore(List.of(replacement));
      replacement = null;
    }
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
