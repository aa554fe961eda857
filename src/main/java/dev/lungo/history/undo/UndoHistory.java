package dev.lungo.history.undo;

import dev.lungo.conversation.UsageException;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.Quantities;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Undoes, redoes and shows the turns that changed a workspace. Everything is read from the store
 * each time, so it works the same in a session, after it, and after a crash. Whatever is replaced
 * is saved first, so every undo can be redone, and every replaced file recovered.
 */
public final class UndoHistory {
  private static final int MAX_SEARCHED = 200;
  private static final int MAX_LISTED = 50;

  private final SnapshotScope scope;
  private final SnapshotStore store;
  private final Predicate<String> turns;
  private final UndoMessages messages;

  /** Sees only the turns whose ids pass {@code turns}. */
  UndoHistory(SnapshotScope scope, SnapshotStore store, Predicate<String> turns) {
    this.scope = scope;
    this.store = store;
    this.turns = turns;
    this.messages = new UndoMessages(scope);
  }

  /**
   * Undoes the last turn that is not undone yet, or the last change to the paths that the request
   * names. A request that includes uncertain changes first finishes the turn that was just undone.
   */
  public UndoReport undo(UndoRequest request) throws IOException, InterruptedException {
    return undo(1, request);
  }

  /** Undoes every turn that is not undone yet. */
  UndoReport undoAll(UndoRequest request) throws IOException, InterruptedException {
    return undo(Integer.MAX_VALUE, request);
  }

  /** What {@link #undo} would take back; empty if there is nothing. */
  Optional<UndoPreview> preview(UndoRequest request) throws IOException, InterruptedException {
    return toUndo(1, request).stream().findFirst().map(turn -> UndoPreview.of(turn, request));
  }

  private UndoReport undo(int most, UndoRequest request) throws IOException, InterruptedException {
    List<TurnJournal> journals = toUndo(most, request);
    if (journals.isEmpty()) {
      return nothing(request.only().isEmpty() ? "undo" : "undo in " + scope.name(request.only()));
    }
    try (Restoration work = new Restoration(scope, store, request)) {
      List<Restoration.TurnSteps> planned = new ArrayList<>();
      for (TurnJournal journal : journals) {
        planned.add(work.planUndo(journal));
      }
      Optional<UndoReport> obstacle = work.obstacle();
      if (obstacle.isPresent()) {
        return obstacle.get();
      }
      work.keepSavedMeanwhile();
      for (Restoration.TurnSteps turn : planned) {
        TurnJournal journal = turn.journal();
        journal.addReversal(turn.steps());
        if (work.leavesGit()) {
          journal.gitChanges().forEach(change -> turn.left().add(change.folder()));
        } else {
          journal.addGitReversal(GitRecord.save(turn.git(), work.blobs));
        }
        work.apply("undo of " + quoted(journal), turn.steps(), turn.git());
        boolean whole =
            request.only().isEmpty()
                || (journal.changes(false).stream()
                        .noneMatch(left -> turn.left().contains(left.path()) && left.isOfFile())
                    && journal.gitChanges().stream()
                        .noneMatch(left -> turn.left().contains(left.folder())));
        journal.markUndone(whole, turn.left(), HeadAndIndex.read(scope));
      }
      String what =
          journals.size() == 1
              ? quoted(journals.get(0))
              : Quantities.count(journals.size(), "turn");
      return messages.done(
          (request.only().isEmpty() ? "Undid " : "Undid part of ") + what + ":", work);
    }
  }

  private List<TurnJournal> toUndo(int most, UndoRequest request)
      throws IOException, InterruptedException {
    List<TurnJournal> found = new ArrayList<>();
    TurnJournal lastUndone = null;
    for (Iterator<Path> files = newestFirst().iterator();
        files.hasNext() && found.size() < most; ) {
      TurnJournal journal = TurnJournal.read(files.next());
      if (journal.baseline().isPresent()) {
        store.useReserve();
        try (BlobStore blobs = store.openAll()) {
          CrashRecovery.complete(journal, journal.baseline().get(), scope, store.limits(), blobs);
        }
      }
      if (!request.only().isEmpty()) {
        if (journal.changes(true).stream().anyMatch(change -> request.selects(change.path()))
            || journal.gitChanges().stream().anyMatch(change -> request.selects(change.folder()))) {
          found.add(journal);
        }
      } else if (journal.isUndone()) {
        lastUndone = later(lastUndone, journal);
      } else if (journal.hasUndoableChanges()) {
        found.add(journal);
      }
    }
    return request.includeUncertain() && lastUndone != null && lastUndone.hasUndoableChanges()
        ? List.of(lastUndone)
        : found;
  }

  /** Reverts the last undo, also after later turns. It merges around what they have changed. */
  public UndoReport redo(UndoRequest request) throws IOException {
    TurnJournal last = null;
    int undone = 0;
    for (Path file : newestFirst()) {
      TurnJournal journal = TurnJournal.read(file);
      if (journal.undoneAt() > 0) {
        undone++;
        last = later(last, journal);
      }
    }
    if (last == null) {
      return nothing("redo");
    }
    try (Restoration work = new Restoration(scope, store, request)) {
      work.planRedo(last);
      Optional<UndoReport> obstacle = work.obstacle();
      if (obstacle.isPresent()) {
        return obstacle.get();
      }
      work.apply("redo of " + quoted(last), work.steps, work.gitSteps);
      last.markRedone();
      String more = undone > 1 ? " (redo again for " + (undone - 1) + " more)" : "";
      return messages.done("Redid " + quoted(last) + more + ":", work);
    }
  }

