package dev.lungo.history.undo;

import static dev.lungo.history.undo.JournalLines.change;
import static dev.lungo.history.undo.JournalLines.git;
import static dev.lungo.history.undo.JournalLines.gitLines;
import static dev.lungo.history.undo.JournalLines.gitRecord;
import static dev.lungo.history.undo.JournalLines.lines;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An append-only file that records what one turn did to files and in git, and whether it has been
 * undone.
 */
final class TurnJournal {
  private static final String SUFFIX = ".turn";

  private final Path file;
  private final List<PathChange> changes = new ArrayList<>();
  private final List<PathChange> reversal = new ArrayList<>();
  private final List<PathChange> unwritten = new ArrayList<>();
  private final List<GitRecord> gitChanges = new ArrayList<>();
  private final List<GitRecord> gitReversal = new ArrayList<>();
  private String title = "";
  private @Nullable Path baseline;
  private @Nullable Path workspace;
  private @Nullable HeadAndIndex gitAtStart;
  private @Nullable HeadAndIndex gitAtEnd;
  private @Nullable HeadAndIndex gitAtUndo;
  private final Map<Path, HeadAndIndex> otherRepositories = new TreeMap<>();
  private boolean staged;
  private boolean ended;
  private int version = 1;

  /** After an undo, the paths that it did not take back. */
  private @Nullable Set<Path> remaining;

  private boolean undone;
  private boolean restoring;
  private long undoneAt;
  private long reportedUndoneAt;

  private TurnJournal(Path file) {
    this.file = file;
  }

  /** Files are named by time and turn, so they sort, and can be picked without being read. */
  static TurnJournal start(Path generation, String turnId, String title, SnapshotScope scope)
      throws IOException {
    TurnJournal journal =
        new TurnJournal(generation.resolve(microseconds() + "-" + turnId + SUFFIX));
    journal.title = title;
    journal.gitAtStart = HeadAndIndex.read(scope).orElse(null);
    journal.writeHeader(scope);
    return journal;
  }

