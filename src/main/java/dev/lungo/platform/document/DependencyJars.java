package dev.lungo.platform.document;

import dev.lungo.conversation.ToolException;
import dev.lungo.platform.files.CacheCopies;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Finds the jar of a Java dependency among those that Maven and Gradle have downloaded. */
public final class DependencyJars {
  private static final String SOURCES = "-sources.jar";

  private final Path maven;
  private final Path gradle;

  public DependencyJars(Path home, Map<String, String> environment) {
    maven = home.resolve(".m2/repository");
    gradle =
        home.resolve(environment.getOrDefault("GRADLE_USER_HOME", ".gradle"))
            .resolve("caches/modules-2/files-2.1");
  }

  /**
   * The two cache folders. The settings files next to them are left out, because they hold
   * passwords.
   */
  public List<Path> folders() {
    return List.of(maven, gradle);
  }

  /** Whether a name has the form {@code group:artifact} or {@code group:artifact:version}. */
  public static boolean areCoordinates(String name) {
    return name.indexOf(':') > 0 && name.matches("\\w[\\w.-]*:[A-Za-z][\\w.-]*(:\\w[\\w.+-]*)?");
  }

  /** The jar of sources if it is there, else the jar of classes. */
  public Path find(String coordinates, CacheCopies sandbox) throws ToolException, IOException {
    String[] parts = coordinates.split(":");
    List<Path> artifactFolders = new ArrayList<>();
    for (Path folder :
        List.of(
            maven.resolve(parts[0].replace('.', '/')).resolve(parts[1]),
            gradle.resolve(parts[0]).resolve(parts[1]))) {
      artifactFolders.addAll(sandbox.places(folder));
    }
    if (parts.length == 3) {
      List<Path> folders = new ArrayList<>();
      for (Path home : artifactFolders) {
        folders.add(home.resolve(parts[2]));
        folders.addAll(subfolders(home.resolve(parts[2]))); // Gradle has one for each file.
      }
      for (String suffix : List.of(SOURCES, ".jar", ".aar")) {
        for (Path folder : folders) {
          Path jar = folder.resolve(parts[1] + "-" + parts[2] + suffix);
          if (Files.isRegularFile(jar)) {
            return jar;
          }
        }
      }
    }
    Set<String> versions = new TreeSet<>();
    for (Path home : artifactFolders) {
      subfolders(home).forEach(folder -> versions.add(folder.getFileName().toString()));
    }
    throw new ToolException(
        "No jar for "
            + coordinates
            + " has been downloaded by Maven or Gradle."
            + (versions.isEmpty() ? "" : " Versions there: " + String.join(", ", versions) + "."));
  }

  /** The jar of sources that lies beside a jar, else that jar. */
  public static Path sourcesOr(Path jar) {
    Path sources = Path.of(jar.toString().replaceFirst("\\.jar$", SOURCES));
    return Files.isRegularFile(sources) ? sources : jar;
  }

  private static List<Path> subfolders(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> children = Files.list(folder)) {
      return children.filter(Files::isDirectory).toList();
    }
  }
}
