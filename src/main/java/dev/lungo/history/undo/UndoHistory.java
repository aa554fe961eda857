package dev.lungo.history.undo;

import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.Quantities;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Undoes, redoes and shows the turns that changed a workspace. Everything is read from the store
 * each time, so it works the same in a session, after it, and after a crash. Whatever is replaced
 * is saved first, so every undo can be redone.
 */
public final class UndoHistory {
  private static final int MOST_SEARCHED = 200;

  private final SnapshotScope scope;
  private final SnapshotStore store;
  private final Predicate<String> turns;
  private final UndoMessages messages;

  /** What to do where a later edit cannot be merged. */
  public enum OnConflict {
    /** Touch no file at all. */
    STOP,
    SKIP,
    OVERWRITE
  }

  /** Sees only the turns whose ids pass {@code turns}. */
  UndoHistory(SnapshotScope scope, SnapshotStore store, Predicate<String> turns) {
    this.scope = scope;
    this.store = store;
    this.turns = turns;
    this.messages = new UndoMessages(scope);
  }

  /**
   * Undoes the last turn that is not undone yet. With {@code includeUncertain}, that includes the
   * changes that either a job or the user made.
   */
  public UndoReport undo(OnConflict onConflict, boolean includeUncertain)
      throws IOException, InterruptedException {
    return undo(1, onConflict, includeUncertain);
  }

  /** Undoes every turn that is not undone yet. */
  UndoReport undoAll(OnConflict onConflict) throws IOException, InterruptedException {
    return undo(Integer.MAX_VALUE, onConflict, false);
  }

  private UndoReport undo(int most, OnConflict onConflict, boolean includeUncertain)
      throws IOException, InterruptedException {
    List<Path> files = newestFirst();
    if (files.isEmpty()) {
      return nothing("undo");
    }
    try (BlobStore blobs = blobs()) {
      RestorePlan plan = new RestorePlan(blobs, onConflict == OnConflict.OVERWRITE);
      Map<TurnJournal, List<PathChange>> steps = new LinkedHashMap<>();
      SortedSet<Path> uncertain = new TreeSet<>();
      for (int at = 0; at < files.size() && steps.size() < most; at++) {
        TurnJournal journal = TurnJournal.read(files.get(at));
        if (journal.baseline().isPresent()) {
          CrashRecovery.complete(journal, journal.baseline().get(), scope, store.limits(), blobs);
        }
        if (!journal.isUndone() && journal.hasUndoableChanges()) {
          steps.put(journal, plan.revert(journal.changes(includeUncertain)));
          journal.uncertain().forEach(change -> uncertain.add(change.path()));
        }
      }
      if (steps.isEmpty()) {
        return nothing("undo");
      } else if (onConflict == OnConflict.STOP && !plan.conflicts.isEmpty()) {
        return messages.conflict(plan, blobs);
      }
      List<PathChange> all = new ArrayList<>();
      for (Map.Entry<TurnJournal, List<PathChange>> turn : steps.entrySet()) {
        turn.getKey().addReversal(turn.getValue());
        restore(turn.getValue(), blobs);
        turn.getKey().markUndone();
        all.addAll(turn.getValue());
      }
      String what =
          steps.size() == 1
              ? '"' + steps.keySet().iterator().next().title() + '"'
              : Quantities.count(steps.size(), "turn");
      return messages.done(
          "Undid " + what + ":", all, plan, includeUncertain ? Set.of() : uncertain);
    }
  }

