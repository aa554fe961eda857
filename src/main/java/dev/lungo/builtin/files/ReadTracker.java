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

/**
 * Tracks which version of each file the model has read in a conversation, so that it cannot
 * overwrite content that it has not seen. Versions are compared by checksum, not by timestamp.
 */
final class ReadTracker {
  private static final int MAX_FAILED_EDITS = 2;

  private final Map<Path, SeenVersion> versions = new HashMap<>();
  private final Map<Path, Integer> failedEdits = new HashMap<>();
  private final Map<Path, EncodingDeclaration> namedEncodings = new HashMap<>();
  private int generation;

  /** One version of a file, and how much of it the model has been shown. */
  private static final class SeenVersion {
    final long fingerprint;
    final BitSet lines = new BitSet();
    boolean whole;

    /**
     * The reply whose call completed the read. The model wrote that reply before it saw the result,
     * so a write in the same reply is refused.
     */
    String reply = "";

    SeenVersion(long fingerprint) {
      this.fingerprint = fingerprint;
    }
  }

  static ReadTracker in(Turn turn) {
    ReadTracker tracker = turn.transcript().state(ReadTracker.class, ReadTracker::new);
    tracker.forgetIfCompacted(turn.transcript().generation());
    return tracker;
  }

  /**
   * Compaction can remove any file's text from the conversation, even a result that the model has
   * not seen yet.
   */
  private synchronized void forgetIfCompacted(int now) {
    if (generation != now) {
      generation = now;
      for (SeenVersion version : versions.values()) {
        version.lines.clear();
        version.whole = false;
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

  /** Records that the model was shown some of the {@code total} lines of a version of a file. */
  synchronized void read(Path file, long fingerprint, BitSet lines, int total, Turn turn) {
    failedEdits.remove(file);
    SeenVersion version = versions.get(file);
    if (version == null || version.fingerprint != fingerprint) {
      version = new SeenVersion(fingerprint);
      versions.put(file, version);
    }
    version.lines.or(lines);
    if (!version.whole && total >= 0 && version.lines.cardinality() >= total) {
      version.whole = true;
      version.reply = reply(turn);
    }
  }

  /**
   * Records the model's own edit. It knows the new version if it wrote all of it, or knew the old
   * one.
   */
  synchronized void changed(Effect.Edit edit, boolean wroteAll) {
    failedEdits.remove(edit.path());
    SeenVersion old = versions.get(edit.path());
    byte[] before = edit.before();
    SeenVersion version = new SeenVersion(fingerprint(edit.after()));
    if (wroteAll) {
      version.whole = true;
    } else if (old != null && before != null && old.fingerprint == fingerprint(before)) {
      version.whole = old.whole;
      version.reply = old.reply;
    } else {
      return;
    }
    versions.put(edit.path(), version);
  }

  /** Records that the model has read a file in an encoding of its own choice. */
  synchronized void nameEncoding(Path file, EncodingDeclaration encoding) {
    namedEncodings.put(file, encoding);
  }

  synchronized Optional<EncodingDeclaration> namedEncoding(Path file) {
    return Optional.ofNullable(namedEncodings.get(file));
  }

  synchronized void editFailed(Path file) {
    failedEdits.merge(file, 1, Integer::sum);
  }

  synchronized void forgetFailedEdits(Path file) {
    failedEdits.remove(file);
  }

  synchronized boolean hasRead(Path file) {
    return versions.containsKey(file);
  }

  synchronized boolean needsFreshRead(Path file) {
    return failedEdits.getOrDefault(file, 0) >= MAX_FAILED_EDITS;
  }

  /** Why the model may not overwrite a file that now has these bytes, if it may not. */
  synchronized Optional<String> overwriteRefusal(Path file, byte[] bytes, Turn turn) {
    SeenVersion version = versions.get(file);
    if (version == null || version.reply.equals(reply(turn))) {
      return Optional.of("exists, and you have not seen it. Read it first.");
    } else if (!version.whole) {
      return Optional.of(
          "has parts that you have not seen or can no longer see. Use edit_file, or read it all first.");
    } else if (version.fingerprint != fingerprint(bytes)) {
      return Optional.of("has changed since you read it. Read it again.");
    }
    return Optional.empty();
  }

  private static String reply(Turn turn) {
    return System.identityHashCode(turn) + ":" + turn.steps();
  }
}