  private void writeHeader(SnapshotScope scope) throws IOException {
    RecordLines lines = new RecordLines().add("version", 2).add("title", title);
    gitAtStart().ifPresent(git -> lines.add("git", git.branch(), git.commit(), git.index()));
    lines.add("workspace", scope.workspace().root()).appendTo(file);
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
      case "version" -> version = Integer.parseInt(fields[1]);
      case "git" -> gitAtStart = git(fields);
      case "other-git" -> otherRepositories.put(RecordLines.path(fields[4]), git(fields));
      case "staged" -> staged = true;
      case "change" -> {
        changes.add(change(fields));
        reopen(); // The turn may have been under way when another process undid it.
      }
      case "git-change" -> {
        gitChanges.add(gitRecord(fields));
        reopen();
      }
      case "git-reversal" -> gitReversal.add(gitRecord(fields));
      case "git-at-end" -> gitAtEnd = git(fields);
      case "running" -> baseline = file.resolveSibling(fields[1]);
      case "idle" -> baseline = null;
      case "ended" -> ended = true;
      case "reversal" -> {
        reversal.add(change(fields));
        restoring = true;
      }
      case "git-at-undo" -> gitAtUndo = git(fields);
      case "undone", "partly-undone" -> {
        undone |= fields[0].equals("undone");
        undoneAt = Long.parseLong(fields[1]);
        restoring = false;
        remaining = new HashSet<>();
        for (int at = 2; at < fields.length - 1; at++) {
          remaining.add(RecordLines.path(fields[at]));
        }
      }
      case "redone" -> {
        reopen();
        reversal.clear();
        gitReversal.clear();
      }
      case "told" -> reportedUndoneAt = undoneAt;
      default -> throw new IllegalArgumentException(fields[0]);
    }
  }

  private void reopen() {
    undone = false;
    undoneAt = 0;
    remaining = null;
  }

  Path file() {
    return file;
  }

  String title() {
    return title;
  }

  boolean isVersion1() {
    return version == 1;
  }

  /** Where git stood before the turn's first change. */
  Optional<HeadAndIndex> gitAtStart() {
    return Optional.ofNullable(gitAtStart);
  }

  /** Where the other repositories in which the turn changed files stood at its end. */
  Map<Path, HeadAndIndex> otherRepositories() {
    return otherRepositories;
  }

  Optional<HeadAndIndex> gitAtEnd() {
    return Optional.ofNullable(gitAtEnd);
  }

  /** What the turn did in git, and no undo has taken back. */
  List<GitRecord> gitChanges() {
    Set<Path> left = remaining;
    return GitRecord.sum(gitChanges).stream()
        .filter(change -> left == null || left.contains(change.folder()))
        .toList();
  }

  /** What undoing the turn did in git. */
  List<GitRecord> gitReversal() {
    return GitRecord.sum(gitReversal);
  }

  Optional<HeadAndIndex> gitAtUndo() {
    return Optional.ofNullable(gitAtUndo);
  }

  /** Whether one of the turn's commands may have written git's index. */
  boolean mayHaveStaged() {
    return staged;
  }

  /** Where the turn ran, if the file says. */
  Optional<Path> workspace() {
    return Optional.ofNullable(workspace);
  }

  /** The changes that no undo has taken back, with or without those that may be the user's. */
  List<PathChange> changes(boolean includeUncertain) {
    Set<Path> left = remaining;
    return changes.stream()
        .filter(change -> includeUncertain || change.by() != PathChange.By.UNKNOWN)
        .filter(change -> left == null || left.contains(change.path()))
        .toList();
  }

  List<PathChange> uncertain() {
    return changes(true).stream().filter(change -> change.by() == PathChange.By.UNKNOWN).toList();
  }

  /** Whether anything is left that a user would think of undoing. */
  boolean hasUndoableChanges() {
    return !gitChanges().isEmpty()
        || PathChange.byPath(changes(true)).values().stream()
            .flatMap(List::stream)
            .anyMatch(
                step -> !step.isInsideUnwatchedFolder() && !FileGroup.isBookkeeping(step.path()));
  }

  /** The files that lungo may have been writing when it died. */
  List<PathChange> mayHaveLeftDrafts() {
    List<PathChange> writes = new ArrayList<>(restoring ? reversal : List.of());
    changes.stream()
        .filter(change -> !ended && change.by() == PathChange.By.TOOL)
        .forEach(writes::add);
    return writes;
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

  /** Whether the turn as a whole was undone. Single files of it may remain. */
  boolean isUndone() {
    return undone;
  }

  /** When the turn, or a part of it, was last undone; 0 if there is nothing to redo. */
  long undoneAt() {
    return undoneAt;
  }

  /** Whether the model has not yet been told of the last undo or redo. */
  boolean isUnreported() {
    return reportedUndoneAt != undoneAt;
  }

  void add(List<PathChange> more) throws IOException {
    changes.addAll(more); // The receipt needs them even if the disk is full.
    unwritten.addAll(more);
    flush();
  }

  /** Adds to a turn that has ended. Its file is gone if it had changed nothing by then. */
  void addAfterEnd(List<PathChange> more, SnapshotScope scope) throws IOException {
    if (!Files.exists(file)) {
      writeHeader(scope);
      mark("ended");
    }
    add(more);
  }

  void addReversal(List<PathChange> steps) throws IOException {
    lines("reversal", steps).appendTo(file);
    reversal.addAll(steps);
  }

  void addGit(List<GitRecord> more) throws IOException {
    gitLines("git-change", more).appendTo(file);
    gitChanges.addAll(more);
  }

  void addGitReversal(List<GitRecord> steps) throws IOException {
    gitLines("git-reversal", steps).appendTo(file);
    gitReversal.addAll(steps);
  }

  void markRunning(Path manifest) throws IOException {
    mark("running", String.valueOf(manifest.getFileName()));
  }

  void markIdle() throws IOException {
    mark("idle");
  }

  void markStaged() throws IOException {
    mark("staged");
  }

  void markEnded(Optional<HeadAndIndex> own, Map<Path, HeadAndIndex> others) throws IOException {
    RecordLines lines = new RecordLines();
    own.ifPresent(git -> lines.add("git-at-end", git.branch(), git.commit(), git.index()));
    others.forEach(
        (top, git) -> lines.add("other-git", git.branch(), git.commit(), git.index(), top));
    lines.appendTo(file);
    mark("ended");
  }

  /** Records an undo of the turn, or if not {@code whole} of some files, and what it has left. */
  void markUndone(boolean whole, Set<Path> left, Optional<HeadAndIndex> git) throws IOException {
    RecordLines lines = new RecordLines();
    git.ifPresent(now -> lines.add("git-at-undo", now.branch(), now.commit(), now.index()));
    List<Object> fields =
        new ArrayList<>(List.of(whole ? "undone" : "partly-undone", microseconds()));
    fields.addAll(left);
    lines.add(fields.toArray()).appendTo(file);
  }

  /** Records a redo. The turn becomes the newest, so that the next undo takes it back again. */
  void markRedone() throws IOException {
    mark("redone");
    Files.move(file, file.resolveSibling(microseconds() + "-" + turnId(file) + SUFFIX));
  }

  void markReported() throws IOException {
    mark("told");
  }

  /** Writes the changes that are not on disk yet. If that fails, the next write tries again. */
  private void flush() throws IOException {
    lines("change", unwritten).appendTo(file);
    unwritten.clear();
  }

  private void mark(String... fields) throws IOException {
    flush();
    new RecordLines().add((Object[]) fields).appendTo(file);
    replay(fields);
  }

  private static long microseconds() {
    return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
  }
}
