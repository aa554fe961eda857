package dev.lungo.frontend.repl.dialog;

import dev.lungo.frontend.repl.terminal.Console;
import dev.lungo.frontend.repl.terminal.KeyPress;
import dev.lungo.frontend.repl.terminal.LiveFrame;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The dialogs that are open, of which the oldest is shown. Other threads {@link #ask} and block, so
 * a run of questions reads as straight-line code.
 */
public final class DialogQueue {
  /** A letter answers a question only after this long without typing. */
  private static final int QUIET_MILLIS = 1000;

  /** A question takes no answer before it has been visible for this long. */
  private static final int MIN_VISIBLE_MILLIS = 400;

  private final Console console;
  private final Console.Task whenOpened;
  private final Deque<Dialog<?>> open = new ArrayDeque<>();
  private long listensFrom;
  private boolean closed;

  /** {@code whenOpened} runs when another thread has begun to wait for the user. */
  public DialogQueue(Console console, Console.Task whenOpened) {
    this.console = console;
    this.whenOpened = whenOpened;
  }

  /** Waits for the answer, which is empty if the user cancels. Not for the console's thread. */
  public <T> Optional<T> ask(Dialog<T> dialog) throws InterruptedException {
    console.post(() -> show(dialog));
    console.post(whenOpened);
    try {
      return dialog.answer.get();
    } catch (ExecutionException impossible) {
      throw new IllegalStateException(impossible);
    } finally {
      console.post(() -> remove(dialog));
    }
  }

  /** Opens a dialog from the console's thread. {@code then} runs there, if it is answered. */
  public <T> void open(Dialog<T> dialog, Consumer<T> then) throws IOException {
    dialog.answer.thenAccept(answer -> answer.ifPresent(then));
    show(dialog);
  }

  public boolean isOpen() {
    return !open.isEmpty();
  }

  /** Must be given every key. Returns false if no dialog takes it, so that it goes to the draft. */
  public boolean press(KeyPress key) throws IOException {
    Dialog<?> dialog = open.peek();
    boolean taken = dialog != null && key.cancels();
    if (dialog != null && taken) {
      dialog.dismiss();
    } else if (dialog != null && isListening(dialog)) {
      taken = dialog.press(key);
    }
    listensFrom = console.now() + QUIET_MILLIS;
    if (dialog != null && dialog.answer.isDone()) {
      remove(dialog);
    }
    return taken;
  }

  /** Cancels every dialog, now and later, because the input has ended. */
  public void close() {
    closed = true;
    open.forEach(Dialog::dismiss);
  }

  /**
   * Draws the open dialog. A question shows its answers only once it accepts one. Until then, the
   * user goes on typing in {@code draft}.
   */
  public LiveFrame frame(
      LiveFrame.Room room, Function<LiveFrame.Room, LiveFrame> draft, boolean hasDraft) {
    Dialog<?> dialog = open.element();
    if (dialog instanceof ChoiceQuestion question && !isListening(dialog)) {
      console.redrawIn(listensFrom - console.now());
      List<StyledLine> waiting =
          List.of(question.title().plus(TextStyle.DIM.of("  (answer when you stop typing)")));
      return room.plain()
          ? LiveFrame.EMPTY
          : draft.apply(room.less(1)).between(waiting, List.of(), room);
    }
    List<StyledLine> note =
        hasDraft && dialog.waitsForQuiet()
            ? List.of(TextStyle.DIM.of("  (your draft is kept)"))
            : List.of();
    return dialog.frame(room).between(List.of(), note, room);
  }

  private boolean isListening(Dialog<?> dialog) {
    return !dialog.waitsForQuiet() || console.now() >= listensFrom;
  }

  private void show(Dialog<?> dialog) throws IOException {
    if (closed) {
      dialog.dismiss();
      return;
    }
    open.add(dialog);
    listensFrom = Math.max(listensFrom, console.now() + MIN_VISIBLE_MILLIS);
    if (dialog.isSecret()) {
      console.hideTyping(true);
    }
  }

  private void remove(Dialog<?> dialog) throws IOException {
    if (open.remove(dialog) && dialog.isSecret()) {
      console.hideTyping(false);
    }
  }
}
