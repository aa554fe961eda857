package dev.lungo.builtin.search;

import dev.lungo.platform.tree.FileTree;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the {@link TrigramFilter} of files between searches, within a fixed amount of memory. A
 * filter is used only while its file has the same inode, size and ctime.
 */
final class TrigramCache {
  private static final long MAX_BYTES = 160 << 20;
  private static final long WORTH_BUILDING = 8 << 20;

  /** Building fewer filters than this again costs less than writing them all. */
  private static final int WORTH_SAVING = 200;

  /** Keyed by inode, so that a folder's files are stored close together. */
  private final Map<Long, TrigramFilter> filters = new ConcurrentHashMap<>();

  private final TrigramFile saved;
  private final AtomicLong bytes = new AtomicLong();
  private final AtomicLong unfiltered = new AtomicLong();
  private final AtomicInteger unsaved = new AtomicInteger();
  private @Nullable Path lastFolder;

  TrigramCache(Path file) {
    saved = new TrigramFile(file);
  }

  /** Called when a walk starts. A full cache is cleared for a folder outside the last one. */
  synchronized void begin(Path folder) {
    if (lastFolder == null) {
      saved.read().forEach(this::put);
    } else if (!isFull() || folder.startsWith(lastFolder)) {
      return;
    } else {
      filters.clear();
      bytes.set(0);
    }
    lastFolder = folder;
  }

  /**
   * The filter for a search. Building one takes longer than searching the file, so that begins only
   * once searches have read much without filters.
   */
  @Nullable TrigramFilter ifWorthIt(FileTree.Entry file) throws IOException {
    boolean worthIt =
        filters.containsKey(file.inode()) || unfiltered.addAndGet(file.size()) > WORTH_BUILDING;
    return worthIt ? of(file) : null;
  }

  /** The filter of a file on disk. Null if the file is too large, or there is no room. */
  @Nullable TrigramFilter of(FileTree.Entry file) throws IOException {
    TrigramFilter known = filters.get(file.inode());
    if (known != null && known.describes(file)) {
      return known;
    } else if (file.size() > TrigramFilter.MAX_BYTES || (known == null && isFull())) {
      return null;
    }
    boolean settled = file.isSettled();
    try (InputStream in = Files.newInputStream(file.path(), LinkOption.NOFOLLOW_LINKS)) {
      TrigramFilter filter = TrigramFilter.of(file, in);
      if (settled) {
        put(filter);
        unsaved.incrementAndGet();
      }
      return filter;
    }
  }

  /** Saves the filters of the files that exist now, if many of them are new. */
  void save(Collection<TrigramFilter> live) throws IOException {
    if (unsaved.get() >= WORTH_SAVING) {
      unsaved.set(0);
      saved.write(live);
    }
  }

  private void put(TrigramFilter filter) {
    TrigramFilter replaced = filters.put(filter.inode(), filter);
    bytes.addAndGet(filter.memorySize() - (replaced == null ? 0 : replaced.memorySize()));
  }

  private boolean isFull() {
    return bytes.get() >= MAX_BYTES;
  }
}
