package dev.lungo.safety.permission;

import dev.lungo.conversation.ToolException;
import dev.lungo.platform.files.ProtectedPaths;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.tree.FileTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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
  private final List<Path> ownFolders;
  private final List<String> hooks;
  private final SecretLocations secrets;
  private volatile @Nullable List<Path> credentials;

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
      List<Path> ownFolders,
      List<String> hooks,
      SecretLocations secrets) {
    this.workspace = workspace;
    this.tree = tree;
    this.home = real(home);
    this.ownFolders = ownFolders;
    this.hooks = hooks;
    this.secrets = secrets;
  }

  PathClassifier(
      Workspace workspace,
      FileTree tree,
      Path home,
      Map<String, String> environment,
      List<Path> ownFolders,
      List<String> hooks,
      SecretLocations secrets) {
    this(workspace, tree, home, ownFolders, hooks, secrets);
  }

  FileTree tree() {
    return tree;
  }

  SecretLocations secrets() {
    return secrets;
  }

  /** Whether the path is in the temporary folder, of which the sandbox has a private copy. */
  boolean isTemporary(Path path) {
    return path.startsWith(real(Path.of("/tmp")))
        && !path.startsWith(home)
        && !workspace.contains(path)
        && workspace.roots().stream().noneMatch(root -> root.startsWith(path));
  }

  Workspace workspace() {
    return workspace;
  }

  Path home() {
    return home;
  }

  Path real(Path path) {
    try {
      return workspace.resolve(path.toString());
    } catch (ToolException | IOException unresolvable) {
      return path.normalize();
    }
  }

  /**
   * Whether the workspace is so large, such as the home folder, that it may contain credentials.
   */
  boolean workspaceHoldsCredentials() {
    for (Path root : workspace.roots()) {
      if (home.startsWith(root) || root.startsWith(home.resolve(".config"))) {
        return true;
      }
      for (Path folder : ownFolders) {
        if (folder.startsWith(root)) {
          return true;
        }
      }
    }
    return false;
  }

  /**
   * Whether it is one of the user's credentials or lungo's own files, and the user has not made it
   * part of the workspace.
   */
  boolean isCredential(Path path) {
    if (workspace.contains(path) ? !workspaceHoldsCredentials() : workspace.isReadable(path)) {
      return false;
    }
    for (Path store : credentials()) {
      if (path.startsWith(store)
          && workspace.roots().stream().noneMatch(r -> r.startsWith(store) && path.startsWith(r))) {
        return true;
      }
    }
    return path.startsWith("/proc") && path.endsWith("environ");
  }

  /** Whether a program that reads this folder recursively would read credentials. */
  boolean holdsCredentials(Path folder) {
    return credentials().stream()
        .anyMatch(store -> store.startsWith(folder) && Files.exists(store));
  }

  /** Whether editing the file could run code outside the sandbox, or widen the permissions. */
  boolean isConfiguration(Path path) {
    Path inner =
        path; // Only the part within the workspace counts: a worktree is below such a name.
    for (Path root : workspace.roots()) {
      inner = path.startsWith(root) && inner.isAbsolute() ? root.relativize(path) : inner;
    }
    for (Path name : inner) {
      if (ProtectedPaths.CONFIGURATION.contains(name.toString().toLowerCase(Locale.ROOT))) {
        return true;
      }
    }
    return isLinkedConfiguration(path)
        || isHook(inner.toString())
        || ProtectedPaths.START_UP.stream().anyMatch(name -> path.startsWith(home.resolve(name)));
  }

  private boolean isLinkedConfiguration(Path path) {
    return ProtectedPaths.CONFIGURATION.stream()
        .map(workspace.root()::resolve)
        .anyMatch(link -> Files.isSymbolicLink(link) && path.startsWith(real(link)));
  }

  /** A hook's script is the first or second word of its command: {@code python3 check.py}. */
  private boolean isHook(String relative) {
    return !relative.isEmpty()
        && hooks.stream()
            .flatMap(hook -> Stream.of(hook.replaceAll("[\"']", "").split("[;&|]+")))
            .flatMap(command -> Stream.of(command.strip().split("\\s+")).limit(2))
            .anyMatch(word -> word.equals(relative) || word.endsWith("/" + relative));
  }

  private List<Path> credentials() {
    List<Path> known = credentials;
    if (known == null) {
      Stream<Path> inHome =
          Stream.concat(ProtectedPaths.CREDENTIALS.stream(), ProtectedPaths.BUILD_LOGINS.stream())
              .map(home::resolve);
      known = Stream.concat(ownFolders.stream(), inHome).map(this::real).toList();
      credentials = known;
    }
    return known;
  }
}
