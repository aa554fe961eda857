package dev.lungo.history.undo;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * The log of every file that an undo, a redo or a recovery overwrote or deleted. It is written
 * before the files change, and later turns do not affect it.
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
    List<Path> generations = store.generations();
    lines.appendTo(generations.get(generations.size() - 1).resolve(FILE));
  }

  /** The oldest first. */
  List<Version> all() throws IOException {
    List<Version> versions = new ArrayList<>();
    for (Path generation : store.generations()) {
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
