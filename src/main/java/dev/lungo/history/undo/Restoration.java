package dev.lungo.history.undo;

import dev.lungo.platform.git.GitChange;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.tree.BuildOutput;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * One undo, redo or recovery. It is planned in full before any file changes, and it logs every file
 * that it replaces.
 */
final class Restoration implements Closeable {
  final BlobStore blobs;
  final RestorePlan plan;
  final HeadCheck head;
  final GitRestoration git;

  /** Every planned step, in the order in which they are to be applied. */
  final List<PathChange> steps = new ArrayList<>();

  final List<GitChange> gitSteps = new ArrayList<>();

  final SortedSet<Path> uncertain = new TreeSet<>();
  final SortedSet<Path> onlyCopies = new TreeSet<>();

  /** The agent's changes to what someone else had saved since its earlier change of that file. */
  final List<PathChange> savedMeanwhile = new ArrayList<>();

  private final SnapshotStore store;
  private final SnapshotScope scope;
  private final UndoRequest request;
  private final UndoMessages messages;

  Restoration(SnapshotScope scope, SnapshotStore store, UndoRequest request) throws IOException {
    this.scope = scope;
    this.store = store;
    this.request = request;
    store.useReserve();
    blobs = store.openAll();
    boolean overwrite = request.onConflict() == UndoRequest.OnConflict.OVERWRITE;
    plan = new RestorePlan(blobs, store.limits().bytes(), overwrite);
    head = new HeadCheck(scope);
    git = new GitRestoration(scope, blobs);
    messages = new UndoMessages(scope);
  }

  /** The steps that undo one turn, and the paths that they leave. */
  record TurnSteps(
      TurnJournal journal, List<PathChange> steps, List<GitChange> git, SortedSet<Path> left) {}

  TurnSteps planUndo(TurnJournal journal) throws IOException {
    TurnSelection selection = new TurnSelection(journal, request);
    selection.changes.addAll(CrashRecovery.drafts(journal, blobs));
    List<PathChange> own = plan.revert(selection.changes);
    List<GitChange> inGit = git.revert(selection.git, journal.gitAtStart(), journal.gitAtEnd());
    List<Path> changed = changed(selection.changes, inGit);
    head.restoresGit |= !journal.gitChanges().isEmpty();
    head.check(journal.gitAtStart(), git.position(head.now()), journal.mayHaveStaged(), changed);
    head.checkOthers(journal.otherRepositories(), changed, selection.git);
    gitSteps.addAll(inGit);
    steps.addAll(own);
    for (List<PathChange> ofPath : PathChange.byPath(selection.changes).values()) {
      ofPath.stream()
          .skip(1)
          .filter(step -> step.before().hasContent())
          .forEach(savedMeanwhile::add);
    }
    uncertain.addAll(selection.uncertain);
    onlyCopies.addAll(selection.onlyCopies);
    SortedSet<Path> left = new TreeSet<>(selection.unselected);
    left.addAll(selection.uncertain);
    left.addAll(selection.onlyCopies);
    if (!journal.isUndone()) { // What a second try cannot do either must not block older turns.
      left.addAll(plan.conflicts.keySet());
      left.addAll(plan.heldBack);
    }
    return new TurnSteps(journal, own, inGit, left);
  }

  void planRedo(TurnJournal journal) throws IOException {
    steps.addAll(plan.revert(journal.reversal()));
    gitSteps.addAll(git.revert(journal.gitReversal(), journal.gitAtEnd(), journal.gitAtUndo()));
    List<Path> changed = changed(journal.reversal(), gitSteps);
    head.restoresGit = !gitSteps.isEmpty();
    head.check(journal.gitAtUndo(), head.now(), false, changed);
    head.checkOthers(journal.otherRepositories(), changed, journal.gitReversal());
  }

  /** Whether the user's git is in the way. If they insist, only files change. */
  boolean leavesGit() {
    return !head.objections.isEmpty() || !git.objections.isEmpty();
  }

  private List<Path> changed(List<PathChange> files, List<GitChange> inGit) throws IOException {
    List<Path> paths = new ArrayList<>(scope.stagedBy(inGit));
    files.forEach(change -> paths.add(change.path()));
    return paths;
  }

  /** The report to give instead of going ahead, if the user must decide something first. */
  Optional<UndoReport> obstacle() throws IOException {
    if (!request.despiteGit() && leavesGit()) {
      return Optional.of(
          messages.gitMoved(git.objections.isEmpty() ? head.objections : git.objections));
    } else if (request.onConflict() == UndoRequest.OnConflict.STOP
        && !plan.conflicts.keySet().stream().allMatch(BuildOutput::looksLikeByProduct)) {
      // A log that a server has gone on writing is simply left alone.
      return Optional.of(messages.conflict(plan, blobs));
    }
    return Optional.empty();
  }

  /** Makes {@link #savedMeanwhile} recoverable, since the undo goes back past those versions. */
  void keepSavedMeanwhile() throws IOException {
    for (PathChange step : savedMeanwhile) {
      blobs.copyFrom(blobs, step.before().id()); // The log's own generation must hold it.
    }
    new ReplacedVersions(store).add("agent changed what you had saved", savedMeanwhile);
  }

  /** Changes git and the files. {@code cause} is for the logs. */
  void apply(String cause, List<PathChange> some, List<GitChange> inGit) throws IOException {
    for (PathChange step : some) {
      if (step.after().hasContent()) { // Damage must show before the first file is touched.
        blobs.copy(step.after().id(), OutputStream.nullOutputStream());
      }
    }
    new ReplacedVersions(store).add(cause, some);
    try {
      if (!leavesGit() && !inGit.isEmpty()) {
        git.apply(cause, inGit);
      }
      FileRestorer.apply(some, blobs);
    } catch (IOException failure) {
      throw new IOException(
          "Stopped part of the way, with nothing lost: "
              + ErrorMessages.describe(failure)
              + ". Put that right and try again."
              + (plan.tooBigToDelete.isEmpty()
                  ? ""
                  : " Undo has no room for a copy of these new files, so it is for you to delete them: "
                      + scope.name(plan.tooBigToDelete)),
          failure);
    }
  }

  @Override
  public void close() throws IOException {
    blobs.close();
  }
}
