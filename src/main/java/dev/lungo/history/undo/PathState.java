package dev.lungo.history.undo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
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
    /** A file that is too big, unreadable or special. */
    UNSAVED,
    /** A folder whose inside is not watched. */
    OPAQUE
  }

  /** Saves what is at a path, if it is no bigger than {@code mostBytes}. */
  static PathState save(Path path, FileStat stat, long mostBytes, BlobStore blobs)
      throws IOException {
    if (stat.isFolder()) {
      return folder(stat.permissions());
    } else if (!stat.exists()) {
      return ABSENT;
    } else if (!stat.isLink() && (!stat.isFile() || stat.size() > mostBytes)) {
      return unsaved(stat);
    }
    byte[] bytes;
    try {
      bytes = stat.isLink() ? target(path) : content(path, stat);
    } catch (NoSuchFileException gone) {
      return ABSENT;
    } catch (IOException unreadable) {
      return unsaved(stat);
    }
    return stat.isLink()
        ? new PathState(Kind.LINK, 0, blobs.put(bytes))
        : new PathState(Kind.FILE, stat.permissions(), blobs.put(bytes));
  }

  static PathState save(Path path, BlobStore blobs) throws IOException {
    return save(path, FileStat.of(path), UndoLimits.FILE_BYTES, blobs);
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

  /** A link's target as a restored link will have it: Java drops a trailing slash. */
  private static byte[] target(Path link) throws IOException {
    String target = Files.readSymbolicLink(link).toString();
    try {
      return Path.of(target).toString().getBytes(UTF_8);
    } catch (InvalidPathException unencodable) {
      throw new IOException(unencodable);
    }
  }

  /** Reads at most the size in {@code stat}. If the file has grown, the next scan sees that. */
  private static byte[] content(Path file, FileStat stat) throws IOException {
    try (InputStream in = Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS)) {
      return in.readNBytes((int) stat.size());
    }
  }
}
