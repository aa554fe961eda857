package dev.lungo.history.undo;

import dev.lungo.platform.files.PrivateFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * Keeps one workspace's snapshots in {@code v1/WORKSPACE/GENERATION}, private to the user. A
 * generation holds journals and all the file contents that they refer to. When it is full or old a
 * new one starts, and old ones are deleted whole. So the store needs no garbage collection,
 * compaction or locking.
 */
final class SnapshotStore {
  private static final int GENERATIONS = 2;
  private static final Duration IN_USE = Duration.ofHours(1);

  private final Path all;
  private final Path own;
  private final UndoLimits limits;

  /** Creates no folder yet. {@code name} identifies the workspace. */
  SnapshotStore(Path folder, String name, UndoLimits limits) {
    this.all = folder.resolve("v1");
    this.own = all.resolve(name);
    this.limits = limits;
  }

  UndoLimits limits() {
    return limits;
  }

  /** The generations, the oldest first. Each is named for the minute in which it started. */
  List<Path> generations() {
    List<Path> found = new ArrayList<>();
    for (File folder : children(own)) {
      if (minute(folder.toPath()) > 0) {
        found.add(folder.toPath());
      }
    }
    Collections.sort(found);
    return found;
  }

  /** The journals of every other workspace. */
  List<Path> otherJournals() {
    List<Path> found = new ArrayList<>();
    for (File workspace : children(all)) {
      for (File generation : children(workspace.toPath())) {
        if (!generation.toPath().startsWith(own)) {
          found.addAll(TurnJournal.filesIn(generation.toPath()));
        }
      }
    }
    return found;
  }

  /** The generation to write to. */
  Path current() throws IOException {
    List<Path> found = generations();
    long start = TimeUnit.MILLISECONDS.toMinutes(System.currentTimeMillis());
    if (!found.isEmpty()) {
      Path newest = found.get(found.size() - 1);
      if (start - minute(newest) <= limits.keep().toMinutes()
          && size(newest) <= limits.generationBytes()) {
        return newest;
      }
      start = Math.max(start, minute(newest) + 1);
    }
    Path fresh = PrivateFiles.folder(own.resolve(Long.toString(start)));
    prune();
    return fresh;
  }

  /** Deletes what is too old and, the least recently used first, what is over the caps. */
  private void prune() throws IOException {
    List<Path> mine = generations();
    mine.subList(0, Math.max(0, mine.size() - GENERATIONS)).forEach(SnapshotStore::delete);
    // Checking every workspace is slow, so it is done at most once an hour.
    File pruned = all.resolveSibling("pruned").toFile();
    if (Math.abs(System.currentTimeMillis() - pruned.lastModified()) < IN_USE.toMillis()) {
      return;
    }
    Files.write(pruned.toPath(), new byte[0]);
    List<Use> uses = new ArrayList<>();
    for (File workspace : children(all)) {
      for (File generation : children(workspace.toPath())) {
        uses.add(new Use(generation.toPath(), generation.lastModified()));
      }
    }
    uses.sort((one, other) -> Long.compare(other.last, one.last));
    long total = 0;
    for (Use use : uses) {
      long idle = System.currentTimeMillis() - use.last;
      total += size(use.generation);
      if (idle > limits.keep().toMillis()
          || (total > limits.storeBytes() && idle > IN_USE.toMillis())) {
        delete(use.generation);
      }
    }
  }

  private record Use(Path generation, long last) {}

  static File[] children(Path folder) {
    return Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0]);
  }

  private static long size(Path generation) {
    long size = 0;
    for (File file : children(generation)) {
      size += file.length();
    }
    return size;
  }

  /** Journals go first, so that none is left without its contents. */
  private static void delete(Path generation) {
    TurnJournal.filesIn(generation).forEach(journal -> journal.toFile().delete());
    Arrays.stream(children(generation)).forEach(File::delete);
    File folder = generation.toFile();
    if (folder.delete()) {
      Objects.requireNonNull(folder.getParentFile()).delete(); // Only if it is now empty.
    }
  }

  private static long minute(Path generation) {
    try {
      return Long.parseLong(String.valueOf(generation.getFileName()));
    } catch (NumberFormatException stray) {
      return 0;
    }
  }
}
