package dev.lungo.history.undo;

import dev.lungo.conversation.Cancellation;
import dev.lungo.platform.files.Workspace;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;

/** Completes the journal of a turn whose process died while a command ran. */
final class CrashRecovery {
  private CrashRecovery() {}

  /**
   * Compares the files with the manifest from before the command. What changed after the process
   * died is marked {@code UNKNOWN}, since the user may have done it. A deletion has no time, so it
   * counts as the command's: bringing a file back loses nothing.
   */
  static void complete(
      TurnJournal journal, Path baseline, SnapshotScope scope, UndoLimits limits, BlobStore blobs)
      throws IOException, InterruptedException {
    long lastAlive =
        JournalHeartbeat.lastAlive(journal.file())
            .orElseThrow(
                () ->
                    new IOException(
                        "Another lungo is running a command here. Wait for it, or stop it."));
    Map<Path, SnapshotManifest.Seen> known = SnapshotManifest.read(baseline);
    Map<Path, PathState> before = new HashMap<>();
    known.forEach((path, seen) -> before.put(path, seen.state()));
    SnapshotManifest scratch = new SnapshotManifest(Objects.requireNonNull(baseline.getParent()));
    Snapshot snapshot = new Snapshot(scope, limits, blobs, scratch);
    List<Path> roots =
        before.keySet().stream().filter(path -> !before.containsKey(path.getParent())).toList();
    snapshot.take(roots, known, new Cancellation());
    Files.deleteIfExists(scratch.file());
    Map<Path, PathState> after = snapshot.states();

    SortedSet<Path> paths = new TreeSet<>(before.keySet());
    paths.addAll(after.keySet());
    if (journal.isVersion1()) { // Its manifest left nested repositories out, so they are not new.
      paths.removeIf(FileGroup::isInGitFolder);
    }
    paths.removeIf(snapshot::isInOutput);
    List<PathChange> changes = new ArrayList<>();
    for (Path path : paths) {
      PathState was = before.getOrDefault(path, PathState.ABSENT);
      PathState is = after.getOrDefault(path, PathState.ABSENT);
      if (!was.equals(is) && !isInOpaqueFolder(path, before) && !isInOpaqueFolder(path, after)) {
        boolean late = TimeUnit.NANOSECONDS.toMillis(FileStat.of(path).changed()) > lastAlive;
        changes.add(
            new PathChange(path, was, is, late ? PathChange.By.UNKNOWN : PathChange.By.COMMAND));
      }
    }
    journal.add(snapshot.withContents(changes));
    journal.markIdle();
    Files.deleteIfExists(baseline);
  }

  /**
   * The drafts that lungo left beside the files it was writing when it died, as changes that undo
   * can take back.
   */
  static List<PathChange> drafts(TurnJournal journal, BlobStore blobs) throws IOException {
    Set<Path> folders = new TreeSet<>();
    for (PathChange change : journal.mayHaveLeftDrafts()) {
      folders.add(Objects.requireNonNull(change.path().getParent()));
    }
    List<PathChange> drafts = new ArrayList<>();
    for (Path folder : folders) {
      for (File file : SnapshotStore.children(folder)) {
        if (Workspace.isDraft(file.getName())) {
          Path draft = folder.resolve(file.getName());
          drafts.add(
              new PathChange(
                  draft, PathState.ABSENT, PathState.save(draft, blobs), PathChange.By.TOOL));
        }
      }
    }
    return drafts;
  }

  private static boolean isInOpaqueFolder(Path path, Map<Path, PathState> states) {
    for (Path above = path.getParent(); above != null; above = above.getParent()) {
      if (states.getOrDefault(above, PathState.ABSENT).is(PathState.Kind.OPAQUE)) {
        return true;
      }
    }
    return false;
  }
}