  /** Reverts the last undo, unless a later turn has changed files. */
  public UndoReport redo(OnConflict onConflict) throws IOException {
    TurnJournal last = null;
    int undone = 0;
    for (Path file : newestFirst()) {
      TurnJournal journal = TurnJournal.read(file);
      undone += journal.isUndone() ? 1 : 0;
      if (!journal.isUndone() && journal.hasUndoableChanges()) {
        break;
      } else if (journal.undoneAt() > (last == null ? 0 : last.undoneAt())) {
        last = journal;
      }
    }
    if (last == null) {
      return nothing("redo");
    }
    try (BlobStore blobs = blobs()) {
      RestorePlan plan = new RestorePlan(blobs, onConflict == OnConflict.OVERWRITE);
      List<PathChange> steps = plan.revert(last.reversal());
      if (onConflict == OnConflict.STOP && !plan.conflicts.isEmpty()) {
        return messages.conflict(plan, blobs);
      }
      restore(steps, blobs);
      last.markRedone();
      String more = undone > 1 ? " (redo again for " + (undone - 1) + " more)" : "";
      return messages.done("Redid \"" + last.title() + '"' + more + ":", steps, plan, Set.of());
    }
  }

  /**
   * What the last {@code most} turns did to files, as a unified diff for people. Undone turns do
   * not count.
   */
  String diff(int most) throws IOException {
    List<PathChange> changes = changes(most, false);
    if (changes.isEmpty()) {
      return "";
    }
    StringBuilder diff = new StringBuilder();
    try (BlobStore blobs = blobs()) {
      for (ChangedFile file : ChangedFile.sum(changes, blobs)) {
        diff.append(file.show(scope.name(file.path())));
      }
    }
    return diff.toString();
  }

  /**
   * What all turns and their jobs did, as a patch for {@code git apply}. Undone turns do not count.
   *
   * @param mask hides secrets; a file whose part it would change is left out
   * @param notices receives a line about everything that is left out
   */
  byte[] patch(UnaryOperator<String> mask, Consumer<String> notices) throws IOException {
    List<PathChange> changes = changes(Integer.MAX_VALUE, true);
    if (changes.isEmpty()) {
      return new byte[0];
    }
    try (BlobStore blobs = blobs()) {
      return new PatchExport(scope, mask).patch(changes, blobs, notices);
    }
  }

  /**
   * The workspace of the newest turn that can be undone in another folder or worktree of this
   * project.
   */
  public Optional<Path> otherWorkspace() throws IOException {
    List<Path> files = store.otherJournals();
    files.sort(Comparator.comparing(Path::getFileName).reversed());
    for (Path file : files.subList(0, Math.min(files.size(), MOST_SEARCHED))) {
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

  private List<PathChange> changes(int most, boolean includeUncertain) throws IOException {
    List<PathChange> changes = new ArrayList<>();
    for (Path file : newestFirst()) {
      TurnJournal journal = TurnJournal.read(file);
      if (!journal.isUndone() && most-- > 0) {
        changes.addAll(0, journal.changes(includeUncertain));
      }
    }
    return changes;
  }

  private static void restore(List<PathChange> steps, BlobStore blobs) throws IOException {
    for (PathChange step : steps) {
      if (step.after().hasContent()) {
        blobs.get(step.after().id()); // Damage must show before the first file is touched.
      }
    }
    try {
      FileRestorer.apply(steps, blobs);
    } catch (IOException failure) {
      throw new IOException(
          "Stopped part of the way, with nothing lost: "
              + ErrorMessages.describe(failure)
              + ". Put that right and try again.",
          failure);
    }
  }

  private List<Path> newestFirst() {
    return store.generations().stream()
        .flatMap(generation -> TurnJournal.filesIn(generation).stream())
        .filter(file -> turns.test(TurnJournal.turnId(file)))
        .sorted(Comparator.comparing(Path::getFileName).reversed())
        .toList();
  }

  private BlobStore blobs() throws IOException {
    BlobStore blobs = null;
    for (Path generation : store.generations()) {
      blobs = new BlobStore(generation, blobs);
    }
    if (blobs == null) {
      throw new IOException("The snapshots have just been deleted.");
    }
    return blobs;
  }

  private static UndoReport nothing(String verb) {
    return new UndoReport(UndoReport.Result.NOTHING_TO_DO, "Nothing to " + verb + ".");
  }
}
