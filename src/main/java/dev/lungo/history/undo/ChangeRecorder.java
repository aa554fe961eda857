package dev.lungo.history.undo;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.ToolException;
import dev.lungo.platform.git.GitChange;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.safety.sandbox.SandboxedGit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Holds the snapshot and the current {@link TurnRecording}, and lets one thread at a time use them.
 * So an edit and a scan never overlap, and a subagent's edit is not taken for another one's
 * command.
 */
final class ChangeRecorder implements SandboxedGit.Listener {
  private final SnapshotScope scope;
  private final SnapshotStore store;
  private final BooleanSupplier jobsRunning;
  private final Cancellation closing = new Cancellation();
  private @Nullable Generation generation;
  private @Nullable CompletableFuture<Snapshot> snapshot;
  private @Nullable TurnRecording open;

  /** The last turn, if it has ended with a job still running. */
  private @Nullable TurnRecording withJobs;

  /** Whether a turn has ended since the snapshot was last rechecked. */
  private boolean recheckDue;

  private record Generation(Path folder, BlobStore blobs) {}

  ChangeRecorder(SnapshotScope scope, SnapshotStore store, BooleanSupplier jobsRunning) {
    this.scope = scope;
    this.store = store;
    this.jobsRunning = jobsRunning;
  }

  /** Starts the turn's journal, unless it has one. */
  synchronized void open(String turnId, String title) throws IOException {
    if (open != null && !TurnJournal.turnId(open.journal.file()).equals(turnId)) {
      finish();
    }
    if (open == null) {
      Generation in = currentGeneration();
      withJobs = null;
      TurnJournal journal = TurnJournal.start(in.folder, turnId, title, scope);
      open = new TurnRecording(scope, store, journal, in.blobs, jobsRunning);
      if (jobsRunning.getAsBoolean() && hasSnapshot()) {
        gaps(snapshot().join()); // A job is watched also in a turn that runs no command.
      }
    }
  }

  /** Gets the snapshot of a large tree ready, so that the turn's first command need not wait. */
  synchronized void prepare() {
    try {
      if (open == null && !closing.isCancelled()) {
        currentGeneration();
      }
      if (generation != null && !closing.isCancelled()) {
        var unused = snapshot();
        recheckIfDue();
      }
    } catch (IOException failure) {
      // The first call that writes tries again, and tells the user.
    }
  }

  private void recheckIfDue() {
    if (recheckDue && hasSnapshot()) {
      snapshot().join().recheck();
      recheckDue = false;
    }
  }

  private Generation currentGeneration() throws IOException {
    catchUpWithJobs();
    if (generation != null && !Files.isDirectory(generation.folder)) {
      release(); // The user has deleted the store, and the next generation may get the same name.
    }
    Path folder = store.current();
    if (generation == null || !generation.folder.equals(folder)) {
      release();
      generation =
          new Generation(folder, new BlobStore(folder, null, store.limits().generationCap()));
    }
    return generation;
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
    recheckIfDue();
    return Objects.requireNonNull(open).gaps(ready);
  }

  /** Notes that a command starts. {@link #gaps} must have been called just before. */
  synchronized void beforeCommand(boolean sandboxed, boolean runsGit) throws IOException {
    Objects.requireNonNull(open).beforeCommand(sandboxed, runsGit);
  }

  @Override
  public synchronized void publishing(List<GitChange> changes) {
    if (open != null) {
      open.beforePublishing(changes);
    }
  }

  @Override
  public synchronized void changedByUser() {
    if (open != null) {
      open.gitChangedByUser();
    }
  }

  /** {@code readOnly} are the paths that the sandbox kept the command from writing. */
  synchronized void afterCommand(List<Path> readOnly) {
    TurnRecording turn = Objects.requireNonNull(open);
    turn.afterCommand(readOnly);
    if (turn.scansQuickly()) {
      turn.scanIfPending();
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
    TurnRecording turn = Objects.requireNonNull(open);
    List<PathChange> planned;
    try {
      planned = turn.beforeEdit(edit);
    } catch (IOException failure) {
      throw new NotSaved(failure);
    }
    try {
      return write.run();
    } finally {
      turn.afterEdit(planned);
    }
  }

  /** Ends the turn. Empty if none of its calls could write. */
  synchronized Optional<Ended> finish() {
    recheckDue = true;
    TurnRecording turn = open;
    if (turn == null) {
      return Optional.empty();
    }
    open = null;
    Ended ended = turn.finish();
    if (turn.isIncomplete()) {
      snapshot = null; // Its manifest stays as it is, for recovery.
    } else if (turn.hasJobs()) {
      withJobs = turn;
    }
    return Optional.of(ended);
  }

  /** Records what has changed since the last turn, if that left a job running. */
  synchronized void catchUpWithJobs() {
    if (withJobs != null) {
      boolean goOn = jobsRunning.getAsBoolean();
      withJobs.scanAfterEnd();
      withJobs = goOn ? withJobs : null;
    }
  }

  /** Lets undo change files, without taking those changes for a job's. */
  synchronized <T> T restoring(Cancellation.Blocking<T, IOException> work)
      throws IOException, InterruptedException {
    catchUpWithJobs();
    try {
      return work.call();
    } finally {
      if (withJobs != null) {
        withJobs.skipChanges();
      }
    }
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
    catchUpWithJobs();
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
      if (hasSnapshot()) {
        snapshot().join().manifest().share();
      }
      if (generation != null) {
        generation.blobs.close();
      }
    } catch (IOException failure) {
      // The next snapshot reads every file again.
    }
    snapshot = null;
    withJobs = null;
    generation = null;
  }

  private boolean hasSnapshot() {
    return snapshot != null && snapshot.isDone() && !snapshot.isCompletedExceptionally();
  }

  private synchronized void scanIfPending(TurnRecording turn) {
    turn.scanIfPending();
  }
}
