package dev.lungo.frontend.repl.dialog;

import dev.lungo.frontend.repl.input.Composer;
import dev.lungo.frontend.repl.terminal.Console;
import dev.lungo.frontend.repl.terminal.KeyPress;
import dev.lungo.frontend.repl.terminal.LiveFrame;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;

/**
 * The dialogs that are open, of which the oldest is shown. Other threads {@link #ask} and block, so
 * a run of questions reads as straight-line code. {@link DialogFocus} decides whether a key is
 * meant for the dialog or for the draft.
 */
public final class DialogQueue {
  private final Console console;
  private final Composer draft;
  private final Console.Task whenOpened;
  private final Deque<Dialog<?>> open = new ArrayDeque<>();
  private final DialogFocus focus = new DialogFocus();
  private boolean closed;

  /** {@code whenOpened} runs when another thread has begun to wait for the user. */
  public DialogQueue(Console console, Composer draft, Console.Task whenOpened) {
    this.console = console;
    this.draft = draft;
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

  /**
   * Opens a dialog that a key has asked for, from the console's thread. It has the focus at once.
   * {@code then} runs there, if it is answered.
   */
  public <T> void open(Dialog<T> dialog, Consumer<T> then) throws IOException {
    dialog.answer.thenAccept(answer -> answer.ifPresent(then));
    show(dialog);
    focus.request(console.now());
  }

  public boolean isOpen() {
    return !open.isEmpty();
  }

  /** Must be given every key. Returns false if no dialog takes it, so that it goes to the draft. */
  public boolean press(KeyPress key) throws IOException {
    Dialog<?> dialog = open.peek();
    long typedAt = console.now() - key.delayMillis();
    if (focus.ignores(key, typedAt, dialog != null)) {
      return true;
    } else if (dialog == null) {
      return false;
    } else if (key.cancels()) {
      dialog.dismiss();
    } else if (!focus.isOnDialog(typedAt, hasDraft())) {
      return pressBesideDialog(key);
    } else if (!dialog.press(key)) {
      draft.append(dialog.takeStrayText());
      if (dialog.answer.isDone()) {
        remove(dialog);
      }
      return pressBesideDialog(key);
    }
    if (dialog.answer.isDone()) {
      focus.answered(typedAt);
      remove(dialog);
    }
    return true;
  }

  private boolean pressBesideDialog(KeyPress key) {
    if (draft.complete(key)) {
      return true;
    } else if (key.name() == KeyPress.Name.TAB) {
      if (!key.inBurst()) {
        focus.moveToDialog(console.now());
      }
      return true;
    }
    focus.typedInDraft(console.now());
    return false;
  }

  /** Cancels every dialog, now and later, because the input has ended. */
  public void close() {
    closed = true;
    open.forEach(Dialog::dismiss);
  }

  /**
   * Draws the open dialog. Until it has the focus, only its title is shown, above the draft.
   *
   * @param queued the messages that wait to be sent
   */
  public LiveFrame frame(LiveFrame.Room room, List<StyledLine> queued) {
    Dialog<?> dialog = open.element();
    long now = console.now();
    focus.nextChange(now).ifPresent(time -> console.redrawIn(time - now));
    if (focus.isOnDialog(now, hasDraft())) {
      LiveFrame frame = dialog.frame(room, focus.takesEnter(now));
      boolean noted = hasDraft() && frame.rows().size() < room.rows();
      List<StyledLine> note = List.of(TextStyle.DIM.of("  (your draft is kept)"));
      return room.plain() ? frame : frame.between(queued, noted ? note : List.of(), room);
    } else if (room.plain()) {
      return hasDraft() ? draft.plainFrame() : LiveFrame.EMPTY;
    }
    List<StyledLine> above = new ArrayList<>(queued);
    above.add(TextStyle.BOLD.of("  " + dialog.title));
    String hint = hasDraft() ? "  Tab to answer · Enter sends your draft first" : "";
    return draft.frame(room.less(2)).between(above, List.of(TextStyle.NOTABLE.of(hint)), room);
  }

  private boolean hasDraft() {
    return !draft.text().isEmpty();
  }

  private void show(Dialog<?> dialog) throws IOException {
    if (closed) {
      dialog.dismiss();
      return;
    }
    open.add(dialog);
    dialog.overflow(console.room()).forEach(console::print);
    if (open.size() == 1) {
      focus.opened(console.now(), dialog.isUnexpected());
    }
    if (dialog.isSecret()) {
      console.hideTyping(true);
    }
  }

  private void remove(Dialog<?> dialog) throws IOException {
    boolean shown = dialog.equals(open.peek());
    if (!open.remove(dialog)) {
      return;
    }
    if (dialog.answer.getNow(Optional.empty()).isEmpty()) {
      draft.append(dialog.takeStrayText());
    }
    if (dialog.isSecret()) {
      console.hideTyping(false);
    }
    if (shown && !open.isEmpty()) {
      focus.opened(console.now(), true);
    }
  }
}
