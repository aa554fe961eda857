package dev.lungo.history.undo;

import dev.lungo.platform.files.TextFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The state of a path at one moment: what is there, and with which mode and contents.
 *
 * @param mode the permission bits of a file or folder
 * @param id names a file's bytes or a link's target in {@link BlobStore}; for what was not saved,
 *     it only tells one version from another
 */
record PathState(Kind kind, int mode, String id) {
  static final PathState ABSENT = new PathState(Kind.ABSENT, 0, "");

  enum Kind {
    ABSENT,
    FILE,
    LINK,
    FOLDER,
    /** A file that is unreadable, or for which there was no room. */
    UNSAVED,
    /** A folder whose inside is not watched. */
    OPAQUE
  }

  /** Saves what is at a path, if it is no bigger than {@code mostBytes} and the store has room. */
  static PathState save(Path path, FileStat stat, long mostBytes, BlobStore blobs) {
    return save(path, stat, mostBytes, blobs, ABSENT);
  }

  /**
   * The same, but quicker for a big file that has much in common with its {@code earlier} state.
   */
  static PathState save(
      Path path, FileStat stat, long mostBytes, BlobStore blobs, PathState earlier) {
    if (stat.isFolder()) {
      return folder(stat.permissions());
    } else if (!stat.exists()) {
      return ABSENT;
    } else if (!stat.isLink() && (!stat.isFile() || stat.size() > mostBytes)) {
      return unsaved(stat);
    }
    try {
      if (stat.isLink()) {
        return new PathState(Kind.LINK, 0, blobs.put(LinkTarget.read(path)));
      }
      // If the file grows meanwhile, the next scan sees that.
      Optional<String> id =
          blobs.save(
              () -> Files.newInputStream(path, LinkOption.NOFOLLOW_LINKS),
              stat.size(),
              earlier.id());
      return id.isPresent()
          ? new PathState(Kind.FILE, stat.permissions(), id.get())
          : unsaved(stat);
    } catch (NoSuchFileException failure) {
      return Files.exists(path, LinkOption.NOFOLLOW_LINKS) ? unsaved(stat) : ABSENT;
    } catch (IOException unreadableOrFull) {
      return unsaved(stat);
    }
  }

  /** Saves a file that a tool edits. */
  static PathState save(Path path, BlobStore blobs) throws IOException {
    return save(path, FileStat.of(path), TextFile.MAX_BYTES, blobs);
  }

  static PathState folder(int mode) {
    return new PathState(Kind.FOLDER, mode, "");
  }

  static PathState unsaved(FileStat stat) {
    return new PathState(
        stat.isFolder() ? Kind.OPAQUE : Kind.UNSAVED, 0, Long.toHexString(stat.stamp()));
  }

  static PathState parse(String text) {
    String[] parts = text.split(":", 3);
    return new PathState(Kind.valueOf(parts[0]), Integer.parseInt(parts[1], 8), parts[2]);
  }

  boolean is(Kind other) {
    return kind == other;
  }

  boolean isSaved() {
    return kind != Kind.UNSAVED && kind != Kind.OPAQUE;
  }

  boolean hasContent() {
    return kind == Kind.FILE || kind == Kind.LINK;
  }

  // These three are written by hand, because a record's generated ones take tens of milliseconds to
  // link.

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PathState that
        && kind == that.kind
        && mode == that.mode
        && id.equals(that.id);
  }

  @Override
  public int hashCode() {
    return id.hashCode() + mode;
  }

  @Override
  public String toString() {
    return kind + ":" + Integer.toOctalString(mode) + ":" + id;
  }
}
