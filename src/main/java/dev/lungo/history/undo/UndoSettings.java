package dev.lungo.history.undo;

import dev.lungo.config.Directories;
import dev.lungo.config.Key;
import dev.lungo.config.Settings;
import dev.lungo.platform.files.Workspace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/** Reads undo's settings, and builds from them a workspace's snapshot scope and store. */
final class UndoSettings {
  static final Key<Integer> MAX_FILES = Key.count("undo.maxFiles", 500_000);
  static final Key<Integer> MAX_MEGABYTES = Key.count("undo.maxMegabytes", 500);
  static final Key<Integer> KEEP_DAYS = Key.count("undo.keepDays", 14);

  final SnapshotScope scope;
  final SnapshotStore store;

  UndoSettings(Settings settings, Workspace workspace) {
    Directories folders = settings.directories();
    UndoLimits limits =
        new UndoLimits(
            settings.get(MAX_FILES),
            (long) settings.get(MAX_MEGABYTES) << 20,
            Duration.ofDays(settings.get(KEEP_DAYS)));
    List<Path> own = List.of(folders.data(), folders.cache());
    scope = new SnapshotScope(workspace, folders.home(), own, settings.environment());
    store =
        new SnapshotStore(
            folders.data().resolve("undo"), Directories.nameFor(workspace.root()), limits);
  }

  /** The history of the turns whose ids pass the test. */
  UndoHistory history(Predicate<String> turns) {
    return new UndoHistory(scope, store, turns);
  }
}
