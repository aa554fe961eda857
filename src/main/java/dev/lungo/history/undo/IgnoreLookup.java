package dev.lungo.history.undo;

import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.git.GitIndex;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.git.IgnoreRules;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Tells a {@link Snapshot} what git ignores and tracks. A folder's rules build on its parent's, so
 * one scan reads each ignore file once, however deep the tree is.
 */
final class IgnoreLookup {
  private final SnapshotScope scope;
  private final GitIndex index = new GitIndex();
  private final IgnoreRules.Loader loader;
  private final Map<Path, IgnoreRules> rules = new HashMap<>();

  IgnoreLookup(SnapshotScope scope) {
    this.scope = scope;
    this.loader = new IgnoreRules.Loader(scope.environment());
  }

  /** Forgets the rules, since a command may have changed them. */
  void reset() {
    rules.clear();
  }

  boolean ignores(Path path, boolean folder) {
    return rulesIn(Objects.requireNonNull(path.getParent()))
        .ignore(Workspace.slashed(path), folder);
  }

  /** Whether a path is a tracked file, or a folder with one below it. */
  boolean tracks(Path path) {
    return index.tracks(path);
  }

  private IgnoreRules rulesIn(Path folder) {
    IgnoreRules known = rules.get(folder);
    if (known == null) {
      Path parent = folder.getParent();
      boolean top =
          folder.resolve(".git").toFile().exists()
              || (scope.workspace().roots().contains(folder)
                  && GitRepository.find(folder).isEmpty());
      IgnoreRules outer = top || parent == null ? loader.outermost(folder) : rulesIn(parent);
      known = outer.inside(folder);
      rules.put(folder, known);
    }
    return known;
  }
}
