package dev.lungo.platform.index;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The entries of one folder, with the attributes of those that somebody has asked about. */
public final class FolderListing {
  private final NextChange change;
  private final List<Path> paths;
  private final @Nullable PathStat[] stats;

  /** {@code change} must stem from a watch that began before this reads the folder. */
  FolderListing(Path folder, NextChange change) throws IOException {
    List<Path> found = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      entries.forEach(found::add);
    } catch (DirectoryIteratorException failure) {
      throw failure.getCause();
    }
    this.change = change;
    this.paths = Collections.unmodifiableList(found);
    this.stats = new PathStat[found.size()];
  }

  /**
   * Whether the folder is watched, and neither it nor any of its entries had changed by the last
   * {@link FileIndex#sync}. A change inside a subfolder does not count.
   */
  public boolean isCurrent() {
    return !change.hasHappened();
  }

  /** Runs an action as soon as this is no longer current. */
  void whenOutdated(Runnable action) {
    change.then(action);
  }

  /** Whether it was current when it was made. */
  public boolean isWatched() {
    return !change.equals(NextChange.UNWATCHED);
  }

  /** In no fixed order. */
  public List<Path> paths() {
    return paths;
  }

  /** The attributes of the path at a position. A subfolder's size and time may be out of date. */
  public PathStat stat(int position) throws IOException {
    PathStat stat = stats[position];
    return stat != null ? stat : read(position);
  }

  void recheck() {
    for (int position = 0; position < stats.length && isCurrent(); position++) {
      try {
        if (stats[position] != null) {
          read(position);
        }
      } catch (IOException gone) {
        stats[position] = null;
      }
    }
  }

  private PathStat read(int position) throws IOException {
    PathStat stat = PathStat.of(paths.get(position));
    // A write through another name of the file gives no event in this folder.
    stats[position] = stat.hardLinked() ? null : stat;
    return stat;
  }
}
