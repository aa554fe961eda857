package dev.lungo.history.undo;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The log of every file that an undo, a redo or a recovery overwrote or deleted, and of the
 * versions that no undo leads back to. It is written before the files change, and later turns do
 * not affect it.
 */
final class ReplacedVersions {
  private static final String FILE = "replaced";

  private final SnapshotStore store;

  /**
   * One version of one file.
   *
   * @param number its place in the log, from 1
   * @param cause what replaced it, such as {@code undo of "Fix the cart"}
   */
  record Version(int number, Instant when, String cause, Path path, PathState state) {}

  ReplacedVersions(SnapshotStore store) {
    this.store = store;
  }

  /** The log lies in the newest generation, where the contents have just been saved. */
  void add(String cause, List<PathChange> steps) throws IOException {
    RecordLines lines = new RecordLines();
    long now = System.currentTimeMillis();
    for (PathChange step : steps) {
      if (step.before().hasContent()) {
        lines.add(now, cause, step.path(), step.before());
      }
    }
    lines.appendTo(store.newest().resolve(FILE));
  }

  /**
   * Copies the versions of a generation that is about to be deleted into the new one, so that big
   * turns do not push them out. The smallest go first, up to a snapshot's budget.
   */
  void carryOver(Path old, Path fresh) throws IOException {
    Instant oldest = Instant.now().minus(store.limits().keep());
    List<Version> versions = read(List.of(old));
    versions.removeIf(version -> version.when().isBefore(oldest));
    if (versions.isEmpty()) {
      return;
    }
    try (BlobStore from = new BlobStore(old, null, 0);
        BlobStore to = new BlobStore(fresh, null, store.limits().bytes())) {
      Map<Version, Long> sizes = new HashMap<>();
      for (Version version : versions) {
        sizes.put(version, from.size(version.state().id()));
      }
      versions.sort(Comparator.comparing(version -> sizes.getOrDefault(version, 0L)));
      for (Version version : versions) {
        if (!from.has(version.state().id()) || !to.copyFrom(from, version.state().id())) {
          continue;
        }
        new RecordLines()
            .add(version.when().toEpochMilli(), version.cause(), version.path(), version.state())
            .appendTo(fresh.resolve(FILE));
      }
    }
  }

  /** In the order of their numbers. */
  List<Version> all() throws IOException {
    return read(store.generations());
  }

  private static List<Version> read(List<Path> generations) throws IOException {
    List<Version> versions = new ArrayList<>();
    for (Path generation : generations) {
      RecordLines.read(
          generation.resolve(FILE),
          fields ->
              versions.add(
                  new Version(
                      versions.size() + 1,
                      Instant.ofEpochMilli(Long.parseLong(fields[0])),
                      fields[1],
                      RecordLines.path(fields[2]),
                      PathState.parse(fields[3]))));
    }
    return versions;
  }
}
