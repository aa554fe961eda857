package dev.lungo.history.undo;

import dev.lungo.platform.files.TextFile;
import java.time.Duration;

/**
 * The limits on what undo keeps.
 *
 * @param files the most files and folders in a snapshot
 * @param bytes the most content in a snapshot; the caps of the store are multiples of it
 * @param keep how long a turn can be undone
 */
record UndoLimits(int files, long bytes, Duration keep) {
  static final int FILE_BYTES = TextFile.MOST_BYTES;
  static final int IGNORED_FILE_BYTES = 1 << 20;

  long generationBytes() {
    return 2 * bytes;
  }

  long storeBytes() {
    return 8 * bytes;
  }
}
