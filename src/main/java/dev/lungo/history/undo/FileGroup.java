package dev.lungo.history.undo;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Knows the files that are valid only together: those of a nested repository's {@code .git}, and a
 * SQLite database with its logs. Undo restores such a group whole or not at all.
 */
final class FileGroup {
  private static final List<String> DATABASE_LOGS = List.of("-wal", "-journal", "-shm");
  private static final String DATABASE_HEADER = "SQLite format 3";

  private FileGroup() {}

  /** The {@code .git} or the database that a path belongs to, or else the path itself. */
  static Path of(Path path) {
    String text = path.toString();
    if (text.contains(".git")) {
      for (Path at = path; at != null; at = at.getParent()) {
        if (at.endsWith(".git")) {
          return at;
        }
      }
    }
    for (String suffix : DATABASE_LOGS) {
      String name = String.valueOf(path.getFileName());
      if (text.endsWith(suffix) && name.length() > suffix.length() && isPlain(name)) {
        return path.resolveSibling(name.substring(0, name.length() - suffix.length()));
      }
    }
    return path;
  }

  static boolean isInGitFolder(Path path) {
    return of(path).endsWith(".git");
  }

  /** Whether this is a stored commit, tree or file of a nested repository. */
  static boolean isGitObject(Path path) {
    return isInGitFolder(path) && path.startsWith(of(path).resolve("objects"));
  }

  /** Whether programs rewrite this file even when they only read, so that a change is no work. */
  static boolean isBookkeeping(Path path) {
    return path.endsWith(".git/index") || path.toString().endsWith("-shm");
  }

  /** The logs that hold part of a database's contents now. There are none for any other file. */
  static List<Path> logsOf(Path file) {
    List<Path> logs = new ArrayList<>();
    String name = String.valueOf(file.getFileName());
    for (String suffix : isPlain(name) ? DATABASE_LOGS : List.<String>of()) {
      Path log = file.resolveSibling(name + suffix);
      if (log.toFile().length() > 0 && isDatabase(file)) {
        logs.add(log);
      }
    }
    return logs;
  }

  /**
   * For each database that these changes touch, an entry that changes nothing for each of its other
   * files. SQLite later moves a log's rows into the database, and undo must know that it did.
   */
  static List<PathChange> untouchedParts(List<PathChange> changes, Snapshot snapshot) {
    Set<Path> known = new HashSet<>();
    changes.forEach(change -> known.add(change.path()));
    List<PathChange> parts = new ArrayList<>();
    for (PathChange change : changes) {
      Path database = of(change.path());
      if (isBookkeeping(change.path())
          || database.endsWith(".git")
          || !isPlain(database.toString())) {
        continue;
      }
      for (Path part : List.of(database, Path.of(database + "-wal"))) {
        PathState state = snapshot.stateOf(part).orElse(PathState.ABSENT);
        if (state.hasContent() && known.add(part) && isDatabase(database)) {
          parts.add(new PathChange(part, state, state, change.by()));
        }
      }
    }
    return parts;
  }

  /** Whether a name survived decoding, so that another can be built from it. */
  private static boolean isPlain(String name) {
    return name.indexOf('\uFFFD') < 0;
  }

  private static boolean isDatabase(Path file) {
    if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(DATABASE_HEADER.length()), US_ASCII).equals(DATABASE_HEADER);
    } catch (IOException unreadable) {
      return false;
    }
  }
}
