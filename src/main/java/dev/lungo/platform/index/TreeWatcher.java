package dev.lungo.platform.index;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;
import static java.nio.file.StandardWatchEventKinds.OVERFLOW;

import dev.lungo.conversation.Ids;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells which folders have changed, from Linux's inotify. A folder that it cannot watch always
 * counts as changed. One thread at a time may use it.
 */
final class TreeWatcher implements Closeable {
  /** Other file systems, such as NFS or a virtual machine's share, can change without an event. */
  private static final Set<String> LOCAL_TYPES =
      Set.of("ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "bcachefs", "tmpfs", "overlay");

  private static final int MARKER_SECONDS = 5;

  private final Supplier<List<Path>> roots;
  private final int maxWatches;
  private final WatchService service;
  private final Path markers;
  private final WatchKey markerKey;
  private final NavigableMap<Path, Watch> watches = new TreeMap<>();
  private final Map<WatchKey, Watch> byKey = new HashMap<>();
  private final Map<Path, Long> rootInodes = new HashMap<>();
  private final Map<Object, Boolean> localDevices = new HashMap<>();

  private static final class Watch {
    final Path folder;
    final WatchKey key;
    NextChange nextChange = new NextChange();

    Watch(Path folder, WatchKey key) {
      this.folder = folder;
      this.key = key;
    }
  }

  TreeWatcher(Supplier<List<Path>> roots, int maxWatches) throws IOException {
    this.roots = roots;
    this.maxWatches = maxWatches;
    markers = Path.of(System.getProperty("java.io.tmpdir"), "lungo-watch-" + Ids.next());
    service = markers.getFileSystem().newWatchService();
    try {
      Files.createDirectory(markers).toFile().deleteOnExit();
      markerKey = markers.register(service, ENTRY_CREATE);
    } catch (IOException failure) {
      close();
      throw failure;
    }
  }

  /** Half of the user's watches, since editors and development servers need theirs. */
  static int systemShare() throws IOException {
    Path limit = Path.of("/proc/sys/fs/inotify/max_user_watches");
    return Integer.parseInt(Files.readAllLines(limit).get(0)) / 2;
  }

  /** Watches a folder. The change happens when a {@link #sync} finds it. */
  NextChange watch(Path folder) {
    Watch watch = register(folder);
    return watch == null ? NextChange.UNWATCHED : watch.nextChange;
  }

  /**
   * Takes the events of everything that has happened so far. The kernel queues events in order, so
   * they have all arrived once that of a new marker file has.
   */
  void sync() throws IOException, InterruptedException {
    for (Path root : List.copyOf(rootInodes.keySet())) {
      if (!Long.valueOf(inodeOf(root)).equals(rootInodes.get(root))) {
        forget(root); // No event tells that a root, or a folder above it, was moved.
      }
    }
    Path marker = Files.createFile(markers.resolve(Ids.next()));
    Files.delete(marker);
    Set<WatchKey> signalled = new HashSet<>();
    for (boolean arrived = false; !arrived; ) {
      WatchKey key = service.poll(MARKER_SECONDS, TimeUnit.SECONDS);
      if (key == null) {
        throw new IOException("The marker's event did not arrive.");
      } else if (key.equals(markerKey)) {
        arrived = hasArrived(marker);
      } else {
        signalled.add(key);
      }
    }
    signalled.forEach(this::takeEvents);
  }

  @Override
  public void close() throws IOException {
    watches.values().forEach(watch -> watch.nextChange.happen());
    service.close();
    Files.deleteIfExists(markers);
  }

  private boolean hasArrived(Path marker) {
    boolean arrived = false;
    for (WatchEvent<?> event : markerKey.pollEvents()) {
      if (event.kind() == OVERFLOW) { // The kernel has dropped events, perhaps the marker's too.
        List.copyOf(rootInodes.keySet()).forEach(this::forget);
        arrived = true;
      }
      arrived |= marker.getFileName().equals(event.context());
    }
    markerKey.reset();
    return arrived;
  }

  private void takeEvents(WatchKey key) {
    Watch watch = byKey.get(key);
    if (watch != null) {
      watch.nextChange.happen();
      watch.nextChange = new NextChange();
      for (WatchEvent<?> event : key.pollEvents()) {
        // The entry may be a folder that was moved or replaced. After an overflow, any may be.
        forget(event.context() instanceof Path name ? watch.folder.resolve(name) : watch.folder);
      }
      key.reset();
    }
  }

  /** Ends the watches of a folder and of all below it. */
  private void forget(Path folder) {
    Watch own = watches.remove(folder);
    if (own != null) {
      cancel(own);
      Iterator<Watch> below = watches.tailMap(folder.resolve("\1")).values().iterator();
      while (below.hasNext()) {
        Watch next = below.next();
        if (!next.folder.startsWith(folder)) {
          break;
        }
        cancel(next);
        below.remove();
      }
    }
  }

  private void cancel(Watch watch) {
    watch.nextChange.happen();
    watch.key.cancel();
    byKey.remove(watch.key);
    rootInodes.remove(watch.folder);
  }

  /** A folder is watched only with those above it, up to a root, since they tell of its move. */
  private @Nullable Watch register(Path folder) {
    Watch known = watches.get(folder);
    if (known != null && known.key.isValid()) {
      return known;
    }
    forget(folder);
    Path parent = folder.getParent();
    boolean below = parent != null && roots.get().stream().anyMatch(parent::startsWith);
    if ((parent != null && below) ? register(parent) == null : !roots.get().contains(folder)) {
      return null;
    }
    try {
      long inode = below ? 0 : inodeOf(folder);
      if (watches.size() >= maxWatches || !isLocalFolder(folder)) {
        return null;
      }
      var watch =
          new Watch(folder, folder.register(service, ENTRY_CREATE, ENTRY_DELETE, ENTRY_MODIFY));
      if (byKey.putIfAbsent(watch.key, watch) != null) {
        return null; // It is still watched under its old name, or is mounted twice.
      } else if (!below) {
        rootInodes.put(folder, inode);
      }
      watches.put(folder, watch);
      return watch;
    } catch (IOException unreadableOrOutOfWatches) {
      return null;
    }
  }

  private boolean isLocalFolder(Path folder) throws IOException {
    var stat = Files.readAttributes(folder, "unix:dev,isDirectory", LinkOption.NOFOLLOW_LINKS);
    if (!Boolean.TRUE.equals(stat.get("isDirectory"))) {
      return false;
    }
    Boolean local = localDevices.get(stat.get("dev"));
    if (local == null) {
      local = LOCAL_TYPES.contains(Files.getFileStore(folder).type());
      localDevices.put(stat.get("dev"), local);
    }
    return local;
  }

  private static long inodeOf(Path folder) {
    try {
      return PathStat.of(folder).inode();
    } catch (IOException gone) {
      return -1;
    }
  }
}
