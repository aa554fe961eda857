package dev.lungo.history.undo;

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

/** An append-only file that records what one turn did to files, and whether it has been undone. */
final class TurnJournal {
  private static final String SUFFIX = ".turn";

  private final Path file;
  private final List<PathChange> changes = new ArrayList<>();
  private final List<PathChange> reversal = new ArrayList<>();
  private String title = "";
  private @Nullable Path baseline;
  private @Nullable Path workspace;
  private long undoneAt;
  private boolean reportedAsUndone;

  private TurnJournal(Path file) {
    this.file = file;
  }

  /** Files are named by time and turn, so they sort, and can be picked without being read. */
  static TurnJournal start(Path generation, String turnId, String title, Path workspace)
      throws IOException {
    TurnJournal journal =
        new TurnJournal(generation.resolve(microseconds() + "-" + turnId + SUFFIX));
    new RecordLines().add("title", title).add("workspace", workspace).appendTo(journal.file);
    journal.title = title;
    return journal;
  }

  static List<Path> filesIn(Path generation) {
    return Arrays.stream(SnapshotStore.children(generation))
        .filter(file -> file.getName().endsWith(SUFFIX))
        .map(File::toPath)
        .toList();
  }

  static String turnId(Path file) {
    String name = String.valueOf(file.getFileName());
    return name.substring(name.indexOf('-') + 1, name.length() - SUFFIX.length());
  }

  static TurnJournal read(Path file) throws IOException {
    TurnJournal journal = new TurnJournal(file);
    RecordLines.read(file, journal::replay);
    return journal;
  }

  private void replay(String[] fields) {
    switch (fields[0]) {
      case "title" -> title = fields[1];
      case "workspace" -> workspace = RecordLines.path(fields[1]);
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
      case "told" -> reportedAsUndone = isUndone();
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
  List<PathChange> changes(boolean includeUncertain) {
    return changes.stream()
        .filter(change -> includeUncertain || change.by() != PathChange.By.UNKNOWN)
        .toList();
  }

  List<PathChange> uncertain() {
    return changes.stream().filter(change -> change.by() == PathChange.By.UNKNOWN).toList();
  }

  /** Whether the turn did anything that a user would think of undoing. */
  boolean hasUndoableChanges() {
    return PathChange.byPath(changes).values().stream()
        .anyMatch(steps -> !steps.stream().allMatch(PathChange::isBuildOutput));
  }

  /** The changes that undoing the turn made. Redo reverts them. */
  List<PathChange> reversal() {
    return List.copyOf(reversal);
  }

  /**
   * The manifest from before a command whose changes are not in the journal yet, if there is one.
   */
  Optional<Path> baseline() {
    return Optional.ofNullable(baseline);
  }

  boolean isUndone() {
    return undoneAt > 0;
  }

  long undoneAt() {
    return undoneAt;
  }

  /** Whether the model has not yet been told of the last undo or redo. */
  boolean isUnreported() {
    return reportedAsUndone != isUndone();
  }

  void add(List<PathChange> more) throws IOException {
    lines("change", more).appendTo(file);
    changes.addAll(more);
  }

  void addReversal(List<PathChange> steps) throws IOException {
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

  void markReported() throws IOException {
    mark("told");
  }

  private void mark(String... fields) throws IOException {
    new RecordLines().add((Object[]) fields).appendTo(file);
    replay(fields);
  }

  private static long microseconds() {
    return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
  }

  private static RecordLines lines(String kind, List<PathChange> changes) {
    RecordLines lines = new RecordLines();
    for (PathChange change : changes) {
      lines.add(kind, change.path(), change.before(), change.after(), change.by());
    }
    return lines;
  }

  private static PathChange change(String[] fields) {
    return new PathChange(
        RecordLines.path(fields[1]),
        PathState.parse(fields[2]),
        PathState.parse(fields[3]),
        PathChange.By.valueOf(fields[4]));
  }
}
