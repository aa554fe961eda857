package dev.lungo.safety.permission;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.platform.tree.FileTree;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Invocation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Tracks the files that this session's commands created, which can be deleted without loss to the
 * user. It sees new files in the workspace's root, in a command's working directory, and at the
 * paths that a command names.
 */
final class CreatedFiles implements Interceptor {
  private static final int MAX_CREATED = 64;

  /** File timestamps come from a coarse clock, which lags by up to this much. */
  private static final long TICK_MILLIS = 10;

  private final Path root;
  private final Set<Path> expected = new HashSet<>();
  private final Set<Path> moved = new HashSet<>();
  private final Deque<Path> created = new ArrayDeque<>();

  /** When each command began and ended. */
  private final NavigableMap<Long, Long> runs = new TreeMap<>();

  CreatedFiles(Path root) {
    this.root = root;
  }

  @Override
  public ToolOutput intercept(Invocation invocation, Next next) throws InterruptedException {
    if (!(invocation.plannedEffect().orElse(null) instanceof Effect.Run run)) {
      return next.proceed();
    }
    Set<Path> missing = begin();
    Map<Path, Set<String>> before = new HashMap<>(Map.of(root, names(root)));
    before.computeIfAbsent(run.directory(), CreatedFiles::names);
    long start = System.currentTimeMillis() - TICK_MILLIS;
    ToolOutput output = next.proceed();
    for (Map.Entry<Path, Set<String>> folder : before.entrySet()) {
      if (folder.getKey().toFile().lastModified() >= start) {
        for (String name : names(folder.getKey())) {
          // A name that cannot be decoded cannot be made into a path again.
          if (!folder.getValue().contains(name) && name.indexOf('\uFFFD') < 0) {
            missing.add(folder.getKey().resolve(name));
          }
        }
      }
    }
    end(start, missing);
    return output;
  }

  /** Notes a path that the next command may create, with any folders above it. */
  synchronized void expect(Path path) {
    for (Path at = path; at != null && !Files.exists(at, NOFOLLOW_LINKS); at = at.getParent()) {
      expected.add(at);
    }
  }

  /** Records the destination of a move of something that undo has no copy of. */
  synchronized void recordMove(Path path) {
    moved.add(path);
  }

  synchronized boolean wasMoved(Path path) {
    return moved.stream().anyMatch(path::startsWith);
  }

  /** Whether a command created the path, and everything in it was last written during a command. */
  synchronized boolean wasCreatedByCommand(Path path) {
    if (created.stream().noneMatch(path::startsWith)
        || wasMoved(path)
        || moved.stream().anyMatch(place -> place.startsWith(path))) {
      return false;
    }
    try (Stream<Path> all = Files.walk(path)) {
      return all.allMatch(this::isFromCommand);
    } catch (IOException | UncheckedIOException unreadable) {
      return false;
    }
  }

  /**
   * Forgets files that changed between commands, since the user changed those. Returns the paths
   * that the next command may create.
   */
  private synchronized Set<Path> begin() {
    created.removeIf(path -> !isFromCommand(path));
    Set<Path> missing = new HashSet<>(expected);
    missing.removeIf(path -> Files.exists(path, NOFOLLOW_LINKS));
    expected.clear();
    return missing;
  }

  private synchronized void end(long start, Set<Path> missing) {
    runs.put(start, System.currentTimeMillis());
    for (Path path : missing) {
      // Folders are kept longest, because each stands for all the files in it.
      if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
        created.addFirst(path);
      } else if (Files.exists(path, NOFOLLOW_LINKS)) {
        created.addLast(path);
      }
    }
    while (created.size() > MAX_CREATED) {
      created.removeLast();
    }
  }

  /** A file that a command only moved keeps its older modification time, and so does not count. */
  private boolean isFromCommand(Path path) {
    try {
      return duringCommand(Files.getLastModifiedTime(path, NOFOLLOW_LINKS).toMillis())
          && duringCommand(FileTree.entry(path, "").changed() / 1_000_000);
    } catch (IOException gone) {
      return false;
    }
  }

  private boolean duringCommand(long time) {
    Map.Entry<Long, Long> run = runs.floorEntry(time);
    return run != null && time <= run.getValue();
  }

  private static Set<String> names(Path folder) {
    return new HashSet<>(
        Arrays.asList(Objects.requireNonNullElse(folder.toFile().list(), new String[0])));
  }
}
