package dev.lungo.safety.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.lungo.conversation.Ids;
import dev.lungo.platform.files.ProtectedPaths;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.text.ErrorMessages;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Finds, just before a command, the paths in writable folders from which git, lungo or the user's
 * shell would run code outside the sandbox. Those that exist are mounted read-only. Those that the
 * command creates are renamed afterwards.
 */
final class GuardedPaths {
  private static final int MAX_ENTRIES = 500;

  /** A line that {@code git init} or {@code git clone} writes, or that names the author. */
  private static final String PLAIN_SETTING =
      "(?i)\\s*(\\[[^]]*]|(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|symlinks"
          + "|precomposeunicode|url|fetch|remote|merge|tagopt|name|email) = .*)?";

  private final List<Path> roots;
  private final List<Path> paths = new ArrayList<>();
  private final List<Path> repositories = new ArrayList<>();
  private final List<Path> checkouts = new ArrayList<>();
  private final List<GitMirror> mirrors = new ArrayList<>();

  private final List<CheckedOutSettings> copies = new ArrayList<>();

  /** What was directly in the roots. */
  private final Set<Path> children = new HashSet<>();

  /** Paths that no mount can protect, with the target of each that is a link. */
  private final Map<Path, String> unprotected = new LinkedHashMap<>();

  GuardedPaths(SandboxConfig config) {
    roots = config.roots();
    for (Path root : roots) {
      ProtectedPaths.CONFIGURATION.forEach(name -> watch(root.resolve(name)));
      if (root.resolve(".env").toFile().isFile()) {
        paths.add(root.resolve(".env")); // It can name lungo's endpoint.
      }
      GitRepository.find(root).ifPresent(this::addRepository);
      addNested(root);
    }
    Path home = MountPlan.real(config.home());
    if (home != null && roots.stream().anyMatch(home::startsWith)) {
      ProtectedPaths.START_UP.forEach(name -> watch(home.resolve(name)));
      for (String name : names(home)) {
        if (name.startsWith(".") || name.equals("bin") || name.equals("Library")) {
          paths.add(home.resolve(name));
        }
      }
    }
  }

  /** The guarded paths. Those that exist must be read-only. */
  List<Path> paths() {
    return paths;
  }

  /** Makes the guarded paths read-only in a command's plan. */
  void protect(MountPlan plan) {
    paths.forEach(plan::guard);
  }

  /** The folders that git must be able to read. */
  List<Path> repositories() {
    return repositories;
  }

  /** The top folders of the repositories, each before its submodules. */
  List<Path> checkouts() {
    return checkouts;
  }

  /** The mirrors that stand in for git folders during this command. */
  List<GitMirror> mirrors() {
    return mirrors;
  }

  /** The copies of guarded folders that git may write during this command. */
  List<CheckedOutSettings> copies() {
    return copies;
  }

  /**
   * The paths that are missing or are links, except {@code .git}, since a command may create a
   * repository.
   */
  List<Path> unmountable() {
    return unprotected.keySet().stream().filter(path -> !path.endsWith(".git")).toList();
  }

  /**
   * Renames the guarded paths that a command has created. A mount cannot prevent that: it needs an
   * existing path, and a placeholder would litter the project. Returns what to tell the model.
   */
  String setAside() {
    StringJoiner notes = new StringJoiner(" ");
    mendLocalClones();
    // The user's git enters a submodule, and so runs what that repository's settings name.
    for (GitMirror mirror : mirrors) {
      for (String name : mirror.stagedSubmodules()) {
        for (Path top : checkouts) {
          Path git = top.resolve(name).resolve(".git");
          if (roots.stream().anyMatch(git::startsWith) && mirror.isNewer(git)) {
            unprotected.putIfAbsent(git, "");
          }
        }
      }
    }
    unprotected.forEach(
        (path, before) -> {
          boolean there = path.toFile().exists() || Files.isSymbolicLink(path);
          if (there
              && (before.isEmpty() || !before.equals(target(path)))
              && !isPlainRepository(path)
              && !isOwnCheckout(path)
              && copies.stream().noneMatch(copy -> copy.isCheckedOut(path))) {
            notes.add(rename(path));
          }
        });
    return notes.toString();
  }

  /** Whether a {@code .git} file leads to a submodule or worktree of a mirrored repository. */
  private boolean isOwnCheckout(Path git) {
    Path folder = GitRepository.gitFolder(git.resolveSibling(""));
    return git.endsWith(".git")
        && !folder.equals(git)
        && mirrors.stream().anyMatch(mirror -> folder.startsWith(mirror.real()));
  }

