package dev.lungo.safety.permission;

import dev.lungo.conversation.ToolException;
import dev.lungo.platform.files.Links;
import dev.lungo.platform.files.ProtectedPaths;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.tree.FileTree;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells what kind of file a path is: a credential, a configuration file, a temporary file, and so
 * on. Paths are absolute, with links resolved.
 */
final class PathClassifier {
  private final Workspace workspace;
  private final FileTree tree;
  private final Path home;
  private final Map<String, String> environment;
  private final List<Path> ownFolders;
  private final List<String> hooks;
  private final SecretLocations secrets;
  private final Links links;

  /** Whether the workspace lies apart from the usual places of credentials. */
  private final boolean plainProject;

  private volatile @Nullable Stores stores;

  /** Where credentials are kept. {@code inWorkspace} is nearly always empty. */
  private record Stores(List<Path> all, List<Path> inWorkspace) {}

  /** The paths that settings are taken from, whatever they are called. */
  private record Configuration(List<Path> ofGit, List<Path> all) {}

  /** What the permission check needs to know of the workspace's secrets. */
  interface SecretLocations {
    boolean areIn(Path file);

    /** Whether any file of the workspace holds some. */
    boolean exist();
  }

  /**
   * Creates a classifier for one workspace.
   *
   * @param ownFolders lungo's own folders
   * @param hooks the command lines of the user's hooks
   */
  PathClassifier(
      Workspace workspace,
      FileTree tree,
      Path home,
      Map<String, String> environment,
      List<Path> ownFolders,
      List<String> hooks,
      SecretLocations secrets) {
    this.workspace = workspace;
    this.tree = tree;
    this.home = canonical(home);
    this.environment = environment;
    this.ownFolders = ownFolders;
    this.hooks = hooks;
    this.secrets = secrets;
    this.links = new Links(workspace.roots());
    Path root = workspace.root();
    this.plainProject =
        !this.home.startsWith(root)
            && !root.toString().startsWith(this.home + File.separator + ".")
            && ownFolders.stream().noneMatch(folder -> folder.startsWith(root));
  }

  FileTree tree() {
    return tree;
  }

  SecretLocations secrets() {
    return secrets;
  }

  /** Whether the path is in the temporary folder, of which the sandbox has a private copy. */
  boolean isTemporary(Path path) {
    return workspace.temporary().isScratch(path)
        || (path.startsWith(canonical(Path.of("/tmp")))
            && !path.startsWith(home)
            && !workspace.contains(path)
            && workspace.roots().stream().noneMatch(root -> root.startsWith(path)));
  }

  Workspace workspace() {
    return workspace;
  }

  Path home() {
    return home;
  }

  Path real(Path path) {
    try {
      return workspace.resolve(path.toString(), Workspace.Purpose.CHECK);
    } catch (ToolException | IOException unresolvable) {
      return path.normalize();
    }
  }

  /**
   * Whether it is one of the user's credentials or lungo's own files, and the user has not made it
   * part of the workspace. It is called for every file of a walk.
   */
  boolean isCredential(Path path) {
    return isAmongCredentials(path) && !ProtectedPaths.publicFiles(home).contains(path);
  }

  /**
   * Whether a listing leaves the path out. The first request lists a project without waiting for
   * the search for credentials, which could only add files that are linked to one. That search is
   * made before any tool reads a file.
   */
  boolean isHiddenFromListings(Path path) {
    boolean inPlainProject = stores == null && plainProject && path.startsWith(workspace.root());
    return !inPlainProject && isCredential(path);
  }

  /**
   * Like {@link #isCredential}, but also true for a public key or {@code known_hosts}, which only
   * may be read.
   */
  boolean isAmongCredentials(Path path) {
    boolean inWorkspace = path.startsWith(workspace.root());
    for (Path store : inWorkspace ? stores().inWorkspace() : stores().all()) {
      if (isWithin(path, store)
          && workspace.roots().stream().noneMatch(r -> r.startsWith(store) && path.startsWith(r))) {
        return workspace.contains(path) || !workspace.isProvided(path);
      }
    }
    return !inWorkspace && path.startsWith("/proc") && path.endsWith("environ");
  }

  /** Whether a program that reads this folder recursively would read credentials. */
  boolean holdsCredentials(Path folder) {
    return stores().all().stream()
        .anyMatch(store -> store.startsWith(folder) && Files.exists(store));
  }

  /**
   * Whether the path is a file of the user's with secrets. One that is yet to be made can only be
   * judged by its name, and a name like {@code cert.pem} says too little.
   */
  boolean holdsSecrets(Path path) {
    return (Files.exists(path)
            ? !Files.isDirectory(path)
            : !path.toString().matches(".*[.](pem|key)"))
        && !workspace.temporary().isScratch(path)
        && secrets.areIn(path);
  }

