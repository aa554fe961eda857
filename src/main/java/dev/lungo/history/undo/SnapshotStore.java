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
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/**
 * Keeps one workspace's snapshots in {@code v2/WORKSPACE/GENERATION}, private to the user. A
 * generation holds journals and all the file contents that they refer to. When it is full or old a
 * new one starts, and old ones are deleted whole. So the store needs no garbage collection,
 * compaction or locking. Generations in {@code v1} are read too: version 2 only adds big files in
 * chunks and more kinds of journal record.
 */
final class SnapshotStore {
  private static final int GENERATIONS = 2;
  private static final Duration IN_USE = Duration.ofHours(1);

  private static final List<String> VERSIONS = List.of("v1", "v2");
  private static final int RESERVE_BYTES = 1 << 20;
  private static final String DELETED = "The snapshots have just been deleted.";

  private final Path top;
  private final String name;
  private final UndoLimits limits;

  /** Creates no folder yet. {@code name} identifies the workspace. */
  SnapshotStore(Path folder, String name, UndoLimits limits) {
    this.top = folder;
    this.name = name;
    this.limits = limits;
  }

  UndoLimits limits() {
    return limits;
  }

  /** The generations, the oldest first. Each is named for the minute in which it started. */
  List<Path> generations() {
    List<Path> found = new ArrayList<>();
    for (String version : VERSIONS) {
      for (File folder : children(top.resolve(version).resolve(name))) {
        if (minute(folder.toPath()) > 0) {
          found.add(folder.toPath());
        }
      }
    }
    Collections.sort(found);
    return found;
  }

  Path newest() throws IOException {
    List<Path> found = generations();
    if (found.isEmpty()) {
      throw new IOException(DELETED);
    }
    return found.get(found.size() - 1);
  }

  /** The contents of all generations. The cap does not apply, since an undo must always work. */
  BlobStore openAll() throws IOException {
    BlobStore blobs = null;
    for (Path generation : generations()) {
      blobs = new BlobStore(generation, blobs, Long.MAX_VALUE);
    }
    if (blobs == null) {
      throw new IOException(DELETED);
    }
    return blobs;
  }

  /** The journals of every other workspace. */
  List<Path> otherJournals() {
    List<Path> found = new ArrayList<>();
    for (File generation : everyGeneration()) {
      if (!Objects.requireNonNull(generation.getParentFile()).getName().equals(name)) {
        found.addAll(TurnJournal.filesIn(generation.toPath()));
      }
    }
    return found;
  }

  /** The generation to write to. */
  Path current() throws IOException {
    Path own = top.resolve(VERSIONS.get(VERSIONS.size() - 1)).resolve(name);
    List<Path> found = generations();
    long start = TimeUnit.MILLISECONDS.toMinutes(System.currentTimeMillis());
    if (!found.isEmpty()) {
      Path newest = found.get(found.size() - 1);
      if (newest.startsWith(own)
          && start - minute(newest) <= limits.keep().toMinutes()
          && size(newest) <= limits.generationBytes()) {
        keepReserve();
        return newest;
      }
      start = Math.max(start, minute(newest) + 1);
    }
    Path fresh = PrivateFiles.folder(own.resolve(Long.toString(start)));
    prune(fresh);
    keepReserve();
    return fresh;
  }

  /** If the disk is full, frees the space that an undo needs for its records and small files. */
  void useReserve() {
    if (top.toFile().getUsableSpace() < RESERVE_BYTES) {
      top.resolve("reserve").toFile().delete();
    }
  }

  private void keepReserve() throws IOException {
    Path reserve = top.resolve("reserve");
    if (!reserve.toFile().exists() && top.toFile().getUsableSpace() > 4 * RESERVE_BYTES) {
      byte[] incompressible = new byte[RESERVE_BYTES];
      ThreadLocalRandom.current().nextBytes(incompressible);
      Files.write(reserve, incompressible);
    }
  }

  private List<File> everyGeneration() {
    List<File> found = new ArrayList<>();
    for (String version : VERSIONS) {
      for (File workspace : children(top.resolve(version))) {
        Collections.addAll(found, children(workspace.toPath()));
      }
    }
    return found;
  }

  /** Deletes what is too old and, the least recently used first, what is over the caps. */
  private void prune(Path fresh) throws IOException {
    List<Path> mine = generations();
    mine.removeIf(old -> !old.startsWith(top.resolve(VERSIONS.get(VERSIONS.size() - 1))));
    for (Path old : mine.subList(0, Math.max(0, mine.size() - GENERATIONS))) {
      try {
        new ReplacedVersions(this).carryOver(old, fresh);
      } catch (IOException noRoom) {
        // The rest goes with its generation.
      }
      delete(old);
    }
    // Checking every workspace is slow, so it is done at most once an hour.
    File pruned = top.resolve("pruned").toFile();
    if (Math.abs(System.currentTimeMillis() - pruned.lastModified()) < IN_USE.toMillis()) {
      return;
    }
    Files.write(pruned.toPath(), new byte[0]);
    List<Use> uses = new ArrayList<>();
    for (File generation : everyGeneration()) {
      uses.add(new Use(generation.toPath(), generation.lastModified()));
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
