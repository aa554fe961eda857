package dev.lungo.history.undo;

import dev.lungo.platform.index.FolderListing;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link Snapshot} knows of one file, link or folder. */
final class WatchedPath {
  /** The stamp of a path that must be looked at again in the next scan. */
  static final long UNSETTLED = 0;

  final Path path;

  /** Whether git ignores it, or it is part of a {@code .git}. It is decided when first seen. */
  final boolean ignored;

  long stamp = UNSETTLED;
  long size;
  PathState state = PathState.ABSENT;
  List<WatchedPath> children = List.of();

  /** For a folder that the index watches: while this is current, none of its children changed. */
  @Nullable FolderListing listing;

  /** Whether git tracks it, or something in it, although a rule ignores it. */
  boolean tracked;

  /** Whether this is a folder with more in it than the limit allows, or an unreadable one. */
  boolean unwatched;

  /** Whether this is build output, which counts as absent. */
  boolean rebuildable;

  /**
   * In build output that is searched for a person's own files, how many levels below this path are
   * searched; elsewhere -1. Only the deletion of such a file is a change.
   */
  int outputLevels = -1;

  WatchedPath(Path path, boolean ignored) {
    this.path = path;
    this.ignored = ignored;
  }

  boolean isSource() {
    return !ignored || tracked;
  }
}
