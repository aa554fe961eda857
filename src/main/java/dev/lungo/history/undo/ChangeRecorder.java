package dev.lungo.history.undo;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Outcome;
import dev.lungo.platform.process.BackgroundThreads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides who made each change to a file, and writes the agent's changes to the turn's journal. A
 * change belongs to a command if the snapshot finds it between the command's start and end. The
 * calls of subagents may overlap; the time from the first start to the last end then counts as one
 * command.
 */
final class ChangeRecorder {
  /** With more paths than this, the scan after a command overlaps the model's next reply. */
  private static final int MOST_PATHS_INLINE = 100;

  private final SnapshotScope scope;
  private final SnapshotStore store;
  private final BooleanSupplier jobsRunning;
  private final Cancellation closing = new Cancellation();
  private @Nullable Generation generation;
  private @Nullable CompletableFuture<Snapshot> snapshot;
  private @Nullable OpenTurn open;

  private record Generation(Path folder, BlobStore blobs) {}

  /** The state of the current turn, from its first call that may write. */
  private static final class OpenTurn {
    final TurnJournal journal;
    final BlobStore blobs;
    @Nullable Snapshot watched;
    @Nullable Thread heartbeat;
    @Nullable IOException failure;
    int commands;
    Instant commandBegan = Instant.EPOCH;
    boolean jobsRan;
    Instant lastChange = Instant.EPOCH;
    Instant lastEdit = Instant.EPOCH;

    /** True from a command's start until the scan after its end. */
    volatile boolean scanPending;

    OpenTurn(TurnJournal journal, BlobStore blobs) {
      this.journal = journal;
      this.blobs = blobs;
    }
  }

  ChangeRecorder(SnapshotScope scope, SnapshotStore store, BooleanSupplier jobsRunning) {
    this.scope = scope;
    this.store = store;
    this.jobsRunning = jobsRunning;
  }

  /** Starts the turn's journal, unless it has one. */
  synchronized void open(String turnId, String title) throws IOException {
    if (open == null || !TurnJournal.turnId(open.journal.file()).equals(turnId)) {
      finish();
      Path folder = store.current();
      if (generation == null || !generation.folder.equals(folder)) {
        release();
        generation = new Generation(folder, new BlobStore(folder, null));
      }
      open =
          new OpenTurn(
              TurnJournal.start(folder, turnId, title, scope.workspace().root()), generation.blobs);
    }
  }

  /** Starts the first snapshot on another thread, unless it has been started. */
  synchronized CompletableFuture<Snapshot> snapshot() {
    if (snapshot == null || snapshot.isCompletedExceptionally()) {
      Generation in = Objects.requireNonNull(generation);
      snapshot =
          BackgroundThreads.call(
              "snapshot",
              () -> {
                Snapshot first =
                    new Snapshot(scope, store.limits(), in.blobs, new SnapshotManifest(in.folder));
                first.take(
                    scope.workspace().roots(),
                    SnapshotManifest.read(SnapshotManifest.shared(in.folder)),
                    closing);
                return first;
              });
    }
    return snapshot;
  }

  synchronized void beforeCommand(Snapshot ready) throws IOException {
    OpenTurn turn = Objects.requireNonNull(open);
    turn.watched = ready;
    scan(turn, Set.of());
    if (!turn.scanPending) {
      turn.journal.markRunning(ready.manifest().file());
      turn.scanPending = true;
    }
    if (turn.heartbeat == null) {
      turn.heartbeat = JournalHeartbeat.start(turn.journal.file(), () -> turn.scanPending);
    }
    turn.commands++;
    turn.commandBegan = Instant.now();
  }

  synchronized void afterCommand() {
    OpenTurn turn = Objects.requireNonNull(open);
    turn.commands--;
    if (turn.watched == null || turn.watched.size() <= MOST_PATHS_INLINE) {
      scanIfPending(turn);
    } else {
      BackgroundThreads.run("snapshot", () -> scanIfPending(turn));
    }
  }

  /**
   * Journals an edit before it is made, so that a crash cannot leave an edit unrecorded.
   *
   * @return the changes to hand to {@link #afterEdit}
   */
  synchronized List<PathChange> beforeEdit(Effect.Edit edit) throws IOException {
    OpenTurn turn = Objects.requireNonNull(open);
    if (turn.scanPending || turn.jobsRan) {
      scan(turn, Set.of());
    }
    List<PathChange> planned = new ArrayList<>();
    for (Path up = edit.path().getParent(); up != null && !Files.exists(up); up = up.getParent()) {
      planned.add(new PathChange(up, PathState.ABSENT, PathState.folder(0755), PathChange.By.TOOL));
    }
    PathState before = PathState.save(edit.path(), turn.blobs);
    int mode = before.is(PathState.Kind.FILE) ? before.mode() : 0644;
    PathState after = new PathState(PathState.Kind.FILE, mode, turn.blobs.put(edit.after()));
    planned.add(new PathChange(edit.path(), before, after, PathChange.By.TOOL));
    turn.journal.add(planned);
    return planned;
  }

