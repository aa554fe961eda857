package dev.lungo.safety.secret;

import dev.lungo.platform.files.SecretFiles;
import dev.lungo.platform.index.ChangedFolders;
import dev.lungo.platform.index.FileIndex;
import dev.lungo.platform.index.FolderListing;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the secret files in a workspace. After the first walk, it lists again only the folders
 * whose modification time has changed.
 */
final class SecretFileScanner {
  /** These folders are very large and hold only third-party or generated files. */
  private static final Set<String> SKIPPED_NAMES =
      Set.of(".git", "node_modules", "site-packages", "__pycache__", ".gradle", ".m2", ".cache");

  private static final int FEW_FOLDERS = 256;
  private static final int MAX_FOLDERS = 50_000;
  private static final int MAX_SETTINGS_FILES = 200;

  /** A change within one tick of the file system's clock leaves the time as it was. */
  private static final long TICK_MILLIS = 50;

  private static final long COARSE_TICK_MILLIS = 2000;

  private final Map<File, Long> listed = new LinkedHashMap<>();
  private final FileIndex index;
  private final ChangedFolders<File> changed = new ChangedFolders<>();
  private final Deque<File> waiting = new ArrayDeque<>();
  private final Set<Path> found = new LinkedHashSet<>();
  private final Set<File> settingsFiles = new LinkedHashSet<>();
  private final Set<File> dataFiles = new LinkedHashSet<>();
  private final List<File> skipped = new ArrayList<>();

  SecretFileScanner(List<Path> roots, FileIndex index, List<Path> skipped) {
    this.index = index;
    for (Path folder : skipped) {
      this.skipped.add(folder.toFile());
    }
    for (Path root : roots) {
      discover(root.toFile());
    }
  }

  /**
   * A file's modification time, or -1 if it is so recent that another change could leave it the
   * same.
   */
  static long stamp(File file) {
    long time = file.lastModified();
    long tick = time % 1000 == 0 ? COARSE_TICK_MILLIS : TICK_MILLIS;
    return Math.abs(System.currentTimeMillis() - time) < tick ? -1 : time;
  }

  /** Whether the walk is complete, and so large that a check for changes takes noticeable time. */
  boolean isCostly() {
    return waiting.isEmpty() && listed.size() > FEW_FOLDERS;
  }

  /** Whether the workspace has more folders than are watched. */
  boolean isPartial() {
    return listed.size() >= MAX_FOLDERS;
  }

  /** The folders that have been found so far, the shallow ones first. */
  List<File> folders() {
    return List.copyOf(listed.keySet());
  }

  /** The files found so far in which programs commonly keep passwords among other settings. */
  List<File> settingsFiles() {
    return List.copyOf(settingsFiles);
  }

  /** Further files in a format for settings, whose names do not say what they hold. */
  List<File> dataFiles() {
    return List.copyOf(dataFiles);
  }

  /** Queues the folders that have changed, to be listed again. */
  void findChanges() {
    index.sync();
    changed.visit(
        folder -> {
          FolderListing known = index.current(folder.toPath());
          if (listed.getOrDefault(folder, -1L) != folder.lastModified()) {
            waiting.add(folder);
          }
          return known;
        });
  }

  /**
   * Checks about {@code most} more names, shallow ones first. Returns the secret files among them.
   */
  List<Path> advance(int most) {
    for (int seen = 0; seen < most && !waiting.isEmpty(); ) {
      seen += list(waiting.remove());
    }
    List<Path> files = List.copyOf(found);
    found.clear();
    return files;
  }

  private int list(File folder) {
    long stamp = stamp(folder);
    String[] names = folder.list();
    if (names == null) {
      listed.remove(folder);
      changed.remove(folder);
      return 1;
    }
    listed.put(folder, stamp);
    changed.add(folder);
    boolean leaf = names.length > 8 && isLeaf(folder);
    for (String name : names) {
      File child = new File(folder, name);
      try {
        if (!leaf && child.isDirectory()) {
          if (!SKIPPED_NAMES.contains(name)
              && !listed.containsKey(child)
              && !Files.isSymbolicLink(child.toPath())) {
            discover(child);
          }
        } else if (SecretFiles.kind(name).isPresent()) {
          found.add(child.toPath());
        } else if (SecretFiles.hasSettingsFormat(name)) {
          Set<File> files = SecretFiles.isSettings(name) ? settingsFiles : dataFiles;
          if (files.size() < MAX_SETTINGS_FILES) {
            files.add(child);
          }
        }
      } catch (InvalidPathException undecodable) {
        // No tool can be given this name either.
      }
    }
    return names.length + 1;
  }

  private void discover(File folder) {
    if (!isPartial() && !skipped.contains(folder)) {
      listed.put(folder, folder.lastModified());
      waiting.add(folder);
    }
  }

  /**
   * A folder with exactly two hard links has no subfolders, which saves a {@code stat} of each
   * entry.
   */
  private static boolean isLeaf(File folder) {
    try {
      return Integer.valueOf(2).equals(Files.getAttribute(folder.toPath(), "unix:nlink"));
    } catch (IOException | UnsupportedOperationException unknown) {
      return false;
    }
  }
}
