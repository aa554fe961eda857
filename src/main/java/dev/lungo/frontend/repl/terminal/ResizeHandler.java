package dev.lungo.frontend.repl.terminal;

import java.io.IOException;

/**
 * Decides when drawing resumes after a resize. It waits for the terminal to report the cursor
 * position. Live rows that have gone off the top cannot be erased, so in that case it waits a while
 * longer for the terminal to grow again, unless there is something new to show.
 */
final class ResizeHandler {
  static final long NEVER = Long.MAX_VALUE;

  /** For 250 ms after one resize, tmux applies further ones without sending a signal. */
  private static final int SETTLE_MILLIS = 350;

  private static final int REPORT_MILLIS = 2000;
  private static final int REGROWTH_MILLIS = 5000;

  private final TerminalOutput output;
  private int reportsAwaited;
  private long settled;
  private long due = NEVER;

  ResizeHandler(TerminalOutput output) {
    this.output = output;
  }

  void begin(long now) throws IOException {
    output.beginResize();
    reportsAwaited++;
    settled = now + SETTLE_MILLIS;
    due = now + REPORT_MILLIS;
  }

  void report(CursorPosition cursor, long now) throws IOException {
    if (reportsAwaited > 0) {
      boolean clean = output.locate(cursor);
      if (--reportsAwaited == 0) {
        due = clean ? settled : now + REGROWTH_MILLIS;
      }
    }
  }

  /** Cuts the wait short, because there is something new that the user must see. */
  void hurry() {
    if (due != NEVER && reportsAwaited == 0) {
      due = settled;
    }
  }

  /** Resumes drawing if it is time, and returns when to check again. */
  long check(long now) throws IOException {
    if (output.hasNewLines()) {
      hurry();
    }
    if (now >= due) {
      reportsAwaited = 0;
      due = NEVER;
      output.endResize();
    }
    return due;
  }
}