  /** Corrects the journal wherever the edit did not go as planned. */
  synchronized void afterEdit(List<PathChange> planned) {
    OpenTurn turn = Objects.requireNonNull(open);
    try {
      Set<Path> edited = new HashSet<>();
      for (PathChange change : planned) {
        PathState real = PathState.save(change.path(), turn.blobs);
        if (!real.equals(change.after())) {
          turn.journal.add(
              List.of(new PathChange(change.path(), change.after(), real, change.by())));
        }
        if (!real.equals(change.before())) {
          turn.lastEdit = Instant.now();
          edited.add(change.path());
        }
      }
      if (turn.scanPending || turn.jobsRan) {
        scan(turn, edited);
      }
    } catch (IOException failure) {
      turn.failure = failure;
    }
  }

  /** Ends the turn. Empty if none of its calls could write. */
  synchronized Optional<Ended> finish() {
    OpenTurn turn = open;
    if (turn == null) {
      return Optional.empty();
    }
    scanIfPending(turn);
    if (turn.jobsRan) {
      scanQuietly(turn);
    }
    open = null;
    if (turn.heartbeat != null) {
      turn.heartbeat.interrupt();
    }
    if (turn.scanPending) {
      snapshot = null; // The last scan failed. Its manifest stays as it is, for recovery.
    } else if (!turn.journal.hasUndoableChanges()) {
      turn.journal.file().toFile().delete();
    }
    Predicate<Path> cache = turn.watched == null ? path -> false : turn.watched::isCache;
    return Optional.of(
        new Ended(turn.journal, turn.blobs, turn.lastChange, turn.lastEdit, cache, turn.failure));
  }

  /** A turn that has ended. */
  record Ended(
      TurnJournal journal,
      BlobStore blobs,
      Instant lastChange,
      Instant lastEdit,
      Predicate<Path> cache,
      @Nullable IOException failure) {}

  synchronized void close() {
    closing.cancel(new Outcome.Interrupted());
    if (snapshot != null) { // It stops at the next file.
      snapshot.handle((done, stopped) -> true).completeOnTimeout(false, 1, TimeUnit.SECONDS).join();
    }
    if (open == null) { // Otherwise the turn's recovery needs the manifest where it is.
      release();
    }
  }

  private void release() {
    try {
      if (snapshot != null && snapshot.isDone() && !snapshot.isCompletedExceptionally()) {
        snapshot.join().manifest().share();
      }
      if (generation != null) {
        generation.blobs.close();
      }
    } catch (IOException failure) {
      // The next snapshot reads every file again.
    }
    snapshot = null;
    generation = null;
  }

  private synchronized void scanIfPending(OpenTurn turn) {
    if (turn.scanPending && turn.commands == 0) {
      scanQuietly(turn);
    }
  }

  private void scanQuietly(OpenTurn turn) {
    try {
      scan(turn, Set.of());
    } catch (IOException failure) {
      turn.failure = failure;
    }
  }

  /**
   * Updates the snapshot and journals what changed. Changes to {@code edited} are in the journal
   * already.
   */
  private void scan(OpenTurn turn, Set<Path> edited) throws IOException {
    Snapshot watched = turn.watched;
    if (watched == null) {
      return;
    }
    boolean jobsNow = jobsRunning.getAsBoolean();
    List<PathChange> changes = watched.refresh();
    changes.removeIf(change -> edited.contains(change.path()));
    if (turn.scanPending) {
      turn.journal.add(markPossibleMoves(changes, turn.commandBegan.toEpochMilli()));
    } else if (turn.jobsRan) {
      changes.removeIf(PathChange::isBuildOutput);
      changes.replaceAll(change -> change.by(PathChange.By.UNKNOWN));
      turn.journal.add(changes);
    }
    for (PathChange change : turn.scanPending || turn.jobsRan ? changes : List.<PathChange>of()) {
      if (!change.isBuildOutput() && !watched.isCache(change.path())) {
        Instant when = turn.scanPending ? turn.commandBegan : timeOf(change.path());
        turn.lastChange = when.isAfter(turn.lastChange) ? when : turn.lastChange;
      }
    }
    turn.jobsRan = jobsNow;
    watched.manifest().flush();
    if (turn.scanPending && turn.commands == 0) {
      turn.journal.markIdle();
      turn.scanPending = false;
    }
  }

  /** When a path last changed. A deletion leaves its time on the folder above. */
  private static Instant timeOf(Path path) throws IOException {
    FileStat stat = FileStat.of(path);
    Path parent = path.getParent();
    return stat.exists() || parent == null
        ? Instant.EPOCH.plusNanos(stat.changed())
        : timeOf(parent);
  }

  /**
   * Marks possible moves as {@code UNKNOWN}. A file that is new here but older than the command may
   * have been moved out of an unwatched folder. Undo could not put it back there, so it must not
   * delete it unless the user asks.
   */
  private static List<PathChange> markPossibleMoves(List<PathChange> changes, long began) {
    if (changes.stream().noneMatch(change -> change.before().is(PathState.Kind.OPAQUE))) {
      return changes;
    }
    Set<String> saved = new HashSet<>();
    changes.forEach(change -> saved.add(change.before().id()));
    return changes.stream()
        .map(
            change ->
                change.before().is(PathState.Kind.ABSENT)
                        && change.after().is(PathState.Kind.FILE)
                        && !saved.contains(change.after().id())
                        && change.path().toFile().lastModified() < began - 2000
                    ? change.by(PathChange.By.UNKNOWN)
                    : change)
        .toList();
  }
}
