package dev.lungo.platform.index;

import dev.lungo.platform.process.BackgroundThreads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lists the workspace's folders for everything that goes through the tree: searches, undo, file
 * completion, outlines and the search for secrets. Each calls {@link #sync} first, and then gets
 * listings that are no older than that call.
 *
 * <p>In a large tree a {@link TreeWatcher} tells which folders have changed, and only those are
 * read again. Everything else is read from the disk each time: a small tree, a system or file
 * system that gives no events, and what lies past the limits.
 *
 * <p>A write through a memory map or a new hard link gives no event. So those who rely on the index
 * also look at every file now and then, when nobody waits.
 */
public final class FileIndex implements AutoCloseable {
  /** Reading fewer paths than this takes a few milliseconds, and is not worth a watcher. */
  public static final int LARGE = 2000;

  private static final int MAX_PATHS = 1_000_000;

  private final Supplier<List<Path>> roots;
  private final int large;
  private final int maxWatches;
  private final Map<Path, FolderListing> listings = new ConcurrentHashMap<>();
  private final AtomicInteger keptPaths = new AtomicInteger();
  private final AtomicInteger readSinceSync = new AtomicInteger();
  private volatile boolean isLarge;
  private CompletableFuture<?> lastPass = CompletableFuture.completedFuture(true);
  private boolean ended;
  private @Nullable TreeWatcher watcher;

  /** {@code roots} are real paths. Nothing outside them is watched. */
  public FileIndex(Supplier<List<Path>> roots) {
    this(roots, LARGE, Integer.MAX_VALUE);
  }

  FileIndex(Supplier<List<Path>> roots, int large, int maxWatches) {
    this.roots = roots;
    this.large = large;
    this.maxWatches = maxWatches;
  }

  /** An index that reads the disk each time. */
  public static FileIndex unwatched() {
    return new FileIndex(List::of, Integer.MAX_VALUE, 0);
  }

  /** Whether a walk has found many paths. */
  public boolean isLarge() {
    return isLarge;
  }

  /** Learns of every change that was made before this call. */
  public synchronized void sync() {
    readSinceSync.set(0);
    if (keptPaths.get() >= MAX_PATHS) { // Much of it may be folders that are gone.
      listings.values().removeIf(listing -> !listing.isCurrent());
      keptPaths.set(listings.values().stream().mapToInt(FileIndex::sizeOf).sum());
    }
    try {
      if (watcher != null) {
        watcher.sync();
      }
    } catch (IOException noEvents) {
      close();
    } catch (InterruptedException interrupted) {
      // Events may be missing, so a new watcher starts over.
      stopWatching();
      Thread.currentThread().interrupt();
    }
  }

  public FolderListing list(Path folder) throws IOException {
    FolderListing known = current(folder);
    if (known != null) {
      return known;
    }
    FolderListing fresh = new FolderListing(folder, watch(folder));
    int size = fresh.paths().size();
    if (readSinceSync.addAndGet(size) >= large) {
      isLarge = true;
    }
    if (fresh.isCurrent()) {
      keptPaths.addAndGet(size - sizeOf(listings.put(folder, fresh)));
    }
    return fresh;
  }

  /** A folder's listing, if it can be watched and read. */
  public @Nullable FolderListing listIfWatched(Path folder) {
    try {
      return watch(folder).hasHappened() ? null : list(folder);
    } catch (IOException unreadable) {
      return null;
    }
  }

  /** A folder's listing, if that is known without reading the disk. */
  public @Nullable FolderListing current(Path folder) {
    FolderListing known = listings.get(folder);
    return known != null && known.isCurrent() ? known : null;
  }

  /** Reads the attributes of the known files again, to find the changes that gave no event. */
  public void recheck() {
    listings.values().forEach(FolderListing::recheck);
  }

  /**
   * Goes through the tree in the background, once the passes that were asked for earlier have
   * ended. It then finds their listings, and does not slow them down.
   */
  public synchronized <T> CompletableFuture<T> afterEarlierPasses(String name, Callable<T> pass) {
    CompletableFuture<T> result =
        lastPass
            .handle((done, failed) -> true)
            .thenCompose(unused -> BackgroundThreads.call(name, pass));
    lastPass = result;
    return result;
  }

  /** Ends the watching. From then on everything is read from the disk. */
  @Override
  public synchronized void close() {
    ended = true;
    stopWatching();
  }

  private synchronized NextChange watch(Path folder) {
    if (!isLarge || ended || keptPaths.get() >= MAX_PATHS) {
      return NextChange.UNWATCHED;
    }
    try {
      if (watcher == null) {
        watcher = new TreeWatcher(roots, Math.min(maxWatches, TreeWatcher.systemShare()));
      }
      return watcher.watch(folder);
    } catch (IOException noInotify) {
      ended = true;
      return NextChange.UNWATCHED;
    }
  }

  private void stopWatching() {
    try {
      if (watcher != null) {
        watcher.close();
      }
    } catch (IOException leftBehind) {
      // At worst an empty temporary folder remains.
    }
    watcher = null;
    listings.clear();
    keptPaths.set(0);
  }

  private static int sizeOf(@Nullable FolderListing listing) {
    return listing == null ? 0 : listing.paths().size();
  }
}