  /**
   * Tells whether editing a file could run code outside the sandbox, or widen the permissions. The
   * test reads git's settings and follows links only once, so use it for one call's files.
   */
  Predicate<Path> isConfiguration() {
    Map<Path, Configuration> byRoot = new HashMap<>();
    return path -> {
      Path root = workspace.roots().stream().filter(path::startsWith).findFirst().orElse(null);
      return isConfiguration(
          path,
          root,
          byRoot.computeIfAbsent(root == null ? workspace.root() : root, this::configuration));
    };
  }

  private boolean isConfiguration(Path path, @Nullable Path root, Configuration known) {
    // Only the part within the workspace counts: a worktree is below such a name.
    for (Path at = path; at != null && !at.equals(root); at = at.getParent()) {
      String name = String.valueOf(at.getFileName()).toLowerCase(Locale.ROOT);
      if (ProtectedPaths.CONFIGURATION.contains(name) && isInForce(at, name, known.ofGit())) {
        return true;
      }
    }
    return isHook((root == null ? path : root.relativize(path)).toString())
        || known.all().stream().anyMatch(file -> isWithin(path, file));
  }

  private Configuration configuration(Path root) {
    List<Path> ofGit = gitConfiguration(root);
    List<Path> all = ProtectedPaths.startUp(home, environment);
    all.addAll(ofGit);
    all.addAll(links.to(all));
    all.addAll(all.stream().map(PathClassifier::canonical).toList());
    ProtectedPaths.CONFIGURATION.stream()
        .map(workspace.root()::resolve)
        .filter(Files::isSymbolicLink)
        .forEach(link -> all.add(real(link)));
    return new Configuration(ofGit, all);
  }

  /**
   * Whether a program would take its settings from this entry. It does at the top of a project, and
   * not from a sample deep inside one.
   */
  private boolean isInForce(Path entry, String name, List<Path> ofGit) {
    Path holder = entry.resolveSibling("");
    return name.equals(".git")
        || workspace.roots().contains(holder)
        || holder.equals(home)
        || !(workspace.contains(holder) || workspace.temporary().isScratch(holder))
        || Files.exists(holder.resolve(".git"))
        || ofGit.stream().anyMatch(used -> used.startsWith(entry));
  }

  /** The folders and files that git takes hooks and settings from, whatever they are called. */
  private List<Path> gitConfiguration(Path root) {
    Path top = GitRepository.rootOf(root);
    Path common = GitRepository.commonFolder(top);
    List<Path> paths = new ArrayList<>(List.of(common, common.resolve("hooks")));
    GitRepository.namedPaths(top, environment)
        .forEach(
            (path, key) -> {
              if (key.equals("core.hooksPath") || key.equals("include.path")) {
                paths.add(path);
              }
            });
    return paths.stream()
        .map(PathClassifier::canonical)
        .filter(path -> !root.startsWith(path))
        .toList();
  }

  /** A hook's script is the first or second word of its command: {@code python3 check.py}. */
  private boolean isHook(String relative) {
    return !relative.isEmpty()
        && hooks.stream()
            .flatMap(hook -> Stream.of(hook.replaceAll("[\"']", "").split("[;&|]+")))
            .flatMap(command -> Stream.of(command.strip().split("\\s+")).limit(2))
            .anyMatch(word -> word.equals(relative) || word.endsWith("/" + relative));
  }

  private Stores stores() {
    Stores known = stores;
    if (known == null) {
      List<Path> all = ProtectedPaths.credentials(home, environment);
      all.addAll(ProtectedPaths.buildLogins(home, environment));
      all.addAll(links.hardLinksTo(all));
      all.replaceAll(path -> path.toFile().exists() ? canonical(path) : path); // Few exist.
      ownFolders.forEach(folder -> all.add(canonical(folder)));
      known = new Stores(all, all.stream().filter(workspace::contains).toList());
      stores = known;
    }
    return known;
  }

  /** Ignores letter case, as the file systems of macOS and Windows do. */
  private static boolean isWithin(Path path, Path folder) {
    String text = path.toString();
    String start = folder.toString();
    return text.regionMatches(true, 0, start, 0, start.length())
        && (text.length() == start.length() || text.charAt(start.length()) == File.separatorChar);
  }

  /** A path of the host, with links resolved as far as it exists. */
  private static Path canonical(Path path) {
    try {
      return path.toFile().getCanonicalFile().toPath();
    } catch (IOException unresolvable) {
      return path.normalize();
    }
  }
}
