package dev.lungo.safety.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a command may do with each part of the file system. A deeper rule overrides those above it,
 * and what no rule covers is read-only.
 */
final class MountPlan {
  /** A folder that is rebuilt takes a mount for each entry, and bubblewrap slows with each. */
  private static final int MAX_REBUILT_ENTRIES = 150;

  private final Map<Path, Rule> rules = new HashMap<>();

  enum Access {
    READ,
    WRITE,
    /**
     * A folder that can be written but not renamed, since that would move the protected paths in
     * it.
     */
    PINNED,
    HIDDEN,
    /** A shared temporary folder, which is replaced by the session's own. */
    PRIVATE
  }

  /**
   * {@code source} is what commands find at {@code path}. A folder that is hidden has none, and nor
   * has one that {@link #makeRoom} rebuilds.
   */
  record Rule(Path path, Access access, @Nullable Path source) {}

  /** The path with its links resolved, or null if nothing is there. */
  static @Nullable Path real(Path path) {
    try {
      return path.toFile().exists() ? path.toRealPath() : null;
    } catch (IOException gone) {
      return null;
    }
  }

  /** Changes whenever the file is changed or another takes its place. */
  static String stamp(Path path) {
    try {
      Map<String, Object> stat = Files.readAttributes(path, "unix:ino,ctime");
      return stat.get("ino") + "/" + Objects.hashCode(stat.get("ctime"));
    } catch (IOException gone) {
      return "0/0";
    }
  }

  /** Changes when another file takes this one's place while it is mounted. */
  static int inode(Path path) {
    try {
      return Files.getAttribute(path, "unix:ino").hashCode();
    } catch (IOException gone) {
      return 0;
    }
  }

  Access access(Path path) {
    Access access = ruleFor(path).access();
    return access == Access.PINNED ? Access.WRITE : access;
  }

  boolean shows(Path path) {
    Access access = access(path);
    return access == Access.READ || access == Access.WRITE;
  }

  void put(Path path, Access access, @Nullable Path source) {
    rules.put(path, new Rule(path, access, source));
  }

  void putIfAbsent(Path path, Access access, @Nullable Path source) {
    rules.putIfAbsent(path, new Rule(path, access, source));
  }

  /** The file that stands in for a hidden one, or else the file itself. */
  Path standIn(Path file) {
    Rule rule = ruleFor(Objects.requireNonNullElse(real(file), file));
    return rule.access() == Access.HIDDEN ? Objects.requireNonNullElse(rule.source(), file) : file;
  }

  /** The rules at and below a folder. */
  List<Rule> below(Path folder) {
    return rules.values().stream().filter(rule -> rule.path().startsWith(folder)).toList();
  }

  /** Removes the rules at and below a folder, and returns them. */
  List<Rule> removeFrom(Path folder) {
    List<Rule> removed = below(folder);
    removed.forEach(rule -> rules.remove(rule.path()));
    return removed;
  }

  /**
   * Lets something be mounted at a missing path without creating it. The nearest folder above is
   * rebuilt in memory, with each of its entries in place. Returns false if that is not possible, or
   * if the user could not create the path either.
   */
  boolean makeRoom(Path missing) {
    Path folder = missing;
    while (folder.getParent() != null && !folder.toFile().exists()) {
      folder = folder.getParent();
    }
    Rule rule = ruleFor(folder);
    if (rule.access() == Access.PRIVATE || (rule.source() == null && rule.path().equals(folder))) {
      return true;
    }
    String[] names = folder.toFile().list();
    boolean possible =
        (names != null && names.length <= MAX_REBUILT_ENTRIES)
            && folder.getParent() != null
            && Files.isWritable(folder);
    if (possible) {
      put(folder, Access.READ, null);
    }
    return possible;
  }

  void allowWriting(Path path) {
    Path real = real(path);
    if (real != null && access(real) != Access.WRITE) {
      put(real, Access.WRITE, real);
    }
  }

  /** Makes a path read-only if it would be writable. It never shows what is hidden. */
  void guard(Path path) {
    Path real = real(path);
    if (real != null && access(real) == Access.WRITE && !rules.containsKey(real)) {
      put(real, Access.READ, real);
    }
  }

  /** The paths at which a command can change the user's real files, the shallowest first. */
  List<Path> writable() {
    return new TreeMap<>(rules)
        .values().stream()
            .filter(
                rule -> access(rule.path()) == Access.WRITE && rule.path().equals(rule.source()))
            .map(Rule::path)
            .toList();
  }

  /** The read-only paths inside some folders, unless a rule lets a command write in one. */
  List<Path> readOnlyBelow(List<Path> folders) {
    List<Path> found = new ArrayList<>();
    for (Rule rule : rules.values()) {
      if (rule.access() == Access.READ && folders.stream().anyMatch(rule.path()::startsWith)) {
        found.add(rule.path());
      }
    }
    for (Rule rule : rules.values()) {
      if (rule.access() == Access.WRITE) {
        found.removeIf(rule.path()::startsWith);
      }
    }
    return found;
  }

  /** Makes a path readable if it lies within something hidden. */
  void reveal(Path path) {
    if (!shows(path) && !rules.containsKey(path) && path.toFile().exists()) {
      put(path, Access.READ, path);
    }
  }

  /**
   * Identifies the files that the rules apply to, so that a waiting shell is not reused once one
   * has been replaced. The kernel drops a mount whose file is replaced from outside, as editors and
   * {@code git init} do, and the new file may get the old one's inode number.
   */
  String stamps() {
    StringBuilder stamps = new StringBuilder();
    for (Rule rule : new TreeMap<>(rules).values()) {
      Path above = rule.path().getParent();
      boolean restricts = rule.access() == Access.HIDDEN || rule.access() == Access.READ;
      boolean covers = restricts && above != null && above.getParent() != null && shows(above);
      boolean rebuilt = rule.access() == Access.READ && rule.source() == null;
      stamps.append(covers || rebuilt ? stamp(rule.path()) : inode(rule.path())).append(' ');
    }
    return stamps.toString();
  }

  /**
   * Adds rules that keep the folders above each path from being replaced, and returns all rules,
   * the shallowest first. It adds none inside a folder that is replaced by another, where they
   * would bring the real one back. In an overlay, the user's folders cannot be renamed anyway.
   */
  List<Rule> finish() {
    for (Rule rule : List.copyOf(rules.values())) {
      for (Path up = rule.path().getParent(); up != null; up = up.getParent()) {
        Path above = up.getParent();
        if (rules.containsKey(up) || above == null) {
          break;
        } else if (access(up) == Access.WRITE && ruleFor(up).path().equals(ruleFor(up).source())) {
          put(up, Access.PINNED, up);
        } else if (rules.containsKey(above) && access(above) == Access.PRIVATE) {
          put(up, Access.HIDDEN, null); // Otherwise a command could replace it with a link.
        }
      }
    }
    return List.copyOf(new TreeMap<>(rules).values());
  }

  private Rule ruleFor(Path path) {
    for (Path at = path; at != null; at = at.getParent()) {
      Rule rule = rules.get(at);
      if (rule != null) {
        return rule;
      }
    }
    return new Rule(path, Access.READ, path);
  }
}