  /** A clone of a mirror borrows its objects by a path that exists only in the sandbox. */
  private void mendLocalClones() {
    for (Path root : mirrors.isEmpty() ? List.<Path>of() : roots) {
      for (String name : names(root)) {
        Path file = root.resolve(name).resolve(".git/objects/info/alternates");
        String text =
            children.contains(root.resolve(name)) || !file.equals(MountPlan.real(file))
                ? ""
                : read(file);
        try {
          if (text.contains(GitMirror.ORIGINAL)) {
            String mended = text.replaceAll("(?m)^(/.*)/" + GitMirror.ORIGINAL + "/", "$1/");
            Files.writeString(file, mended, StandardOpenOption.TRUNCATE_EXISTING, NOFOLLOW_LINKS);
          }
        } catch (IOException stuck) {
          // The clone still works in the sandbox.
        }
      }
    }
  }

  private static String rename(Path path) {
    String name = path.getFileName() + ".blocked";
    Path aside =
        path.resolveSibling(
            Files.exists(path.resolveSibling(name), NOFOLLOW_LINKS)
                ? name + "-" + Ids.next()
                : name);
    String rule = "A sandboxed command may not create " + path.getFileName();
    try {
      Files.move(path, aside);
      return rule
          + ", so it is now "
          + aside.getFileName()
          + ". If it is wanted, rename it with outside=true.";
    } catch (IOException stuck) {
      return rule
          + ", and it could not be set aside ("
          + ErrorMessages.describe(stuck)
          + "). Tell the user.";
    }
  }

  private void watch(Path path) {
    paths.add(path);
    if (!path.toFile().exists() || Files.isSymbolicLink(path)) {
      unprotected.put(path, target(path));
    }
  }

  /** Repositories directly in a root, and submodules at any depth. */
  private void addNested(Path root) {
    List<String> names = names(root);
    List<String> folders = new ArrayList<>(names.subList(0, Math.min(names.size(), MAX_ENTRIES)));
    names.forEach(name -> children.add(root.resolve(name)));
    for (String submodule : values(root.resolve(".gitmodules"), "path")) {
      folders.add(submodule);
      Path git = root.resolve(submodule).resolve(".git").normalize();
      if (git.startsWith(root) && !git.toFile().exists()) {
        watch(git);
      }
    }
    for (String folder : folders) {
      File top = new File(root.toFile(), folder);
      if (new File(top, ".git").exists()
          && !folder.contains("..")
          && !Files.isSymbolicLink(top.toPath())) {
        addRepository(top.toPath());
      }
    }
  }

  /** In a worktree or a submodule, {@code .git} is a file that names the real folder. */
  void addRepository(Path top) {
    Path git = top.resolve(".git");
    paths.add(git);
    repositories.add(top);
    checkouts.add(top);
    Path common = GitRepository.commonFolder(top);
    for (Path folder : List.of(common, GitRepository.gitFolder(top))) {
      if (!folder.equals(git)) {
        paths.add(folder);
        repositories.add(folder);
      }
    }
    paths.add(common.resolve("hooks")); // It may be a link into the project.
    for (String hooks : values(common.resolve("config"), "hookspath")) {
      Path folder = top.resolve(hooks).normalize();
      if (roots.stream().anyMatch(folder::startsWith)) {
        watch(folder);
      }
    }
    for (String included : values(common.resolve("config"), "path")) {
      paths.add(common.resolve(included));
    }
  }

  /** Whether this is a new repository that holds nothing for git to run. */
  private static boolean isPlainRepository(Path git) {
    return git.endsWith(".git")
        && Files.isDirectory(git, NOFOLLOW_LINKS)
        && !Files.exists(git.resolve("commondir"), NOFOLLOW_LINKS)
        && !Files.isSymbolicLink(git.resolve("config"))
        && names(git.resolve("hooks")).stream().allMatch(name -> name.endsWith(".sample"))
        && read(git.resolve("config")).lines().allMatch(line -> line.matches(PLAIN_SETTING));
  }

  /** The values of a key in one of git's settings files, in any section. */
  private static List<String> values(Path file, String key) {
    List<String> values = new ArrayList<>();
    for (String line : read(file).split("\n", -1)) {
      int equals = line.indexOf('=');
      if (equals > 0 && line.substring(0, equals).strip().equalsIgnoreCase(key)) {
        values.add(line.substring(equals + 1).replace("\"", "").strip());
      }
    }
    return values;
  }

  static String read(Path file) {
    try (InputStream in =
        file.toFile().isFile()
            ? new FileInputStream(file.toFile())
            : InputStream.nullInputStream()) {
      return new String(in.readNBytes(1 << 20), UTF_8).replace('\0', ' ');
    } catch (IOException unreadable) {
      return "";
    }
  }

  private static List<String> names(Path folder) {
    return Arrays.asList(Objects.requireNonNullElse(folder.toFile().list(), new String[0]));
  }

  private static String target(Path path) {
    try {
      return Files.isSymbolicLink(path) ? Files.readSymbolicLink(path).toString() : "";
    } catch (IOException gone) {
      return "";
    }
  }
}
