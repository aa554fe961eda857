package dev.lungo.checkpoint;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one turn did to files, and whether it has been undone: an append-only file. */
final class Journal {
  private static final String SUFFIX = ".turn";

  private final Path file;
  private final List<Change> changes = new ArrayList<>();
  private final List<Change> reversal = new ArrayList<>();
  private String title = "";
  private @Nullable Path baseline;
  private @Nullable Path workspace;
  private long undoneAt;
  private boolean knownAsUndone;

  private Journal(Path file) {
    this.file = file;
  }

  /** Files are named by time and turn, so they sort, and can be picked without being read. */
  static Journal start(Path generation, String turnId, String title, Path workspace)
      throws IOException {
    Journal journal = new Journal(generation.resolve(microseconds() + "-" + turnId + SUFFIX));
    new Lines().add("title", title).add("workspace", workspace).appendTo(journal.file);
    journal.title = title;
    return journal;
  }

  static List<Path> filesIn(Path generation) {
    return Arrays.stream(Store.children(generation))
        .filter(file -> file.getName().endsWith(SUFFIX))
        .map(File::toPath)
        .toList();
  }

  static String turnId(Path file) {
    String name = String.valueOf(file.getFileName());
    return name.substring(name.indexOf('-') + 1, name.length() - SUFFIX.length());
  }

  static Journal read(Path file) throws IOException {
    Journal journal = new Journal(file);
    Lines.read(file, journal::replay);
    return journal;
  }

  private void replay(String[] fields) {
    switch (fields[0]) {
      case "title" -> title = fields[1];
      case "workspace" -> workspace = Lines.path(fields[1]);
      case "change" -> {
        changes.add(change(fields));
        undoneAt = 0; // The turn was still under way when another process undid it.
      }
      case "running" -> baseline = file.resolveSibling(fields[1]);
      case "idle" -> baseline = null;
      case "reversal" -> reversal.add(change(fields));
      case "undone" -> undoneAt = Long.parseLong(fields[1]);
      case "redone" -> {
        undoneAt = 0;
        reversal.clear();
      }
      case "told" -> knownAsUndone = isUndone();
      default -> throw new IllegalArgumentException(fields[0]);
    }
  }

  Path file() {
    return file;
  }

  String title() {
    return title;
  }

  /** Where the turn ran, if the file says. */
  Optional<Path> workspace() {
    return Optional.ofNullable(workspace);
  }

  /** The turn's changes, with or without those that may be the user's. */
  List<Change> changes(boolean doubtfulToo) {
    return changes.stream()
        .filter(change -> doubtfulToo || change.by() != Change.By.UNKNOWN)
        .toList();
  }

  List<Change> doubtful() {
    return changes.stream().filter(change -> change.by() == Change.By.UNKNOWN).toList();
  }

  /** Whether the turn did anything that a user would think of undoing. */
  boolean matters() {
    return Change.byPath(changes).values().stream()
        .anyMatch(steps -> !steps.stream().allMatch(Change::isRoutine));
  }

  /** What undoing the turn did, which redo undoes. */
  List<Change> reversal() {
    return List.copyOf(reversal);
  }

  /** While a command's changes are still to be written: the manifest from before it. */
  Optional<Path> baseline() {
    return Optional.ofNullable(baseline);
  }

  boolean isUndone() {
    return undoneAt > 0;
  }

  long undoneAt() {
    return undoneAt;
  }

  /** Whether the model has yet to hear of an undo or a redo. */
  boolean isNews() {
    return knownAsUndone != isUndone();
  }

  void add(List<Change> more) throws IOException {
    lines("change", more).appendTo(file);
    changes.addAll(more);
  }

  void addReversal(List<Change> steps) throws IOException {
    lines("reversal", steps).appendTo(file);
    reversal.addAll(steps);
  }

  void markRunning(Path manifest) throws IOException {
    mark("running", String.valueOf(manifest.getFileName()));
  }

  void markIdle() throws IOException {
    mark("idle");
  }

  void markUndone() throws IOException {
    mark("undone", Long.toString(microseconds()));
  }

  void markRedone() throws IOException {
    mark("redone");
  }

  void markTold() throws IOException {
    mark("told");
  }

  private void mark(String... fields) throws IOException {
    new Lines().add((Object[]) fields).appendTo(file);
    replay(fields);
  }

  private static long microseconds() {
    return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
  }

  private static Lines lines(String kind, List<Change> changes) {
    Lines lines = new Lines();
    for (Change change : changes) {
      lines.add(kind, change.path(), change.before(), change.after(), change.by());
    }
    return lines;
  }

  private static Change change(String[] fields) {
    return new Change(
        Lines.path(fields[1]),
        State.parse(fields[2]),
        State.parse(fields[3]),
        Change.By.valueOf(fields[4]));
  }
}
