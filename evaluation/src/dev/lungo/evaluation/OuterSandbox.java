package dev.lungo.evaluation;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Runs agents and checks under bubblewrap, in a file system that holds only the system's folders,
 * the toolchains and the folders of one task. The checks and solutions are not in it, and neither
 * are the user's files, variables and processes.
 */
final class OuterSandbox {
  /** What a process may do besides reading and writing its own folders. */
  enum SandboxRole {
    /** No network. */
    CHECK,
    /** The network. */
    AGENT,
    /** The network, and root keeps the rights that it needs to start lungo's own sandbox. */
    LUNGO
  }

  private static final String SYSTEM =
      "/usr /bin /sbin /lib /lib32 /lib64 /etc /opt /sys /nix /run/systemd/resolve";
  private static final Path HOME = Path.of(System.getenv().getOrDefault("HOME", "/"));
  private static final String RUSTUP =
      System.getenv().getOrDefault("RUSTUP_HOME", HOME.resolve(".rustup").toString());

  private final boolean enabled;
  private final List<String> mounts = new ArrayList<>();

  /**
   * @param hidden folders that stay out of sight even inside a visible one, such as {@code /opt}
   * @param shown more paths to show, which may lie in a hidden folder
   */
  OuterSandbox(boolean enabled, List<Path> hidden, List<Path> shown) throws IOException {
    this.enabled = enabled;
    Set<Path> visible = new LinkedHashSet<>();
    Stream.of(SYSTEM.split(" ")).map(Path::of).forEach(visible::add);
    toolchains().stream()
        .filter(path -> visible.stream().noneMatch(path::startsWith))
        .forEachOrdered(visible::add);
    visible.removeIf(path -> !Files.exists(path));
    visible.forEach(path -> bind(mounts, "--ro-bind", path));
    for (Path path : visible) {
      Path real = path.toRealPath();
      for (Path secret : hidden) {
        if (secret.startsWith(real)) {
          mounts.addAll(List.of("--tmpfs", path.resolve(real.relativize(secret)).toString()));
        } else if (real.startsWith(secret)) {
          mounts.addAll(List.of("--tmpfs", path.toString()));
        }
      }
    }
    shown.forEach(path -> bind(mounts, "--ro-bind", path));
  }

  /** The checkout, and the other work trees and the git folder that hold copies of its tasks. */
  static List<Path> copiesOf(Path checkout) throws IOException, InterruptedException {
    String script =
        "git rev-parse --git-common-dir && git worktree list --porcelain | sed -n 's/^worktree //p'";
    ProcessBuilder git = new ProcessBuilder("sh", "-c", script).directory(checkout.toFile());
    Set<Path> copies = new LinkedHashSet<>(List.of(checkout.toRealPath()));
    for (String line : ProcessResult.run(git, Duration.ofMinutes(1)).stdout().lines().toList()) {
      if (Files.isDirectory(checkout.resolve(line))) {
        copies.add(checkout.resolve(line).toRealPath());
      }
    }
    return List.copyOf(copies);
  }

  /**
   * @param writable the working directory, then the home folder, then any others
   */
  ProcessResult run(
      SandboxRole role,
      List<String> command,
      List<Path> writable,
      Map<String, String> variables,
      Duration limit)
      throws IOException, InterruptedException {
    List<String> words = new ArrayList<>();
    if (enabled) {
      add(words, "bwrap --unshare-pid --unshare-ipc --new-session --die-with-parent");
      add(words, "--dev /dev --proc /proc --tmpfs /tmp");
      if (role != SandboxRole.LUNGO) {
        add(words, "--cap-drop ALL --ro-bind /proc/sys /proc/sys");
      }
      if (role == SandboxRole.CHECK) {
        add(words, "--unshare-net");
      }
      words.addAll(mounts);
      writable.forEach(path -> bind(words, "--bind", path));
      words.addAll(List.of("--chdir", writable.get(0).toString(), "--"));
    }
    words.addAll(command);
    ProcessBuilder builder = new ProcessBuilder(words).directory(writable.get(0).toFile());
    Map<String, String> environment = builder.environment();
    environment
        .keySet()
        .retainAll(Set.of("PATH", "JAVA_HOME", "LUNGO_JAVA", "LUNGO_LSP_PATH", "RUSTUP_TOOLCHAIN"));
    environment.putAll(
        Map.of("HOME", writable.get(1).toString(), "RUSTUP_HOME", RUSTUP, "LANG", "C.UTF-8"));
    environment.putAll(variables);
    return ProcessResult.run(builder, limit);
  }

  /** Each folder on the PATH, with the installation that it belongs to, such as ~/.pyenv. */
  private static List<Path> toolchains() throws IOException {
    List<Path> paths = new ArrayList<>(List.of(Path.of(RUSTUP)));
    paths.add(Path.of(System.getProperty("java.home")));
    for (String entry : System.getenv().getOrDefault("PATH", "").split(File.pathSeparator)) {
      Path folder = Path.of(entry).normalize();
      if (folder.isAbsolute() && Files.isDirectory(folder) && !holdsPrivateFiles(folder)) {
        Path parent = folder.getParent();
        boolean installed = parent != null && entry.matches(".*/(\\.?bin|shims)/?");
        paths.add(parent != null && installed && !holdsPrivateFiles(parent) ? parent : folder);
      }
    }
    return paths.stream().sorted().toList();
  }

  private static boolean holdsPrivateFiles(Path folder) throws IOException {
    Path real = folder.toRealPath();
    return real.endsWith(".local")
        || real.endsWith(".cargo")
        || Stream.of(HOME, Path.of("/tmp")).anyMatch(path -> path.startsWith(folder))
        || (Files.exists(HOME) && HOME.toRealPath().startsWith(real));
  }

  private static void add(List<String> words, String more) {
    words.addAll(List.of(more.split(" ")));
  }

  private static void bind(List<String> words, String how, Path path) {
    words.addAll(List.of(how, path.toString(), path.toString()));
  }
}
