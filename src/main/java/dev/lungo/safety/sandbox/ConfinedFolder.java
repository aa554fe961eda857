package dev.lungo.safety.sandbox;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.lungo.platform.git.GitWriter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.Set;

/**
 * A folder that commands can write while lungo, which is not confined, works in it. No step of a
 * path is followed if it is a link, so a command cannot lead lungo to another place.
 */
final class ConfinedFolder {
  private final Path root;
  private final Path draft;

  /** Makes a file, link or folder at the path that it is given. */
  interface Maker {
    void make(Path path) throws IOException;
  }

  /** The folder's parent must be out of the commands' reach. New files are made there. */
  ConfinedFolder(Path root) {
    this.root = root;
    this.draft = root.resolveSibling("draft");
  }

  Path root() {
    return root;
  }

  InputStream open(String name) throws IOException {
    try (SecureDirectoryStream<Path> parent = parentOf(name, false)) {
      if (!Files.isRegularFile(root.resolve(name), NOFOLLOW_LINKS)) {
        throw new NoSuchFileException(name);
      }
      return Channels.newInputStream(
          parent.newByteChannel(last(name), Set.of(StandardOpenOption.READ, NOFOLLOW_LINKS)));
    }
  }

  /** Puts something new in place, in one step, and creates the folders above it. */
  void put(String name, Maker maker) throws IOException {
    try (SecureDirectoryStream<Path> parent = parentOf(name, true)) {
      moveIn(parent, last(name), maker);
    }
  }

  /** Deletes a file, and the folders that this empties. */
  void delete(String name) throws IOException {
    try (SecureDirectoryStream<Path> parent = parentOf(name, false)) {
      parent.deleteFile(last(name));
    } catch (NoSuchFileException gone) {
      // Its folders may still be there.
    }
    for (Path up = Path.of(name).getParent(); up != null; up = up.getParent()) {
      if (up.endsWith("objects")
          || GitWriter.isPermanent(up.toString().replaceFirst("^.*/(?=refs\\b)", ""))) {
        return;
      }
      try (SecureDirectoryStream<Path> parent = parentOf(up.toString(), false)) {
        parent.deleteDirectory(last(up.toString()));
      } catch (DirectoryNotEmptyException | NoSuchFileException stays) {
        return;
      }
    }
  }

  private void moveIn(SecureDirectoryStream<Path> parent, Path name, Maker maker)
      throws IOException {
    Files.deleteIfExists(draft);
    maker.make(draft);
    parent.move(draft, parent, name); // The draft's path is absolute.
  }

  @SuppressWarnings("StreamResourceLeak") // The caller closes the last one.
  private SecureDirectoryStream<Path> parentOf(String name, boolean create) throws IOException {
    DirectoryStream<Path> top = Files.newDirectoryStream(root);
    if (!(top instanceof SecureDirectoryStream<Path> secure)) {
      top.close();
      throw new IOException("this system cannot open files without following links");
    }
    SecureDirectoryStream<Path> at = secure;
    Path path = Path.of(name);
    for (int step = 0; step < path.getNameCount() - 1; step++) {
      try (SecureDirectoryStream<Path> above = at) {
        if (create && !Files.exists(root.resolve(path.subpath(0, step + 1)), NOFOLLOW_LINKS)) {
          moveIn(above, path.getName(step), Files::createDirectory);
        }
        at = above.newDirectoryStream(path.getName(step), NOFOLLOW_LINKS);
      }
    }
    return at;
  }

  private static Path last(String name) {
    return Objects.requireNonNull(Path.of(name).getFileName());
  }
}
