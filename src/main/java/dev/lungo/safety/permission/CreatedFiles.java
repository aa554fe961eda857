package dev.lungo.safety.permission;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.platform.files.FileTree;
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
 * Knows what this session's commands made, and so can destroy at no loss to the user. It sees what
 * appears at the workspace's top, in a command's folder, and at the paths that a command names.
 */
public final class CreatedFiles implements Interceptor {
  private static final int MOST_MADE = 64;

  /** The clock that stamps files lags by up to one tick. */
  private static final long TICK_MILLIS = 10;

  private final Path root;
  private final Set<Path> expected = new HashSet<>();
  private final Set<Path> moved = new HashSet<>();
  private final Deque<Path> made = new ArrayDeque<>();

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

  /** Notes where a command would put something that undo has no copy of. */
  synchronized void moveTo(Path path) {
    moved.add(path);
  }

  synchronized boolean wasMoved(Path path) {
    return moved.stream().anyMatch(path::startsWith);
  }

  /** Whether a command made it, and all that is in it was last written while one ran. */
  synchronized boolean isOwn(Path path) {
    if (made.stream().noneMatch(path::startsWith)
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

  /** What was changed between commands is the user's from then on. Returns what may appear. */
  private synchronized Set<Path> begin() {
    made.removeIf(path -> !isFromCommand(path));
    Set<Path> missing = new HashSet<>(expected);
    missing.removeIf(path -> Files.exists(path, NOFOLLOW_LINKS));
    expected.clear();
    return missing;
  }

  private synchronized void end(long start, Set<Path> missing) {
    runs.put(start, System.currentTimeMillis());
    for (Path path : missing) {
      // Folders are worth more: they stand for all that is in them.
      if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
        made.addFirst(path);
      } else if (Files.exists(path, NOFOLLOW_LINKS)) {
        made.addLast(path);
      }
    }
    while (made.size() > MOST_MADE) {
      made.removeLast();
    }
  }

  /** A file that was only moved here keeps its older time of writing. */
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
