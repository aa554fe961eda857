package dev.lungo.history.undo;

import dev.lungo.platform.tree.FileTree;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The attributes of a path, read without following a link.
 *
 * @param kind null if nothing is there
 * @param changed the ctime in nanoseconds
 */
record FileStat(
    FileTree.@Nullable Kind kind, int permissions, long size, long changed, long inode) {
  static final FileStat NOTHING = new FileStat(null, 0, 0, 0, 0);

  static FileStat of(Path path) throws IOException {
    try {
      FileTree.Entry entry = FileTree.entry(path, "");
      return new FileStat(entry.kind(), entry.mode(), entry.size(), entry.changed(), entry.inode());
    } catch (AccessDeniedException hidden) {
      throw hidden;
    } catch (FileSystemException failure) {
      Path parent = Objects.requireNonNullElse(path.getParent(), path);
      if (failure instanceof NoSuchFileException || !Files.isDirectory(parent)) {
        return NOTHING;
      }
      throw failure;
    }
  }

  boolean exists() {
    return kind != null;
  }

  boolean isFile() {
    return kind == FileTree.Kind.FILE;
  }

  boolean isFolder() {
    return kind == FileTree.Kind.FOLDER;
  }

  boolean isLink() {
    return kind == FileTree.Kind.LINK;
  }

  /** A number that differs once the path has changed, provided that it {@link #isSettled}. */
  long stamp() {
    long prime = 0x9E3779B97F4A7C15L;
    return ((changed * prime + size) * prime + inode) * prime + permissions;
  }

  boolean isSettled() {
    return FileTree.isSettled(changed);
  }
}
