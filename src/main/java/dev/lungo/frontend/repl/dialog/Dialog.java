package dev.lungo.frontend.repl.dialog;

import dev.lungo.frontend.repl.terminal.KeyPress;
import dev.lungo.frontend.repl.terminal.LiveFrame;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A question whose answer is a {@code T}. It is used only on the console's thread. */
public abstract class Dialog<T> {
  final CompletableFuture<Optional<T>> answer = new CompletableFuture<>();

  Dialog() {}

  /** Takes a key that does not cancel. Returns false if the key belongs to the draft instead. */
  abstract boolean press(KeyPress key);

  abstract LiveFrame frame(LiveFrame.Room room);

  /** Whether the user must have stopped typing before a key counts as an answer. */
  boolean waitsForQuiet() {
    return false;
  }

  boolean isSecret() {
    return false;
  }

  final void answer(T value) {
    answer.complete(Optional.of(value));
  }

  final void dismiss() {
    answer.complete(Optional.empty());
  }
}
