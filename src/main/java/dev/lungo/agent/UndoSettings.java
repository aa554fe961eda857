package dev.lungo.agent;

import dev.lungo.checkpoint.History;
import dev.lungo.checkpoint.Limits;
import dev.lungo.checkpoint.Scope;
import dev.lungo.checkpoint.Store;
import dev.lungo.config.Directories;
import dev.lungo.config.Setting;
import dev.lungo.config.Settings;
import dev.lungo.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Where a workspace's checkpoints are kept, and what they cover. */
public final class UndoSettings {
  final Scope scope;
  final Store store;

  UndoSettings(Settings settings, Workspace workspace) {
    Directories folders = settings.directories();
    Limits limits =
        new Limits(
            count(settings, "undo.maxFiles", 100_000),
            (long) count(settings, "undo.maxMegabytes", 500) << 20,
            Duration.ofDays(count(settings, "undo.keepDays", 14)));
    List<Path> own = List.of(folders.data(), folders.cache());
    scope = new Scope(workspace, folders.home(), own, settings.environment());
    store =
        new Store(folders.data().resolve("undo"), Directories.nameFor(workspace.root()), limits);
  }

  /** The turns of every session in the workspace, for use without an agent. */
  public static History history(Settings settings) throws IOException {
    return new UndoSettings(settings, new Workspace(settings.workspace(), List.of()))
        .history(turn -> true);
  }

  History history(Predicate<String> turns) {
    return new History(scope, store, turns);
  }

  private static int count(Settings settings, String key, int otherwise) {
    Optional<Setting> setting = settings.find(key);
    return setting.isPresent() ? setting.get().count() : otherwise;
  }
}
