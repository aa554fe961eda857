package dev.lungo.history.undo;

import dev.lungo.platform.files.TextEncodings;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Counts the lines that were added to and removed from a big file. It reads only the chunks that
 * differ, one at a time. A line that only moved does not count.
 */
final class ChunkDiff {
  /** With more lines than this in the chunks that differ, all of them count as changed. */
  private static final int MAX_LINES = 2_000_000;

  private final BlobStore blobs;
  private long[] hashes = new long[1024];
  private long lines;

  private ChunkDiff(BlobStore blobs) {
    this.blobs = blobs;
  }

  /** Both counts are 0 for a binary file. */
  static ChangedFile.LineCounts count(PathChange change, BlobStore blobs) throws IOException {
    List<String> before = chunks(change.before(), blobs);
    List<String> after = chunks(change.after(), blobs);
    if (isBinary(before, blobs) || isBinary(after, blobs)) {
      return new ChangedFile.LineCounts(0, 0);
    }
    ChunkDiff old = new ChunkDiff(blobs).read(before, after);
    ChunkDiff now = new ChunkDiff(blobs).read(after, before);
    long common = 0;
    if (Math.max(old.lines, now.lines) <= MAX_LINES) {
      Arrays.sort(old.hashes, 0, (int) old.lines);
      Arrays.sort(now.hashes, 0, (int) now.lines);
      for (int left = 0, right = 0; left < old.lines && right < now.lines; ) {
        int order = Long.compare(old.hashes[left], now.hashes[right]);
        common += order == 0 ? 1 : 0;
        left += order <= 0 ? 1 : 0;
        right += order >= 0 ? 1 : 0;
      }
    }
    return new ChangedFile.LineCounts((int) (now.lines - common), (int) (old.lines - common));
  }

  /** Hashes the lines of those chunks that the other version lacks. */
  private ChunkDiff read(List<String> chunks, List<String> others) throws IOException {
    Map<String, Integer> shared = new HashMap<>();
    others.forEach(chunk -> shared.merge(chunk, 1, Integer::sum));
    long hash = 0;
    for (String chunk : chunks) {
      if (shared.merge(chunk, -1, Integer::sum) < 0) {
        for (byte next : blobs.get(chunk)) {
          hash = (hash + (next & 0xFF) + 1) * 0x9E3779B97F4A7C15L;
          if (next == '\n') {
            add(hash);
            hash = 0;
          }
        }
      } else if (hash != 0) { // Both versions are cut here, in the same line.
        add(hash);
        hash = 0;
      }
    }
    if (hash != 0) {
      add(hash);
    }
    return this;
  }

  private void add(long hash) {
    if (lines < MAX_LINES) {
      hashes = lines < hashes.length ? hashes : Arrays.copyOf(hashes, 2 * hashes.length);
      hashes[(int) lines] = hash;
    }
    lines++;
  }

  private static List<String> chunks(PathState state, BlobStore blobs) throws IOException {
    return state.hasContent() ? blobs.chunks(state.id()) : List.of();
  }

  private static boolean isBinary(List<String> chunks, BlobStore blobs) throws IOException {
    byte[] start = chunks.isEmpty() ? new byte[0] : blobs.get(chunks.get(0));
    return TextEncodings.isBinary(start, start.length);
  }
}
