package dev.lungo.platform.files;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Where the sandbox keeps what builds wrote to the user's caches, so that the file tools can read a
 * library at the path at which a command downloaded it.
 */
public final class CacheCopies {
  private final Map<Path, Path> usersFolders = new ConcurrentHashMap<>();

  /** Notes that what commands write to {@code users} lies in {@code copy}. */
  public void add(Path users, Path copy) {
    usersFolders.put(copy, users);
  }

  /** The places at which the sandbox may keep a path, and then the path itself. */
  public List<Path> places(Path path) {
    Path resolved = Workspace.realOrSame(path);
    List<Path> places = new ArrayList<>();
    usersFolders.forEach(
        (copy, users) -> {
          if (resolved.startsWith(users)) {
            places.add(copy.resolve(users.relativize(resolved)));
          }
        });
    places.add(resolved);
    return places;
  }

  /** What commands see at a path. The result may be a link, so it must be resolved again. */
  public Path locate(Path resolved) {
    for (Path place : places(resolved)) {
      if (Files.isRegularFile(place) || (Files.exists(place) && !Files.exists(resolved))) {
        return place;
      }
    }
    return resolved;
  }

  boolean holds(Path resolved) {
    return usersFolders.keySet().stream().anyMatch(resolved::startsWith);
  }
}
