package dev.lungo.safety.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.files.ProtectedPaths;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.process.HostShell;
import dev.lungo.safety.sandbox.MountPlan.Access;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides the {@link MountPlan}. It looks at the disk anew for each command, so it is never stale.
 */
final class MountPlanner {
  /** Variables that move a store of credentials away from its usual place. */
  private static final List<String> MOVED_CREDENTIALS =
      List.of(
          "AWS_SHARED_CREDENTIALS_FILE",
          "AWS_WEB_IDENTITY_TOKEN_FILE",
          "AZURE_CONFIG_DIR",
          "CLOUDSDK_CONFIG",
          "GH_CONFIG_DIR",
          "GNUPGHOME",
          "GOOGLE_APPLICATION_CREDENTIALS",
          "KUBECONFIG",
          "NETRC",
          "XAUTHORITY");

  private final SandboxConfig bounds;
  private final HostShell host;
  private final ScratchFolder scratch;
  private final boolean mounts;
  private final List<Path> credentials = new ArrayList<>();
  private final List<Path> logins = new ArrayList<>();

  /** {@code mounts} says whether one path can stand in for another, as it can on Linux. */
  MountPlanner(SandboxConfig bounds, HostShell host, ScratchFolder scratch, boolean mounts) {
    this.bounds = bounds;
    this.host = host;
    this.scratch = scratch;
    this.mounts = mounts;
    for (Path home :
        new HashSet<>(List.of(bounds.home(), Path.of(System.getProperty("user.home"))))) {
      ProtectedPaths.CREDENTIALS.forEach(name -> credentials.add(home.resolve(name)));
      ProtectedPaths.BUILD_LOGINS.forEach(name -> logins.add(home.resolve(name)));
    }
    for (String name : ProtectedPaths.START_UP) { // Where people export their keys.
      Path file = bounds.home().resolve(name);
      // A link into the workspace, as into a repository of dot files, is the work itself.
      boolean work =
          Files.isSymbolicLink(file)
              && Objects.requireNonNullElse(MountPlan.real(file), file)
                  .startsWith(bounds.roots().get(0));
      if (mounts && !work && file.toFile().isFile()) {
        logins.add(file);
      }
    }
    for (String variable : MOVED_CREDENTIALS) {
      for (String path : host.environment().getOrDefault(variable, "").split(":", -1)) {
        if (path.startsWith("/") && !path.startsWith("/dev/")) {
          credentials.add(Path.of(path));
        }
      }
    }
    credentials.addAll(List.of(Path.of("/etc/shadow"), Path.of("/etc/ssl/private")));
    credentials.addAll(bounds.hidden());
  }

  MountPlan view(GuardedPaths guarded, boolean network) throws IOException {
    scratch.mend();
    MountPlan view = new MountPlan();
    if (mounts) {
      coverSharedPlaces(view, guarded);
    } else {
      // Tools on macOS use the user's own temporary folder, whatever TMPDIR says.
      view.allowWriting(scratch.folder().resolve(".."));
    }
    for (Path root : bounds.roots()) {
      view.put(root, Access.WRITE, root);
    }
    guarded.paths().forEach(view::guard);
    for (Path path : credentials) {
      Path real = MountPlan.real(path);
      hide(view, real);
      if (real != null && bounds.roots().get(0).startsWith(real)) {
        revealWorktree(view);
      }
    }
    for (Path file : logins) {
      redact(view, MountPlan.real(file));
    }
    genuine(bounds.writable()).forEach(view::allowWriting);
    view.allowWriting(BuildCaches.own(bounds));
    if (bounds.buildCaches()) {
      BuildCaches.shared(bounds, host, network).forEach(view::allowWriting);
    }
    if (mounts) {
      hide(view, scratch.folder());
      for (Path socket : sockets()) {
        hide(view, view.shows(socket) ? MountPlan.real(socket) : null);
      }
    }
    for (Path path : genuine(bounds.readable())) {
      view.reveal(Objects.requireNonNullElse(MountPlan.real(path), path));
    }
    return view;
  }

  /** Other programs keep their sockets and their secrets here. What commands need is put back. */
  private void coverSharedPlaces(MountPlan view, GuardedPaths guarded) {
    for (String name : List.of("/tmp", "/var/tmp", "/run")) {
      Path place = MountPlan.real(Path.of(name));
      if (place != null) {
        boolean temporary = name.endsWith("tmp");
        view.put(
            place,
            temporary ? Access.PRIVATE : Access.HIDDEN,
            temporary ? scratch.temporary() : null);
      }
    }
    view.reveal(bounds.home());
    guarded.repositories().forEach(view::reveal);
    for (String folder : host.path()) {
      Path programs = Path.of(folder).normalize();
      // A command could turn a folder of the workspace into a link to anything.
      if (!view.shows(programs) && bounds.roots().stream().noneMatch(programs::startsWith)) {
        view.reveal(programs.endsWith("bin") ? programs.resolve("..").normalize() : programs);
        view.reveal(programs);
      }
    }
    Optional.ofNullable(MountPlan.real(Path.of("/etc/resolv.conf"))).ifPresent(view::reveal);
  }

  /** One of lungo's worktrees lies in its hidden data folder, and the workspace may be a part. */
  private void revealWorktree(MountPlan view) {
    Path top = GitRepository.rootOf(bounds.roots().get(0));
    if (Files.isRegularFile(top.resolve(".git"))) {
      view.reveal(top);
    }
  }

  private void hide(MountPlan view, @Nullable Path path) throws IOException {
    if (path != null && needsCover(view, path)) {
      view.put(path, Access.HIDDEN, Files.isDirectory(path) ? null : scratch.empty());
    }
  }

  private void redact(MountPlan view, @Nullable Path file) throws IOException {
    if (file != null && needsCover(view, file)) {
      scratch.withoutLogins(file).ifPresent(copy -> view.put(file, Access.HIDDEN, copy));
    }
  }

  private boolean needsCover(MountPlan view, Path path) {
    for (List<Path> allowed : List.of(bounds.readable(), bounds.writable())) {
      for (Path one : genuine(allowed)) {
        if (path.equals(MountPlan.real(one))) {
          return false;
        }
      }
    }
    return view.shows(path);
  }

  private List<Path> genuine(List<Path> paths) {
    List<Path> genuine = new ArrayList<>(paths);
    genuine.removeIf(bounds::couldBeForged);
    return genuine;
  }

  /** The host's named sockets, to which a read-only mount would not stop anyone connecting. */
  private static Set<Path> sockets() throws IOException {
    Set<Path> sockets = new HashSet<>();
    try (InputStream in = new FileInputStream("/proc/net/unix")) {
      String table = new String(in.readAllBytes(), UTF_8);
      for (String row : table.split("\n", -1)) {
        int name = row.indexOf(" /");
        if (name > 0 && !row.startsWith("/dev/", name + 1) && !row.startsWith("/proc/", name + 1)) {
          File file = new File(row.substring(name + 1));
          if (file.exists() && !file.isFile() && !file.isDirectory()) {
            sockets.add(file.toPath());
          }
        }
      }
    }
    return sockets;
  }
}
