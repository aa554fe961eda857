package dev.lungo.history.undo;

import dev.lungo.config.Directories;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.platform.files.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Where a workspace's checkpoints are kept, and what they cover. */
public final class UndoSettings {
  public final SnapshotScope scope;
  public final SnapshotStore store;

  public UndoSettings(Settings settings, Workspace workspace) {
    Directories folders = settings.directories();
    UndoLimits limits =
        new UndoLimits(
            count(settings, "undo.maxFiles", 100_000),
            (long) count(settings, "undo.maxMegabytes", 500) << 20,
            Duration.ofDays(count(settings, "undo.keepDays", 14)));
    List<Path> own = List.of(folders.data(), folders.cache());
    scope = new SnapshotScope(workspace, folders.home(), own, settings.environment());
    store =
        new SnapshotStore(
            folders.data().resolve("undo"), Directories.nameFor(workspace.root()), limits);
  }

  /** The turns of every session in the workspace, for use without an agent. */
  public static UndoHistory history(Settings settings) throws IOException {
    return new UndoSettings(settings, new Workspace(settings.workspace(), List.of()))
        .history(turn -> true);
  }

  public UndoHistory history(Predicate<String> turns) {
    return new UndoHistory(scope, store, turns);
  }

  private static int count(Settings settings, String key, int otherwise) {
    Optional<SettingValue> setting = settings.find(key);
    return setting.isPresent() ? setting.get().count() : otherwise;
  }
}
