package dev.lungo.safety.sandbox;

import dev.lungo.config.Directories;
import dev.lungo.conversation.Ids;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.process.HostShell;
import dev.lungo.safety.sandbox.MountPlan.Access;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Takes what commands write to the user's folders during one stay in plan mode, so that builds and
 * tests can run and nothing changes. A folder that no overlay can cover is read-only.
 */
final class ThrowAwayLayer {
  private final String id = Ids.next();
  private final HostShell host;
  private final Path parent;
  private volatile @Nullable Storage storage;

  private record Storage(Overlays overlays, Path folder) {}

  /** The layer will lie in {@code parent}. Nothing is created before the first command. */
  ThrowAwayLayer(HostShell host, Path parent) {
    this.host = host;
    this.parent = parent;
  }

  String id() {
    return id;
  }

  /** Changes a plan so that nothing in {@code folders} can really be written. */
  synchronized void protect(MountPlan plan, List<Path> folders, @Nullable Overlays overlays)
      throws IOException {
    Storage used = overlays == null ? null : storage(overlays);
    Map<Path, Path> layers = new HashMap<>();
    for (Path path : plan.writable()) {
      if (folders.stream().anyMatch(path::startsWith)) {
        plan.put(path, Access.READ, path);
        if (used != null && path.getParent() != null && Files.isDirectory(path)) {
          layers.put(path, used.folder().resolve(Directories.nameFor(path)));
        }
      }
    }
    if (used != null) {
      used.overlays().refresh(layers.values()); // A job may have read them since the last command.
      used.overlays().cover(plan, layers);
    }
  }

  /** Frees the disk space in the background. If that fails, lungo's exit does it. */
  void discard() {
    Storage used = storage;
    if (used != null) {
      BackgroundThreads.call(
          "sandbox",
          () -> {
            used.overlays().discard(used.folder());
            return used;
          });
    }
  }

  private @Nullable Storage storage(Overlays overlays) {
    Storage known = storage;
    try {
      storage =
          new Storage(overlays, known == null ? host.temporaryFolder(parent) : known.folder());
      return storage;
    } catch (IOException unwritable) {
      return null;
    }
  }
}
