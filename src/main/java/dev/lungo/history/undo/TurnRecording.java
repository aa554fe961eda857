package dev.lungo.history.undo;

import dev.lungo.conversation.Effect;
import dev.lungo.platform.git.GitChange;
import dev.lungo.platform.tree.BuildOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides who made each change to a file in one turn, and writes the agent's changes to its
 * journal. A change belongs to a command if the snapshot finds it in the command's {@link
 * CommandWindow}. Use it only under the {@link ChangeRecorder}'s lock.
 */
final class TurnRecording {
  final TurnJournal journal;
  private final SnapshotScope scope;
  private final SnapshotStore store;
  private final BlobStore blobs;
  private final BooleanSupplier jobsRunning;
  private @Nullable Snapshot snapshot;
  private @Nullable Thread heartbeat;
  private @Nullable IOException lastFailure;
  private Optional<HeadAndIndex> git;
  private boolean jobsRan;
  private Instant lastChange = Instant.EPOCH;
  private Instant lastEdit = Instant.EPOCH;

  /** Set from a command's start until the scan after its end. */
  private volatile @Nullable CommandWindow current;

  /** What the turn has changed but could not save. Its earlier state is in the journal. */
  private final Map<Path, PathState> unsavedResults = new HashMap<>();

  /** When each command window that has closed began and ended. */
  private final NavigableMap<Instant, Instant> pastWindows = new TreeMap<>();

  private final Set<Path> editedByTools = new HashSet<>();

  /** Whether the turn has changed something that undo has no copy of. */
  private boolean changedUncovered;

  TurnRecording(
      SnapshotScope scope,
      SnapshotStore store,
      TurnJournal journal,
      BlobStore blobs,
      BooleanSupplier jobsRunning) {
    this.scope = scope;
    this.store = store;
    this.journal = journal;
    this.blobs = blobs;
    this.jobsRunning = jobsRunning;
    this.git = journal.gitAtStart();
  }

  /** Scans, and returns the paths of which undo has no copy and that a command must not write. */
  List<Path> gaps(Snapshot ready) throws IOException {
    snapshot = ready;
    scan(Map.of());
    List<Path> gaps = new ArrayList<>(ready.gaps());
    // After a "mv" or a "gzip" of something uncovered, the result may be its only copy.
    gaps.removeIf(
        path ->
            !changedUncovered
                && ready
                    .stateOf(path)
                    .filter(now -> now.equals(unsavedResults.get(path)))
                    .isPresent());
    return gaps;
  }

  /** {@code runsGit} says whether the command is expected to write a git folder itself. */
  void beforeCommand(boolean sandboxed, boolean runsGit) throws IOException {
    CommandWindow window = current;
    if (window == null) {
      journal.markRunning(Objects.requireNonNull(snapshot).manifest().file());
      window = new CommandWindow(scope, git);
      current = window;
    }
    if (heartbeat == null) {
      heartbeat = JournalHeartbeat.start(journal.file(), () -> current != null);
    }
    window.start(sandboxed);
    if (runsGit) {
      window.gitWatch.add(scope, !sandboxed);
    }
  }

  void afterCommand(List<Path> readOnly) {
    CommandWindow window = Objects.requireNonNull(current);
    window.end(readOnly);
    if (!window.isRunning()) {
      try {
        journalGit(window.takeGitChanges());
      } catch (IOException failure) {
        lastFailure = failure;
      }
    }
  }

  /** Journals what the sandbox is about to write to a repository for a command or a job. */
  void beforePublishing(List<GitChange> changes) {
    CommandWindow window = current;
    List<GitChange> own = new ArrayList<>(changes);
    // The snapshot has a nested repository's files, and a watch will find its own changes.
    own.removeIf(
        change ->
            scope.isNestedGit(change.folder())
                || (window != null && window.gitWatch.watches(change.folder())));
    try {
      if (window != null) {
        window.published(own);
      }
      journalGit(own);
    } catch (IOException failure) {
      lastFailure = failure;
    }
  }