  /**
   * Lists the newest versions that an undo or a redo replaced, of some paths or, given none, all.
   */
  public UndoReport listReplaced(List<Path> only) throws IOException {
    List<String> lines = replaced(only).stream().map(messages::describe).toList();
    return lines.isEmpty()
        ? nothing("recover")
        : new UndoReport(
            UndoReport.Result.DONE, String.join("\n", UndoMessages.first(lines, MAX_LISTED)));
  }

  /** The newest first. */
  List<ReplacedVersions.Version> replaced(List<Path> only) throws IOException {
    List<ReplacedVersions.Version> versions = new ReplacedVersions(store).all();
    versions.removeIf(
        version ->
            only.isEmpty()
                ? FileGroup.isInGitFolder(version.path())
                : only.stream().noneMatch(version.path()::startsWith));
    versions.sort(Comparator.comparing(ReplacedVersions.Version::when).reversed());
    return versions;
  }

  /** Puts back the replaced version that has this number. What is there now is kept in turn. */
  public UndoReport recover(int number) throws IOException {
    List<ReplacedVersions.Version> versions = new ReplacedVersions(store).all();
    if (number < 1 || number > versions.size()) {
      return nothing("recover with the number " + number);
    }
    ReplacedVersions.Version version = versions.get(number - 1);
    try (Restoration work = new Restoration(scope, store, UndoRequest.CAREFUL)) {
      work.steps.addAll(work.plan.replace(version.path(), version.state()));
      Optional<UndoReport> obstacle = work.obstacle();
      if (obstacle.isPresent()) {
        return obstacle.get();
      }
      work.apply("recovery of version " + number, work.steps, List.of());
      return messages.done("Recovered version " + number + ":", work);
    }
  }

  /** A path that the user typed. Links in the folders above it are resolved, as in the journals. */
  public Path resolve(String typed) throws IOException {
    try {
      Path path = scope.workspace().root().resolve(typed).normalize();
      Path parent = path.getParent();
      return parent != null && Files.exists(parent)
          ? parent.toRealPath().resolve(path.getFileName())
          : path;
    } catch (InvalidPathException invalid) {
      throw new UsageException("That is not a path: " + PlainText.line(typed, 200));
    }
  }

  /**
   * What the last {@code most} turns that changed a file in {@code within} did to the files that
   * are {@code shown}. Undone turns do not count.
   */
  TurnDiff diff(int most, Predicate<Path> within, Predicate<Path> shown) throws IOException {
    List<PathChange> changes =
        changes(
            most,
            false,
            change -> (change.isOfFile() || !change.isCovered()) && within.test(change.path()));
    if (changes.isEmpty()) {
      return new TurnDiff(List.of(), shown, scope);
    }
    try (BlobStore blobs = store.openAll()) {
      return new TurnDiff(ChangedFile.sum(changes, blobs), shown, scope);
    }
  }

  /**
   * What all turns and their jobs did, as a patch for {@code git apply}. Undone turns do not count.
   */
  byte[] patch(PatchExport export) throws IOException {
    List<PathChange> changes = changes(Integer.MAX_VALUE, true, change -> true);
    if (changes.isEmpty()) {
      return new byte[0];
    }
    try (BlobStore blobs = store.openAll()) {
      return export.patch(changes, blobs);
    }
  }

  /**
   * The workspace of the newest turn that can be undone in another folder or worktree of this
   * project.
   */
  public Optional<Path> otherWorkspace() throws IOException {
    List<Path> files = store.otherJournals();
    files.sort(Comparator.comparing(Path::getFileName).reversed());
    for (Path file : files.subList(0, Math.min(files.size(), MAX_SEARCHED))) {
      TurnJournal journal = TurnJournal.read(file);
      if (journal.workspace().filter(scope::isRelated).isPresent()
          && !journal.isUndone()
          && journal.hasUndoableChanges()) {
        return journal.workspace();
      }
    }
    return Optional.empty();
  }

  /**
   * A note for each undo and redo that the model has not been told of. Each is returned only once.
   */
  List<String> takeNotesForModel() throws IOException {
    List<String> notes = new ArrayList<>();
    for (Path file : newestFirst()) {
      TurnJournal journal = TurnJournal.read(file);
      if (journal.isUnreported()) {
        notes.add(messages.noteForModel(journal));
        journal.markReported();
      }
    }
    return notes;
  }

  /** All the changes of the last {@code most} turns that have one which is {@code wanted}. */
  private List<PathChange> changes(int most, boolean includeUncertain, Predicate<PathChange> wanted)
      throws IOException {
    List<PathChange> changes = new ArrayList<>();
    for (Path file : newestFirst()) {
      TurnJournal journal = TurnJournal.read(file);
      List<PathChange> own = journal.changes(includeUncertain);
      if (!journal.isUndone() && own.stream().anyMatch(wanted) && most-- > 0) {
        changes.addAll(0, own);
      }
    }
    return changes;
  }

  private List<Path> newestFirst() {
    return store.generations().stream()
        .flatMap(generation -> TurnJournal.filesIn(generation).stream())
        .filter(file -> turns.test(TurnJournal.turnId(file)))
        .sorted(Comparator.comparing(Path::getFileName).reversed())
        .toList();
  }

  private static TurnJournal later(@Nullable TurnJournal one, TurnJournal other) {
    return one != null && one.undoneAt() > other.undoneAt() ? one : other;
  }

  private static String quoted(TurnJournal journal) {
    return '"' + journal.title() + '"';
  }

  private static UndoReport nothing(String verb) {
    return new UndoReport(UndoReport.Result.NOTHING_TO_DO, "Nothing to " + verb + ".");
  }
}
