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
 * Decides whose each change is, and writes the agent's to the journal of the turn. A change is a
 * command's if the snapshot finds it between the command's start and end. Calls of subagents may
 * overlap; the time from the first start to the last end then counts as one command.
 */
final class ChangeRecorder {
  /** In a bigger tree, the look after a command overlaps the model's next reply. */
  private static final int QUICK = 100;

  private final SnapshotScope scope;
  private final SnapshotStore store;
  private final BooleanSupplier jobsRun;
  private final Cancellation closing = new Cancellation();
  private @Nullable Generation generation;
  private @Nullable CompletableFuture<Snapshot> snapshot;
  private @Nullable Open open;

  private record Generation(Path folder, BlobStore blobs) {}

  /** The turn under way, from its first call that may write. */
  private static final class Open {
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

    /** From a command's start until the look after its end. */
    volatile boolean owed;

    Open(TurnJournal journal, BlobStore blobs) {
      this.journal = journal;
      this.blobs = blobs;
    }
  }

  ChangeRecorder(SnapshotScope scope, SnapshotStore store, BooleanSupplier jobsRun) {
    this.scope = scope;
    this.store = store;
    this.jobsRun = jobsRun;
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
          new Open(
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
    Open turn = Objects.requireNonNull(open);
    turn.watched = ready;
    look(turn, Set.of());
    if (!turn.owed) {
      turn.journal.markRunning(ready.manifest().file());
      turn.owed = true;
    }
    if (turn.heartbeat == null) {
      turn.heartbeat = JournalHeartbeat.start(turn.journal.file(), () -> turn.owed);
    }
    turn.commands++;
    turn.commandBegan = Instant.now();
  }

  synchronized void afterCommand() {
    Open turn = Objects.requireNonNull(open);
    turn.commands--;
    if (turn.watched == null || turn.watched.size() <= QUICK) {
      settle(turn);
    } else {
      BackgroundThreads.run("snapshot", () -> settle(turn));
    }
  }

  /**
   * Writes down an edit before it is made, so that no crash can part the two.
   *
   * @return the changes to hand to {@link #afterEdit}
   */
  synchronized List<PathChange> beforeEdit(Effect.Edit edit) throws IOException {
    Open turn = Objects.requireNonNull(open);
    if (turn.owed || turn.jobsRan) {
      look(turn, Set.of());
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

  /** Puts the journal right wherever the edit did not go as planned. */
  synchronized void afterEdit(List<PathChange> planned) {
    Open turn = Objects.requireNonNull(open);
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
      if (turn.owed || turn.jobsRan) {
        look(turn, edited);
      }
    } catch (IOException failure) {
      turn.failure = failure;
    }
  }

  /** Ends the turn. Empty if none of its calls could write. */
  synchronized Optional<Ended> finish() {
    Open turn = open;
    if (turn == null) {
      return Optional.empty();
    }
    settle(turn);
    if (turn.jobsRan) {
      lookQuietly(turn);
    }
    open = null;
    if (turn.heartbeat != null) {
      turn.heartbeat.interrupt();
    }
    if (turn.owed) {
      snapshot = null; // The last look failed. Its manifest stays as it is, for recovery.
    } else if (!turn.journal.matters()) {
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

  private synchronized void settle(Open turn) {
    if (turn.owed && turn.commands == 0) {
      lookQuietly(turn);
    }
  }

  private void lookQuietly(Open turn) {
    try {
      look(turn, Set.of());
    } catch (IOException failure) {
      turn.failure = failure;
    }
  }

  /** Brings the snapshot up to date. Changes to {@code edited} are in the journal already. */
  private void look(Open turn, Set<Path> edited) throws IOException {
    Snapshot watched = turn.watched;
    if (watched == null) {
      return;
    }
    boolean jobsNow = jobsRun.getAsBoolean();
    List<PathChange> changes = watched.refresh();
    changes.removeIf(change -> edited.contains(change.path()));
    if (turn.owed) {
      turn.journal.add(doubtingMoves(changes, turn.commandBegan.toEpochMilli()));
    } else if (turn.jobsRan) {
      changes.removeIf(PathChange::isRoutine);
      changes.replaceAll(change -> change.by(PathChange.By.UNKNOWN));
      turn.journal.add(changes);
    }
    for (PathChange change : turn.owed || turn.jobsRan ? changes : List.<PathChange>of()) {
      if (!change.isRoutine() && !watched.isCache(change.path())) {
        Instant when = turn.owed ? turn.commandBegan : timeOf(change.path());
        turn.lastChange = when.isAfter(turn.lastChange) ? when : turn.lastChange;
      }
    }
    turn.jobsRan = jobsNow;
    watched.manifest().flush();
    if (turn.owed && turn.commands == 0) {
      turn.journal.markIdle();
      turn.owed = false;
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
   * A file that is new here but older than the command may have been moved out of an unwatched
   * folder. Undo could not put it back there, so it must not delete it unasked.
   */
  private static List<PathChange> doubtingMoves(List<PathChange> changes, long began) {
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