  void gitChangedByUser() {
    CommandWindow window = current;
    if (window != null) {
      window.gitChangedByUser();
    }
  }

  private void journalGit(List<GitChange> changes) throws IOException {
    journal.addGit(GitRecord.save(GitWatch.undoable(changes), blobs));
  }

  boolean scansQuickly() {
    return snapshot == null || snapshot.isSmall();
  }

  /** After the turn's end, whether its last scan failed. */
  boolean isIncomplete() {
    return current != null;
  }

  /** Whether a job was running at the last scan. */
  boolean hasJobs() {
    return jobsRan;
  }

  List<PathChange> beforeEdit(Effect.Edit edit) throws IOException {
    if (current != null || jobsRan) {
      scan(Map.of());
    }
    List<PathChange> planned = new ArrayList<>();
    for (Path up = edit.path().getParent(); up != null && !Files.exists(up); up = up.getParent()) {
      planned.add(new PathChange(up, PathState.ABSENT, PathState.folder(0755), PathChange.By.TOOL));
    }
    PathState before = PathState.save(edit.path(), blobs);
    if (!before.isSaved()) {
      throw blobs.noRoom();
    }
    int mode = before.is(PathState.Kind.FILE) ? before.mode() : 0644;
    PathState after =
        edit.deletes()
            ? PathState.ABSENT
            : new PathState(PathState.Kind.FILE, mode, blobs.put(edit.after()));
    planned.add(new PathChange(edit.path(), before, after, PathChange.By.TOOL));
    journal.add(planned);
    return planned;
  }

  /** Corrects the journal wherever the edit did not go as planned. */
  void afterEdit(List<PathChange> planned) {
    try {
      Map<Path, PathState> edited = new HashMap<>();
      for (PathChange change : planned) {
        PathState real = PathState.save(change.path(), blobs);
        if (!real.equals(change.after())) {
          journal.add(List.of(new PathChange(change.path(), change.after(), real, change.by())));
        }
        if (!real.equals(change.before())) {
          lastEdit = Instant.now();
          edited.put(change.path(), real);
          editedByTools.add(change.path());
        }
      }
      if (current != null || jobsRan) {
        scan(edited);
      }
    } catch (IOException failure) {
      lastFailure = failure;
    }
  }

  ChangeRecorder.Ended finish() {
    scanIfPending();
    boolean unseen = snapshot != null && (jobsRan || !pastWindows.isEmpty()) && snapshot.recheck();
    if (jobsRan || unseen) {
      scanQuietly();
    }
    if (heartbeat != null) {
      heartbeat.interrupt();
    }
    if (!isIncomplete() && !journal.hasUndoableChanges()) {
      journal.file().toFile().delete();
    } else if (!isIncomplete()) {
      try {
        journal.markEnded(
            journal.gitChanges().isEmpty() ? Optional.empty() : HeadAndIndex.read(scope),
            HeadAndIndex.ofOtherRepositories(scope, journal.changes(true)));
      } catch (IOException failure) {
        lastFailure = failure;
      }
    }
    Snapshot watched = snapshot;
    Predicate<Path> noise = path -> watched != null && isNoise(path, watched);
    return new ChangeRecorder.Ended(journal, blobs, lastChange, lastEdit, noise, lastFailure);
  }

