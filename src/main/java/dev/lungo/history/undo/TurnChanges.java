package dev.lungo.history.undo;

import dev.lungo.platform.text.ErrorMessages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * What a turn did to files, for its receipt.
 *
 * @param lastChange when the last command that changed a file began, or a job last changed one
 * @param lastEdit when a file tool last changed one
 * @param warnings what undo will not bring back
 */
public record TurnChanges(
    List<ChangedFile> files, Instant lastChange, Instant lastEdit, List<String> warnings) {
  static final TurnChanges NONE =
      new TurnChanges(List.of(), Instant.EPOCH, Instant.EPOCH, List.of());

  static TurnChanges of(ChangeRecorder.Ended turn, SnapshotScope scope) {
    List<PathChange> changes = new ArrayList<>(turn.journal().changes(false));
    changes.removeIf(
        change -> change.by() != PathChange.By.TOOL && turn.noise().test(change.path()));
    List<String> warnings = new ArrayList<>();
    Path root = scope.workspace().root();
    if (!Files.isDirectory(root)) {
      warnings.add("the workspace no longer exists: " + root);
      changes.removeIf(change -> change.path().startsWith(root));
    }
    List<Path> lost = new ArrayList<>();
    List<Path> unsaved = new ArrayList<>();
    for (List<PathChange> steps : PathChange.byPath(changes).values()) {
      if (!steps.stream().allMatch(PathChange::isCovered)) {
        (steps.get(0).before().isSaved() ? unsaved : lost).add(steps.get(0).path());
      }
    }
    if (!lost.isEmpty()) {
      warnings.add("changed, and undo has no copy of: " + scope.name(lost));
    }
    if (!unsaved.isEmpty()) {
      warnings.add("also written, but too big for undo to save: " + scope.name(unsaved));
    }
    Set<Path> uncertain = PathChange.byPath(turn.journal().uncertain()).keySet();
    uncertain.removeIf(turn.noise());
    if (!uncertain.isEmpty()) {
      warnings.add(
          "may be your own work, so only `/undo all` takes back: " + scope.name(uncertain));
    }
    List<ChangedFile> files = List.of();
    IOException failure = turn.failure();
    try {
      files = ChangedFile.sum(changes, turn.blobs());
    } catch (IOException damaged) {
      failure = damaged;
    }
    if (failure != null) {
      warnings.add("more may have changed: " + ErrorMessages.describe(failure));
    }
    return new TurnChanges(files, turn.lastChange(), turn.lastEdit(), warnings);
  }
}
