package dev.lungo.builtin.search;

import dev.lungo.builtin.files.FileSource;
import dev.lungo.platform.tree.FileTree;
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
  private static final long MAX_BYTES = 40 << 20;

  /**
   * Keyed by inode, so that a folder's files are stored close together. {@link
   * TrigramFilter#describes} rejects the filter of another file with the same inode.
   */
  private final Map<Long, TrigramFilter> filters = new ConcurrentHashMap<>();

  private final AtomicLong bytes = new AtomicLong();
  private @Nullable Path lastFolder;

  /**
   * Called when a search starts. A full cache is cleared if the folder differs from the last one.
   */
  synchronized void begin(Path folder) {
    if (bytes.get() >= MAX_BYTES && !folder.equals(lastFolder)) {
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
      if (settled && (known != null || bytes.get() < MAX_BYTES)) {
        TrigramFilter replaced = filters.put(key, filter);
        bytes.addAndGet(filter.memorySize() - (replaced == null ? 0 : replaced.memorySize()));
      }
      return filter;
    }
  }
}
