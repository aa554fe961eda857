package dev.lungo.history.undo;

import dev.lungo.safety.sandbox.ReadOnlyPaths;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Has the sandbox keep read-only what undo has no copy of. A command that fails on such a path is
 * remembered. If the model runs it again, the user is asked, and with their agreement it runs in
 * the sandbox with those paths writable.
 */
final class UncoveredPaths implements ReadOnlyPaths {
  /** Each path is a mount, which slows the start of a command. */
  private static final int MAX_MOUNTS = 64;

  private final SnapshotScope scope;
  private final Set<String> blocked = ConcurrentHashMap.newKeySet();
  private final Set<String> agreed = ConcurrentHashMap.newKeySet();
  private volatile List<Path> paths = List.of();

  UncoveredPaths(SnapshotScope scope) {
    this.scope = scope;
  }

  /** Takes the snapshot's latest gaps. Where there are too many, their folders stand for them. */
  List<Path> update(List<Path> gaps) {
    SortedSet<Path> few = new TreeSet<>();
    for (Path gap : gaps) {
      while (isBelowRoot(gap) && !canBeNamedInMount(gap.toString())) {
        gap = Objects.requireNonNull(gap.getParent());
      }
      few.add(gap);
    }
    while (few.size() > MAX_MOUNTS) {
      Map<Path, Integer> crowded = new HashMap<>();
      for (Path path : few) {
        for (Path up = path.getParent(); up != null && isBelowRoot(up); up = up.getParent()) {
          crowded.merge(up, 1, Integer::sum);
        }
      }
      // The deepest folder that helps enough, or else the one that helps most.
      int needed =
          Math.min(few.size() - MAX_MOUNTS + 1, crowded.values().stream().reduce(0, Math::max));
      if (needed < 2) {
        few = new TreeSet<>(scope.workspace().roots());
        break;
      }
      Path folder =
          crowded.keySet().stream()
              .filter(one -> crowded.getOrDefault(one, 0) >= needed)
              .max((one, other) -> one.getNameCount() - other.getNameCount())
              .orElseThrow();
      few.removeIf(path -> path.startsWith(folder));
      few.add(folder);
    }
    List<Path> all = new ArrayList<>(few);
    few.forEach(path -> all.addAll(FileGroup.logsOf(path)));
    paths = all.stream().distinct().toList();
    return paths;
  }

  /** Whether the sandbox can protect the paths and still leave a command somewhere to write. */
  boolean canBeMounted() {
    return paths.stream().allMatch(this::isBelowRoot);
  }

  boolean wasBlocked(String command) {
    return blocked.contains(command);
  }

  /** Lets the command write the paths, until {@link #withdraw}. */
  void agree(String command) {
    agreed.add(command);
  }

  void withdraw(String command) {
    if (agreed.remove(command)) {
      blocked.remove(command);
    }
  }

  @Override
  public List<Path> during(String command) {
    return agreed.contains(command) || !canBeMounted() ? List.of() : paths;
  }

  @Override
  public String explainFailure(String command) {
    blocked.add(command);
    return "Read-only, because undo has no copy: "
        + scope.name(paths)
        + ". If it must change that, run exactly the same command again, and the user will be asked.";
  }

  /** The path must be valid text, and leave the sandbox room for a prefix. */
  private static boolean canBeNamedInMount(String path) {
    return !path.contains("\uFFFD") && path.length() < 900;
  }

  private boolean isBelowRoot(Path path) {
    return scope.workspace().contains(Objects.requireNonNullElse(path.getParent(), path));
  }
}
