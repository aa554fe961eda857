package dev.lungo.frontend.repl.terminal;

import java.io.IOException;

/**
 * Decides when drawing goes on after a resize. It waits for the terminal to say where the cursor
 * is. If live rows have gone off the top, where they cannot be erased, it waits a while longer for
 * the terminal to grow again, unless there is something new to show.
 */
final class ResizeHandler {
  static final long NEVER = Long.MAX_VALUE;

  /** For 250 ms after one resize, tmux carries further ones out without telling of them. */
  private static final int SETTLE_MILLIS = 350;

  private static final int REPORT_MILLIS = 2000;
  private static final int REGROWTH_MILLIS = 5000;

  private final TerminalOutput display;
  private int reportsAwaited;
  private long settled;
  private long due = NEVER;

  ResizeHandler(TerminalOutput display) {
    this.display = display;
  }

  void begin(long now) throws IOException {
    display.beginResize();
    reportsAwaited++;
    settled = now + SETTLE_MILLIS;
    due = now + REPORT_MILLIS;
  }

  void report(CursorPosition cursor, long now) throws IOException {
    if (reportsAwaited > 0) {
      boolean clean = display.locate(cursor);
      if (--reportsAwaited == 0) {
        due = clean ? settled : now + REGROWTH_MILLIS;
      }
    }
  }

  /** The user has typed, and must see it. */
  void hurry() {
    if (due != NEVER && reportsAwaited == 0) {
      due = settled;
    }
  }

  /** Lets drawing go on if it is time, and returns when to ask again. */
  long check(long now) throws IOException {
    if (display.hasNewLines()) {
      hurry();
    }
    if (now >= due) {
      reportsAwaited = 0;
      due = NEVER;
      display.endResize();
    }
    return due;
  }
}
