package dev.lungo.safety.sandbox;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The configuration of a sandbox. Paths are absolute and need not exist.
 *
 * @param roots the workspace's root, then the added folders
 * @param writable further paths that commands may write
 * @param readable paths that commands may read although they would be hidden
 * @param hidden lungo's own folders, and the paths that the user wants hidden
 * @param cache a folder in which the sandbox may keep things between sessions
 * @param buildCaches whether commands get caches that they can write
 */
record SandboxConfig(
    List<Path> roots,
    Path home,
    List<Path> writable,
    List<Path> readable,
    List<Path> hidden,
    Path cache,
    boolean buildCaches) {

  /** Whether a path leads through a link in the workspace, which a command could have made. */
  boolean passesThroughWorkspaceLink(Path path) {
    for (Path step = path; step.getParent() != null; step = step.getParent()) {
      Path holder = Files.isSymbolicLink(step) ? MountPlan.real(step.getParent()) : null;
      if (holder != null && roots.stream().anyMatch(holder::startsWith)) {
        return true;
      }
    }
    return false;
  }
}