  /**
   * Keeps what a job may have destroyed since the turn ended. Most changes between turns are the
   * user's, so a deletion joins the turn as uncertain, and an overwritten version is only made
   * recoverable.
   */
  void scanAfterEnd() {
    Snapshot watched = Objects.requireNonNull(snapshot);
    try {
      // Another process may have undone the turn, or undone and redone it under a new name.
      boolean inForce =
          Files.exists(journal.file())
              ? TurnJournal.read(journal.file()).undoneAt() == 0
              : !journal.hasUndoableChanges();
      List<PathChange> deleted = new ArrayList<>();
      List<PathChange> overwritten = new ArrayList<>();
      watched.recheck();
      for (PathChange change : watched.withContents(watched.refresh())) {
        if (change.before().isSaved() && !isNoise(change.path(), watched)) {
          (inForce && change.after().is(PathState.Kind.ABSENT) ? deleted : overwritten)
              .add(change.by(PathChange.By.UNKNOWN));
        }
      }
      watched.manifest().flush();
      new ReplacedVersions(store).add("change by you or a job", overwritten);
      if (!deleted.isEmpty()) {
        journal.addAfterEnd(deleted, scope);
      }
    } catch (IOException failure) {
      // The turn itself can still be undone.
    }
  }

  /** Brings the snapshot up to date after the turn's end, and records nothing. */
  void skipChanges() {
    try {
      Objects.requireNonNull(snapshot).refresh();
    } catch (IOException failure) {
      // The next scan takes those changes for a job's, and only keeps more versions.
    }
  }

  void scanIfPending() {
    CommandWindow window = current;
    if (window != null && !window.isRunning()) {
      scanQuietly();
    }
  }

  private void scanQuietly() {
    try {
      scan(Map.of());
    } catch (IOException failure) {
      lastFailure = failure;
    }
  }

  /**
   * Updates the snapshot and journals what changed. The journal already has the {@code edited}
   * paths in the given states.
   */
  private void scan(Map<Path, PathState> edited) throws IOException {
    Snapshot watched = snapshot;
    if (watched == null) {
      return;
    }
    boolean jobsNow = jobsRunning.getAsBoolean();
    CommandWindow window = current;
    List<PathChange> changes = new ArrayList<>();
    for (PathChange change : watched.refresh()) {
      PathState known = edited.getOrDefault(change.path(), change.before());
      boolean byCommand = window != null || wasWrittenByCommand(change);
      if (!known.equals(change.after()) && (byCommand || jobsRan)) {
        PathChange.By by = byCommand ? PathChange.By.COMMAND : PathChange.By.UNKNOWN;
        changes.add(new PathChange(change.path(), known, change.after(), by));
      }
    }
    changes = watched.withContents(changes);
    changes = window == null ? changes : window.attribute(changes);
    for (PathChange change : changes) {
      Path path = change.path();
      if (!change.before().isSaved() && !change.before().equals(unsavedResults.get(path))) {
        changedUncovered = true;
      } else if (!change.after().isSaved() && change.by() == PathChange.By.COMMAND) {
        unsavedResults.put(path, change.after());
      }
      if (!watched.isInIgnoredFolder(path) && !isNoise(path, watched)) {
        Instant when = window != null ? window.lastStart() : timeOf(path);
        lastChange = when.isAfter(lastChange) ? when : lastChange;
      }
    }
    jobsRan = jobsNow;
    store.useReserve(); // The command may have filled the disk.
    journal.add(
        Stream.concat(
                changes.stream(),
                watched.withContents(FileGroup.untouchedParts(changes, watched)).stream())
            .toList());
    watched.manifest().flush();
    if (window != null && !window.isRunning()) {
      if (window.mayHaveStaged()) {
        journal.markStaged();
      }
      journal.markIdle();
      git = window.git();
      current = null;
      pastWindows.put(window.opened(), window.ended());
    }
  }

  /** A write that gave no event is found late. Its time tells whether a command was running. */
  private boolean wasWrittenByCommand(PathChange change) throws IOException {
    if (pastWindows.isEmpty()
        || !scope.workspace().index().isLarge()
        || !change.before().is(PathState.Kind.FILE)
        || !change.after().is(PathState.Kind.FILE)
        || editedByTools.contains(change.path())) {
      return false;
    }
    Instant time = timeOf(change.path());
    Map.Entry<Instant, Instant> window = pastWindows.floorEntry(time);
    return window != null && time.isBefore(window.getValue());
  }

  private static boolean isNoise(Path path, Snapshot watched) {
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
