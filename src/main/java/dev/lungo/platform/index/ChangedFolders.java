package dev.lungo.platform.index;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A set of folders that knows which of them may have changed, so that its user need not go through
 * them all. One thread at a time may use it.
 *
 * @param <T> what its user keeps about a folder
 */
public final class ChangedFolders<T> {
  private final Set<T> folders = new HashSet<>();

  /** Any thread that calls {@link FileIndex#sync} adds to this. */
  private final Set<T> changed = ConcurrentHashMap.newKeySet();

  /** A new folder counts as changed. */
  public void add(T folder) {
    if (folders.add(folder)) {
      changed.add(folder);
    }
  }

  public void remove(T folder) {
    folders.remove(folder);
  }

  /**
   * Visits each folder that may have changed. The visitor returns a listing from before its look at
   * the folder. The folder is then left out for as long as that listing is current.
   */
  public void visit(Function<T, @Nullable FolderListing> visitor) {
    for (T folder : List.copyOf(changed)) {
      FolderListing listing = folders.contains(folder) ? visitor.apply(folder) : null;
      if (listing != null || !folders.contains(folder)) {
        changed.remove(folder);
      }
      if (listing != null) {
        listing.whenOutdated(() -> changed.add(folder));
      }
    }
  }
}
