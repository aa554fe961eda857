package dev.lungo.history.undo;

import java.time.Duration;

/**
 * The limits on what undo keeps.
 *
 * @param files the most files and folders in a snapshot
 * @param bytes the most content in a snapshot; the caps of the store are multiples of it
 * @param keep how long a turn can be undone
 */
record UndoLimits(int files, long bytes, Duration keep) {
  /** Past this size, the next turn starts a new generation. */
  long generationBytes() {
    return 2 * bytes;
  }

  /** What a generation may grow to within a turn. Two of them fit in the store. */
  long generationCap() {
    return 7 * bytes / 2;
  }

  long storeBytes() {
    return 8 * bytes;
  }
}
