package dev.lungo.builtin.compiler.build;

import dev.lungo.builtin.shell.ShellTools;
import dev.lungo.config.Directories;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.process.BackgroundThreads;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Finds the build that a file belongs to, and learns how it compiles and tests. lungo never
 * interprets a build file. {@link BuildLearner} runs the project's own Maven or Gradle, offline and
 * in the sandbox, with a little code that reports what the build would do and then ends it. {@link
 * MavenBuild} and {@link GradleBuild} make a {@link JvmBuild} of that report, in which every step
 * that is not known to be harmless is an obstacle to mirroring the build. {@link KnownBuild} keeps
 * the report, also between sessions, until the build's files change.
 */
public final class Builds {
  private static final int MAX_FOLDERS_BELOW = 40;

  private final Workspace workspace;
  private final ShellTools shell;
  private final Directories directories;
  private final Map<Location, KnownBuild> known = new ConcurrentHashMap<>();
  private final Map<Path, JvmBuild> loose = new ConcurrentHashMap<>();

  private record Location(JvmBuild.Kind kind, Path root) {}

  public Builds(Settings settings, Workspace workspace, ShellTools shell) {
    this.workspace = workspace;
    this.shell = shell;
    directories = settings.directories();
    shell.afterCommands(command -> known.values().forEach(build -> build.noteCommand(command)));
  }

  /**
   * The nearest folder with a build file that the workspace is in, or else those just below it.
   * This starts nothing.
   */
  public List<Path> atHand() {
    for (Path folder : foldersAbove(workspace.root())) {
      if (hasBuildFile(folder)) {
        return List.of(folder);
      }
    }
    List<Path> below = new ArrayList<>();
    String[] names = Objects.requireNonNullElse(workspace.root().toFile().list(), new String[0]);
    int left = MAX_FOLDERS_BELOW;
    for (String name : new TreeSet<>(List.of(names))) {
      File folder = new File(workspace.root().toFile(), name);
      if (!name.contains(".")
          && left-- > 0
          && folder.isDirectory()
          && hasBuildFile(folder.toPath())) {
        below.add(folder.toPath());
      }
    }
    return below;
  }

  /** Which build a folder of {@link #atHand} has. This starts nothing. */
  public JvmBuild.Kind kindAt(Path root) {
    return kindOf(root, foldersAbove(root).stream().filter(Builds::hasBuildFile).toList());
  }

  /** Starts learning while the first request is out, if it is clear which build is meant. */
  public Supervisor warmUp() {
    AtomicBoolean begun = new AtomicBoolean();
    return new Supervisor() {
      @Override
      public void whileWaiting(Turn turn) {
        List<Path> roots = begun.getAndSet(true) ? List.of() : atHand();
        if (roots.size() == 1) {
          of(roots.get(0), false, turn);
        }
      }
    };
  }

  /**
   * The build of a file or folder as its build files are now. The future gives the same object
   * until that changes, and has a {@link JvmBuild#problem} instead of failing.
   *
   * @param approved whether the caller has been allowed to run the project's code
   */
  public CompletableFuture<JvmBuild> of(Path path, boolean approved, Turn turn) {
    return BackgroundThreads.call("build", () -> find(path, approved, turn));
  }

  /**
   * Only a build can say whether a folder is one of its modules, so the outermost is asked first.
   */
  private JvmBuild find(Path path, boolean approved, Turn turn) throws InterruptedException {
    List<Path> folders = foldersAbove(path);
    List<Path> withBuild = folders.stream().filter(Builds::hasBuildFile).toList();
    if (withBuild.isEmpty()) {
      Path root = LooseSources.rootOf(path, folders.get(folders.size() - 1));
      JvmBuild described = LooseSources.describe(root);
      return loose.computeIfAbsent(described.root(), unused -> described);
    }
    Path nearest = withBuild.get(0);
    JvmBuild.Kind kind = kindOf(nearest, withBuild);
    List<Path> roots = new ArrayList<>();
    for (Path folder : withBuild) {
      if (kind == JvmBuild.Kind.MAVEN ? has(folder, "pom.xml") : hasGradleSettings(folder)) {
        roots.add(0, folder);
      }
    }
    for (Path root : roots) {
      KnownBuild.State state = knownAt(new Location(kind, root)).current(approved, turn);
      // After a failure the module is not asked alone: it would use its siblings' stale jars.
      if (!state.build().problem().isEmpty()
          || state.folders().contains(nearest)
          || state.build().sourceSetOf(path).isPresent()
          || nearest.equals(root.resolve("buildSrc"))) {
        return state.build();
      }
    }
    return knownAt(new Location(kind, nearest)).current(approved, turn).build();
  }

  private KnownBuild knownAt(Location location) {
    return known.computeIfAbsent(
        location,
        unused -> {
          BuildSystem system =
              location.kind() == JvmBuild.Kind.MAVEN ? new MavenBuild() : new GradleBuild();
          return new KnownBuild(system, location.root(), workspace, shell.helpers(), directories);
        });
  }

  /** The path and the folders above it, up to the top of the repository or of the workspace. */
  private List<Path> foldersAbove(Path path) {
    Path root = workspace.roots().stream().filter(path::startsWith).findFirst().orElse(path);
    Path top = GitRepository.rootOf(root);
    Path last = directories.home().startsWith(top) ? root : top;
    List<Path> folders = new ArrayList<>();
    for (Path up = path; up != null && up.startsWith(last); up = up.getParent()) {
      folders.add(up);
    }
    return folders;
  }

  /** Where a project has both, it is Maven, unless only Gradle has been run. */
  private static JvmBuild.Kind kindOf(Path nearest, List<Path> withBuild) {
    boolean gradle =
        !has(nearest, "pom.xml")
            || (hasGradleFile(nearest)
                && !has(nearest, "target")
                && withBuild.stream().anyMatch(folder -> has(folder, ".gradle")));
    return gradle ? JvmBuild.Kind.GRADLE : JvmBuild.Kind.MAVEN;
  }

  private static boolean hasBuildFile(Path folder) {
    return has(folder, "pom.xml") || hasGradleFile(folder);
  }

  private static boolean hasGradleFile(Path folder) {
    return has(folder, "build.gradle")
        || has(folder, "build.gradle.kts")
        || hasGradleSettings(folder);
  }

  private static boolean hasGradleSettings(Path folder) {
    return has(folder, "settings.gradle") || has(folder, "settings.gradle.kts");
  }

  private static boolean has(Path folder, String name) {
    return new File(folder.toString(), name).exists();
  }
}
