package dev.lungo.history.undo;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.ToolException;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.text.ErrorMessages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides who made each change to a file, and writes the agent's changes to the turn's journal. A
 * change belongs to a command if the snapshot finds it in the command's {@link CommandWindow}. An
 * edit and a scan never overlap, so a subagent's edit is not taken for another one's command.
 */
final class ChangeRecorder {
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
    Optional<HeadAndIndex> git;
    boolean jobsRan;
    Instant lastChange = Instant.EPOCH;
    Instant lastEdit = Instant.EPOCH;

    /** Set from a command's start until the scan after its end. */
    volatile @Nullable CommandWindow window;

    /** What the turn has changed but could not save. Its earlier state is in the journal. */
    final Map<Path, PathState> unsavedResults = new HashMap<>();

    OpenTurn(TurnJournal journal, BlobStore blobs) {
      this.journal = journal;
      this.git = journal.gitAtStart();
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
        generation =
            new Generation(folder, new BlobStore(folder, null, store.limits().generationCap()));
      }
      open = new OpenTurn(TurnJournal.start(folder, turnId, title, scope), generation.blobs);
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

  /**
   * Brings the snapshot up to date, and returns the paths whose change undo could not take back.
   */
  synchronized List<Path> gaps(Snapshot ready) throws IOException {
    OpenTurn turn = Objects.requireNonNull(open);
    turn.watched = ready;
    scan(turn, Map.of());
    List<Path> gaps = new ArrayList<>(ready.gaps());
    gaps.removeIf(
        path ->
            ready
                .stateOf(path)
                .filter(now -> now.equals(turn.unsavedResults.get(path)))
                .isPresent());
    return gaps;
  }

  /** Notes that a command starts. {@link #gaps} must have been called just before. */
  synchronized void beforeCommand(boolean sandboxed) throws IOException {
    OpenTurn turn = Objects.requireNonNull(open);
    CommandWindow window = turn.window;
    if (window == null) {
      turn.journal.markRunning(Objects.requireNonNull(turn.watched).manifest().file());
      window = new CommandWindow(scope, turn.git);
      turn.window = window;
    }
    if (turn.heartbeat == null) {
      turn.heartbeat = JournalHeartbeat.start(turn.journal.file(), () -> turn.window != null);
    }
    window.start(sandboxed);
  }

  /** {@code readOnly} are the paths that the sandbox kept the command from writing. */
  synchronized void afterCommand(List<Path> readOnly) {
    OpenTurn turn = Objects.requireNonNull(open);
    Objects.requireNonNull(turn.window).end(readOnly);
    if (turn.watched == null || turn.watched.isSmall()) {
      scanIfPending(turn);
    } else { // The scan overlaps the model's next reply.
      BackgroundThreads.run("snapshot", () -> scanIfPending(turn));
    }
  }

  /** Carries out an edit. */
  interface Write<T> {
    T run() throws ToolException, IOException, InterruptedException;
  }

  /** Thrown if an edit was not made because the file could not be saved first. */
  static final class NotSaved extends IOException {
    private static final long serialVersionUID = 1;

    NotSaved(IOException cause) {
      super(ErrorMessages.describe(cause), cause);
    }
  }

  /** Journals an edit and then makes it, so that a crash cannot leave an edit unrecorded. */
  synchronized <T> T edit(Effect.Edit edit, Write<T> write)
      throws ToolException, IOException, InterruptedException {
    OpenTurn turn = Objects.requireNonNull(open);
    List<PathChange> planned;
    try {
      planned = beforeEdit(turn, edit);
    } catch (IOException failure) {
      throw new NotSaved(failure);
    }
    try {
      return write.run();
    } finally {
      afterEdit(turn, planned);
    }
  }

  private List<PathChange> beforeEdit(OpenTurn turn, Effect.Edit edit) throws IOException {
    if (turn.window != null || turn.jobsRan) {
      scan(turn, Map.of());
    }
    List<PathChange> planned = new ArrayList<>();
    for (Path up = edit.path().getParent(); up != null && !Files.exists(up); up = up.getParent()) {
      planned.add(new PathChange(up, PathState.ABSENT, PathState.folder(0755), PathChange.By.TOOL));
    }
    PathState before = PathState.save(edit.path(), turn.blobs);
    if (!before.isSaved()) {
      throw turn.blobs.noRoom();
    }
    int mode = before.is(PathState.Kind.FILE) ? before.mode() : 0644;
    PathState after = new PathState(PathState.Kind.FILE, mode, turn.blobs.put(edit.after()));
    planned.add(new PathChange(edit.path(), before, after, PathChange.By.TOOL));
    turn.journal.add(planned);
    return planned;
  }

