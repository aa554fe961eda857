package dev.lungo.builtin.files;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Turn;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** What the model of one conversation knows of each file, judged by content and never by date. */
final class ReadTracker {
  private static final int MOST_MISSES = 2;

  private final Map<Path, Look> looks = new HashMap<>();
  private final Map<Path, Integer> misses = new HashMap<>();
  private int generation;

  /** One version of a file, and how much of it the model has been shown. */
  private static final class Look {
    final long fingerprint;
    final BitSet lines = new BitSet();
    boolean whole;

    /** The reply whose call showed the last of it. That reply was written without knowing it. */
    String reply = "";

    Look(long fingerprint) {
      this.fingerprint = fingerprint;
    }
  }

  static ReadTracker in(Turn turn) {
    ReadTracker seen = turn.transcript().state(ReadTracker.class, ReadTracker::new);
    seen.catchUp(turn.transcript().generation());
    return seen;
  }

  /** A compaction takes text out of the model's sight, even text that it was just about to get. */
  private synchronized void catchUp(int now) {
    if (generation != now) {
      generation = now;
      for (Look look : looks.values()) {
        look.lines.clear();
        look.whole = false;
      }
    }
  }

  static long fingerprint(byte[] bytes) {
    CRC32 one = new CRC32();
    CRC32C other = new CRC32C();
    one.update(bytes);
    other.update(bytes);
    return one.getValue() << 32 | other.getValue();
  }

  /** The model was shown some lines, out of {@code total}, of a version of a file. */
  synchronized void read(Path file, long fingerprint, BitSet lines, int total, Turn turn) {
    misses.remove(file);
    Look look = looks.get(file);
    if (look == null || look.fingerprint != fingerprint) {
      look = new Look(fingerprint);
      looks.put(file, look);
    }
    look.lines.or(lines);
    if (!look.whole && look.lines.cardinality() == total) {
      look.whole = true;
      look.reply = reply(turn);
    }
  }

  /** The model changed a file. It knows the new version if it wrote it all, or knew the old. */
  synchronized void changed(Effect.Edit edit, boolean wroteAll) {
    misses.remove(edit.path());
    Look old = looks.get(edit.path());
    byte[] before = edit.before();
    Look look = new Look(fingerprint(edit.after()));
    if (wroteAll) {
      look.whole = true;
    } else if (old != null && before != null && old.fingerprint == fingerprint(before)) {
      look.whole = old.whole;
      look.reply = old.reply;
    } else {
      return;
    }
    looks.put(edit.path(), look);
  }

  synchronized void missed(Path file) {
    misses.merge(file, 1, Integer::sum);
  }

  synchronized boolean hasRead(Path file) {
    return looks.containsKey(file);
  }

  synchronized boolean needsFreshRead(Path file) {
    return misses.getOrDefault(file, 0) >= MOST_MISSES;
  }

  /** Why the model may not overwrite a file that now has these bytes, if it may not. */
  synchronized Optional<String> objection(Path file, byte[] bytes, Turn turn) {
    Look look = looks.get(file);
    if (look == null || look.reply.equals(reply(turn))) {
      return Optional.of("exists, and you have not seen it. Read it first.");
    } else if (!look.whole) {
      return Optional.of(
          "has parts that you have not seen or can no longer see. Use edit_file, or read it all first.");
    } else if (look.fingerprint != fingerprint(bytes)) {
      return Optional.of("has changed since you read it. Read it again.");
    }
    return Optional.empty();
  }

  private static String reply(Turn turn) {
    return System.identityHashCode(turn) + ":" + turn.steps();
  }
}
