package dev.lungo.frontend.repl.dialog;

import dev.lungo.frontend.repl.terminal.KeyPress;
import java.util.OptionalLong;

/**
 * Decides whether a key is meant for the open dialog. A dialog never takes the keyboard from a
 * draft, however long the user pauses: they send the draft, empty it, or press Tab. An Enter that
 * is held down answers nothing. Times are in milliseconds.
 */
final class DialogFocus {
  /** The user cannot have seen and understood a change on the screen in less than this. */
  private static final int REACTION_MILLIS = 400;

  /** Longer than the delay before a key that is held down begins to repeat. */
  private static final int REPEAT_MILLIS = 700;

  private static final long NEVER = Integer.MIN_VALUE;

  private long focusFrom;
  private long enterFrom;
  private long answeredAt = NEVER;
  private boolean overDraft;
  private boolean requested;

  /** A dialog is now shown. One that an answer has led to keeps the focus. */
  void opened(long now, boolean unexpected) {
    overDraft &= !unexpected && now - answeredAt < REPEAT_MILLIS;
    requested = false;
    focusFrom = unexpected ? now + REACTION_MILLIS : now;
    enterFrom = Math.max(enterFrom, now + REACTION_MILLIS);
  }

  /** The user has opened the dialog with a key, and so needs no protection from it. */
  void request(long now) {
    moveToDialog(now);
    requested = true;
    enterFrom = now;
  }

  void moveToDialog(long now) {
    overDraft = true;
    focusFrom = Math.min(focusFrom, now);
  }

  void typedInDraft(long now) {
    overDraft = false;
    focusFrom = now + REACTION_MILLIS;
  }

  void answered(long now) {
    answeredAt = requested ? NEVER : now;
  }

  boolean isOnDialog(long now, boolean hasDraft) {
    return now >= focusFrom && (overDraft || !hasDraft);
  }

  boolean takesEnter(long now) {
    return now >= enterFrom;
  }

  /**
   * Must be given every key. Returns true for an Enter that comes too soon after a dialog has
   * opened, or that may be a repeat of the one that opened or answered it.
   */
  boolean ignores(KeyPress key, long now, boolean dialogOpen) {
    boolean enter =
        key.name() == KeyPress.Name.ENTER
            || (key.name() == KeyPress.Name.LINE && key.text().isEmpty());
    boolean ignored = enter && !takesEnter(now) && (dialogOpen || answeredAt != NEVER);
    if (!key.inBurst()) {
      enterFrom = enter ? now + REPEAT_MILLIS : now;
    }
    if (!ignored) {
      answeredAt = NEVER;
    }
    return ignored;
  }

  /** When the dialog will next look different, although no key is pressed. */
  OptionalLong nextChange(long now) {
    long next = focusFrom > now ? focusFrom : enterFrom;
    return next > now ? OptionalLong.of(next) : OptionalLong.empty();
  }
}