  /** Corrects the journal wherever the edit did not go as planned. */
  private void afterEdit(OpenTurn turn, List<PathChange> planned) {
    try {
      Map<Path, PathState> edited = new HashMap<>();
      for (PathChange change : planned) {
        PathState real = PathState.save(change.path(), turn.blobs);
        if (!real.equals(change.after())) {
          turn.journal.add(
              List.of(new PathChange(change.path(), change.after(), real, change.by())));
        }
        if (!real.equals(change.before())) {
          turn.lastEdit = Instant.now();
          edited.put(change.path(), real);
        }
      }
      if (turn.window != null || turn.jobsRan) {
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
    if (turn.window != null) {
      snapshot = null; // The last scan failed. Its manifest stays as it is, for recovery.
    } else if (!turn.journal.hasUndoableChanges()) {
      turn.journal.file().toFile().delete();
    } else {
      try {
        turn.journal.markEnded(HeadAndIndex.ofOtherRepositories(scope, turn.journal.changes(true)));
      } catch (IOException failure) {
        turn.failure = failure;
      }
    }
    Snapshot watched = turn.watched;
    Predicate<Path> noise = path -> watched != null && isNoise(path, watched);
    return Optional.of(
        new Ended(turn.journal, turn.blobs, turn.lastChange, turn.lastEdit, noise, turn.failure));
  }

  /**
   * A turn that has ended.
   *
   * @param noise the paths whose changes undo takes back, but which are not worth reporting
   */
  record Ended(
      TurnJournal journal,
      BlobStore blobs,
      Instant lastChange,
      Instant lastEdit,
      Predicate<Path> noise,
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
    CommandWindow window = turn.window;
    if (window != null && !window.isRunning()) {
      scanQuietly(turn);
    }
  }

  private void scanQuietly(OpenTurn turn) {
    try {
      scan(turn, Map.of());
    } catch (IOException failure) {
      turn.failure = failure;
    }
  }

  /**
   * Updates the snapshot and journals what changed. The journal already has the {@code edited}
   * paths in the given states.
   */
  private void scan(OpenTurn turn, Map<Path, PathState> edited) throws IOException {
    Snapshot watched = turn.watched;
    if (watched == null) {
      return;
    }
    boolean jobsNow = jobsRunning.getAsBoolean();
    CommandWindow window = turn.window;
    List<PathChange> changes = new ArrayList<>();
    for (PathChange change : watched.refresh()) {
      PathState known = edited.getOrDefault(change.path(), change.before());
      if (!known.equals(change.after()) && (window != null || turn.jobsRan)) {
        PathChange.By by = window != null ? PathChange.By.COMMAND : PathChange.By.UNKNOWN;
        changes.add(new PathChange(change.path(), known, change.after(), by));
      }
    }
    changes = window == null ? changes : window.attribute(changes);
    for (PathChange change : changes) {
      Path path = change.path();
      if (!change.after().isSaved()
          && (change.before().isSaved() || change.before().equals(turn.unsavedResults.get(path)))
          && change.by() == PathChange.By.COMMAND) {
        turn.unsavedResults.put(path, change.after());
      }
      if (!watched.isInIgnoredFolder(path) && !isNoise(path, watched)) {
        Instant when = window != null ? window.lastStart() : timeOf(path);
        turn.lastChange = when.isAfter(turn.lastChange) ? when : turn.lastChange;
      }
    }
    turn.jobsRan = jobsNow;
    store.useReserve(); // The command may have filled the disk.
    turn.journal.add(changes);
    watched.manifest().flush();
    if (window != null && !window.isRunning()) {
      if (window.mayHaveStaged()) {
        turn.journal.markStaged();
      }
      turn.journal.markIdle();
      turn.git = window.git();
      turn.window = null;
    }
  }

  private synchronized boolean isNoise(Path path, Snapshot watched) {
    return FileGroup.isInGitFolder(path)
        || watched.isInCache(path)
        || (BuildOutput.looksLikeByProduct(path) && watched.isInIgnoredFolder(path));
  }

  /** When a path last changed. A deletion leaves its time on the folder above. */
  private static Instant timeOf(Path path) throws IOException {
    FileStat stat = FileStat.of(path);
    Path parent = path.getParent();
    return stat.exists() || parent == null
        ? Instant.EPOCH.plusNanos(stat.changed())
        : timeOf(parent);
  }
}
