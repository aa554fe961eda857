package dev.lungo.platform.document;

import dev.lungo.conversation.ToolException;
import dev.lungo.platform.files.CacheCopies;
import dev.lungo.platform.files.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the jar of a Java dependency among those that Maven and Gradle have downloaded. */
public final class DependencyJars {
  private static final String SOURCES = "-sources.jar";
  private static final String IN_MAVEN = ".*?/\\.m2/repository/(.+)/([^/]+)/([^/]+)/\\2-\\3\\.jar";
  private static final String IN_GRADLE =
      ".*/files-2\\.1/([^/]+)/([^/]+)/([^/]+)/[^/]+/\\2-\\3\\.jar";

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

  /** The jar of sources that was downloaded with a jar, else that jar. */
  public static Path sourcesOr(Path jar, CacheCopies sandbox) throws IOException {
    String name = String.valueOf(jar.getFileName()).replaceFirst("\\.jar$", SOURCES);
    List<Path> folders = new ArrayList<>(sandbox.places(jar.resolveSibling("")));
    if (Workspace.slashed(jar).matches(IN_GRADLE)) {
      for (Path version : sandbox.places(jar.resolveSibling("..").normalize())) {
        folders.addAll(subfolders(version));
      }
    }
    return folders.stream()
        .map(folder -> folder.resolve(name))
        .filter(Files::isRegularFile)
        .findFirst()
        .orElse(jar);
  }

  /** The {@code group:artifact:version} that a jar's place in a cache shows. */
  static Optional<String> coordinatesOf(Path jar) {
    return Stream.of(IN_GRADLE, IN_MAVEN)
        .map(layout -> Pattern.compile(layout).matcher(Workspace.slashed(jar)))
        .filter(Matcher::matches)
        .map(parts -> parts.replaceFirst("$1:$2:$3").replace('/', '.'))
        .findFirst();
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
