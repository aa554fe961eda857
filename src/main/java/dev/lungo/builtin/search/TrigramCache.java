package dev.lungo.builtin.search;

import dev.lungo.builtin.files.FileSource;
import dev.lungo.platform.files.FileTree;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the {@link TrigramFilter} of files between searches, within a fixed amount of memory.
 * Every search still looks at each file's inode, size and ctime, so no result is ever stale.
 */
final class TrigramCache {
  private static final long MOST_BYTES = 40 << 20;

  /** By inode, so that the files of a folder lie together. Another file's filter is not used. */
  private final Map<Long, TrigramFilter> filters = new ConcurrentHashMap<>();

  private final AtomicLong bytes = new AtomicLong();
  private @Nullable Path lastFolder;

  /** Says where a search starts. A full cache makes room when that is somewhere new. */
  synchronized void begin(Path folder) {
    if (bytes.get() >= MOST_BYTES && !folder.equals(lastFolder)) {
      filters.clear();
      bytes.set(0);
    }
    lastFolder = folder;
  }

  TrigramFilter of(FileTree.Entry file, FileSource source, byte[] buffer) throws IOException {
    Long key = file.inode();
    TrigramFilter known = filters.get(key);
    if (known != null && known.describes(file)) {
      return known;
    }
    boolean settled = file.isSettled();
    try (InputStream in = source.open(file)) {
      TrigramFilter filter = TrigramFilter.of(file, in, buffer);
      if (settled && (known != null || bytes.get() < MOST_BYTES)) {
        TrigramFilter replaced = filters.put(key, filter);
        bytes.addAndGet(filter.weight() - (replaced == null ? 0 : replaced.weight()));
      }
      return filter;
    }
  }
}
