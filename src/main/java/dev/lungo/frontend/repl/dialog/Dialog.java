package dev.lungo.frontend.repl.dialog;

import dev.lungo.frontend.repl.terminal.KeyPress;
import dev.lungo.frontend.repl.terminal.LiveFrame;
import dev.lungo.frontend.repl.text.StyledLine;
import java.text.Normalizer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A question whose answer is a {@code T}. It is used only on the console's thread. */
public abstract class Dialog<T> {
  final CompletableFuture<Optional<T>> answer = new CompletableFuture<>();
  final String title;

  Dialog(String title) {
    this.title = title;
  }

  /** Takes a key that does not cancel. Returns false if the key belongs to the draft instead. */
  abstract boolean press(KeyPress key);

  /** {@code takesEnter} is false while Enter would be ignored, as the key may be held down. */
  abstract LiveFrame frame(LiveFrame.Room room, boolean takesEnter);

  /** What is printed to the scrollback as it opens, because its frame has no room for it. */
  List<StyledLine> overflow(LiveFrame.Room room) {
    return List.of();
  }

  /** Removes and returns text that was typed here but seems meant for the draft. */
  String takeStrayText() {
    return "";
  }

  /** Whether it opens at a moment that the user cannot foresee. */
  boolean isUnexpected() {
    return false;
  }

  boolean isSecret() {
    return false;
  }

  /** The text stripped, with ASCII for the full-width letters and digits of an input method. */
  static String halfWidth(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFKC).strip();
  }

  /** Whether a line is meant for the model, and is not a command. */
  static boolean isOwnWords(String text) {
    return !text.isBlank() && !text.startsWith("/") && !text.startsWith("!");
  }

  final void answer(T value) {
    answer.complete(Optional.of(value));
  }

  final void dismiss() {
    answer.complete(Optional.empty());
  }
}
