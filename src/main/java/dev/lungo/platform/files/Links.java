package dev.lungo.platform.files;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the other names that links give to protected files, as when {@code .git/hooks/pre-commit}
 * is a link to {@code scripts/check}. Only a walk of the workspace can find a hard link, so that is
 * done once, and only if a protected file has one.
 */
public final class Links {
  private static final int MAX_FILES = 200_000;

  private final List<Path> roots;
  private final Map<Object, Set<Path>> hardLinks = new HashMap<>();

  public Links(List<Path> roots) {
    this.roots = roots;
  }

  /**
   * The other names in the workspace of these paths, and of the entries of the folders among them.
   */
  public List<Path> to(List<Path> places) {
    List<Path> paths = withEntries(places);
    List<Path> names = hardLinksOf(paths);
    for (Path path : paths) {
      Path real = Files.isSymbolicLink(path) ? Workspace.realOrSame(path) : path;
      if (!real.equals(path)
          && !roots.contains(real)
          && roots.stream().anyMatch(real::startsWith)) {
        names.add(real);
      }
    }
    return names;
  }

  /** The same, without the targets of symbolic links. */
  public List<Path> hardLinksTo(List<Path> places) {
    return hardLinksOf(withEntries(places));
  }

  private synchronized List<Path> hardLinksOf(List<Path> paths) {
    List<Object> keys =
        paths.stream().map(Links::keyIfHardLinked).filter(Objects::nonNull).toList();
    if (!hardLinks.keySet().containsAll(keys)) {
      keys.forEach(key -> hardLinks.put(key, new HashSet<>()));
      roots.forEach(this::search);
    }
    List<Path> names = new ArrayList<>();
    keys.forEach(key -> names.addAll(hardLinks.getOrDefault(key, Set.of())));
    return names;
  }

  private static List<Path> withEntries(List<Path> places) {
    List<Path> paths = new ArrayList<>(places);
    places.forEach(place -> paths.addAll(ProtectedPaths.entries(place)));
    paths.removeIf(path -> path.toString().endsWith(".sample") || !path.toFile().exists());
    return paths;
  }

  private static @Nullable Object keyIfHardLinked(Path path) {
    try {
      Map<String, Object> facts =
          path.toFile().isFile() ? Files.readAttributes(path, "unix:nlink,fileKey") : Map.of();
      return Integer.valueOf(1).equals(facts.get("nlink")) ? null : facts.get("fileKey");
    } catch (IOException | UnsupportedOperationException unknown) {
      return null;
    }
  }

  private void search(Path root) {
    try {
      Files.walkFileTree(
          root,
          new SimpleFileVisitor<>() {
            private int seen;

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes facts) {
              Set<Path> names = hardLinks.get(facts.fileKey());
              if (names != null) {
                names.add(file);
              }
              return ++seen < MAX_FILES ? FileVisitResult.CONTINUE : FileVisitResult.TERMINATE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException unreadable) {
              return FileVisitResult.CONTINUE;
            }
          });
    } catch (IOException changedMeanwhile) {
      // The names that were found so far are kept.
    }
  }
}
