package dev.lungo.history.undo;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.process.HostShell;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * Carries out the steps of a {@link RestorePlan}. Each file changes whole or not at all, given
 * room.
 */
final class FileRestorer {
  private final BlobStore blobs;

  /** Folders get their modes last, since a mode may forbid the work inside. */
  private final NavigableMap<Path, Integer> folderModes = new TreeMap<>();

  private final Set<Path> checkedFolders = new HashSet<>();

  private FileRestorer(BlobStore blobs) {
    this.blobs = blobs;
  }

  /** The steps are in the order of their paths. */
  static void apply(List<PathChange> steps, BlobStore blobs) throws IOException {
    FileRestorer restore = new FileRestorer(blobs);
    try {
      for (int at = steps.size() - 1; at >= 0; at--) {
        restore.clear(steps.get(at));
      }
      for (PathChange step : restore.byGrowth(steps)) {
        restore.make(step);
      }
    } finally {
      for (Map.Entry<Path, Integer> folder : restore.folderModes.descendingMap().entrySet()) {
        setMode(folder.getKey(), folder.getValue());
      }
    }
  }

  /** Where a file goes that is in the way, if the store has no room for a copy of it. */
  static Path asideName(PathChange step) {
    String id = step.before().id();
    return step.path()
        .resolveSibling(
            step.path().getFileName() + ".before-undo-" + id.substring(id.length() / 2));
  }

  /**
   * Puts folders first, and then the files that free the most space. On a full disk those make room
   * for the others, and a file that cannot fit holds up no smaller one.
   */
  private List<PathChange> byGrowth(List<PathChange> steps) throws IOException {
    Map<Path, Long> growth = new HashMap<>();
    for (PathChange step : steps) {
      if (step.after().hasContent()) {
        long freed = step.before().hasContent() ? blobs.size(step.before().id()) : 0;
        growth.put(step.path(), blobs.size(step.after().id()) - freed);
      }
    }
    return steps.stream()
        .sorted(Comparator.comparing(step -> growth.getOrDefault(step.path(), Long.MIN_VALUE)))
        .toList();
  }

  private void clear(PathChange step) throws IOException {
    boolean replaced = step.before().hasContent() && step.after().hasContent();
    if (step.before().is(PathState.Kind.UNSAVED)) {
      unlockParent(step.path());
      Files.move(step.path(), asideName(step));
    } else if (!step.before().is(PathState.Kind.ABSENT)
        && step.before().kind() != step.after().kind()
        && !replaced) {
      unlockParent(step.path());
      Files.deleteIfExists(step.path());
      folderModes.remove(step.path());
    }
  }

  private void make(PathChange step) throws IOException {
    Path path = step.path();
    PathState state = step.after();
    if (state.is(PathState.Kind.FOLDER)) {
      if (!step.before().is(PathState.Kind.FOLDER)) {
        Path parent = unlockParent(path);
        copyOwner(parent, Files.createDirectory(path));
      }
      folderModes.put(path, state.mode());
    } else if (state.hasContent()) {
      Path parent = unlockParent(path);
      Path temporary = Workspace.newDraft(parent);
      try {
        if (state.is(PathState.Kind.LINK)) {
          Files.createSymbolicLink(temporary, LinkTarget.toPath(blobs.get(state.id())));
        } else {
          setMode(Files.createFile(temporary), 0600);
          copyOwner(step.before().hasContent() ? path : parent, temporary);
          makeRoom(step, parent);
          try (OutputStream out = Files.newOutputStream(temporary, NOFOLLOW_LINKS)) {
            blobs.copy(state.id(), out);
          }
          setMode(temporary, state.mode());
        }
        Files.move(temporary, path, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(temporary);
      }
    }
  }

  /** If the disk cannot hold both versions, the old one goes first. The store has a copy of it. */
  private void makeRoom(PathChange step, Path parent) throws IOException {
    long needed = blobs.size(step.after().id());
    long free = parent.toFile().getUsableSpace();
    if (needed > free
        && step.before().is(PathState.Kind.FILE)
        && needed <= free + blobs.size(step.before().id()) + 4096) {
      Files.deleteIfExists(step.path());
    }
  }

  private Path unlockParent(Path path) throws IOException {
    Path parent = Objects.requireNonNull(path.getParent());
    checkedFolders.remove(parent);
    for (Path up = parent; up != null && checkedFolders.add(up); up = up.getParent()) {
      if (Files.isSymbolicLink(up)) {
        throw new IOException(up + " has just become a link.");
      }
    }
    if (!Files.isWritable(parent)) {
      int mode = FileStat.of(parent).permissions();
      setMode(parent, mode | 0700);
      folderModes.putIfAbsent(parent, mode);
    }
    return parent;
  }

  /** Copies the owner and group. Otherwise an undo run by root would take over the user's files. */
  private static void copyOwner(Path source, Path path) {
    try {
      for (String id : List.of("unix:uid", "unix:gid")) {
        Files.setAttribute(
            path, id, Files.getAttribute(source, id, NOFOLLOW_LINKS), NOFOLLOW_LINKS);
      }
    } catch (IOException | UnsupportedOperationException notRoot) {
      // Only root may change an owner, so the file stays the current user's.
    }
  }

  private static void setMode(Path path, int mode) throws IOException {
    if (!HostShell.WINDOWS) {
      Files.setAttribute(path, "unix:mode", mode);
    }
  }
}
