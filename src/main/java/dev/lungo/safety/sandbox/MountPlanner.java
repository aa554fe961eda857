package dev.lungo.safety.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.conversation.Effect;
import dev.lungo.platform.files.ProtectedPaths;
import dev.lungo.platform.files.TemporaryFiles;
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
 * Builds the {@link MountPlan}. It reads the disk again for each command, so the plan is never out
 * of date.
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

  private final SandboxConfig config;
  private final HostShell host;
  private final ScratchFolder scratch;
  private final boolean mounts;
  private final List<Path> credentials = new ArrayList<>();
  private final List<Path> logins = new ArrayList<>();

  MountPlanner(
      SandboxConfig config,
      HostShell host,
      ScratchFolder scratch,
      boolean mounts,
      TemporaryFiles temporary) {
    this(config, host, scratch, mounts);
  }

  /** How the latest plan stood in the way of a command that failed with this output. */
  Optional<Denial> explain(Effect.Run run, String output) {
    return Optional.empty();
  }

  /** {@code mounts} says whether a path can be mounted over another, as it can on Linux. */
  MountPlanner(SandboxConfig config, HostShell host, ScratchFolder scratch, boolean mounts) {
    this.config = config;
    this.host = host;
    this.scratch = scratch;
    this.mounts = mounts;
    for (Path home :
        new HashSet<>(List.of(config.home(), Path.of(System.getProperty("user.home"))))) {
      ProtectedPaths.CREDENTIALS.forEach(name -> credentials.add(home.resolve(name)));
      ProtectedPaths.BUILD_LOGINS.forEach(name -> logins.add(home.resolve(name)));
    }
    for (String name : ProtectedPaths.START_UP) { // Where people export their keys.
      Path file = config.home().resolve(name);
      // A link into the workspace, as into a repository of dot files, is what the user is working
      // on, so it stays visible.
      boolean inWorkspace =
          Files.isSymbolicLink(file)
              && Objects.requireNonNullElse(MountPlan.real(file), file)
                  .startsWith(config.roots().get(0));
      if (mounts && !inWorkspace && file.toFile().isFile()) {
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
    credentials.addAll(config.hidden());
  }

  /**
   * @param network whether the command has been given the whole network
   * @param proxied whether it reaches other machines only through lungo's proxy
   */
  MountPlan plan(GuardedPaths guarded, boolean network, boolean proxied) throws IOException {
    scratch.recreateIfDeleted();
    MountPlan plan = new MountPlan();
    if (mounts) {
      coverSharedPlaces(plan, guarded);
    } else {
      // Tools on macOS use the user's own temporary folder, whatever TMPDIR says.
      plan.allowWriting(scratch.folder().resolve(".."));
    }
    for (Path root : config.roots()) {
      plan.put(root, Access.WRITE, root);
    }
    guarded.protect(plan);
    for (Path path : credentials) {
      Path real = MountPlan.real(path);
      hide(plan, real);
      if (real != null && config.roots().get(0).startsWith(real)) {
        revealWorktree(plan);
      }
    }
    for (Path file : logins) {
      redact(plan, MountPlan.real(file), proxied);
    }
    withoutWorkspaceLinks(config.writable()).forEach(plan::allowWriting);
    BuildCaches.mount(plan, config, host, network, mounts);
    if (mounts) {
      hide(plan, scratch.folder());
      for (Path socket : sockets()) {
        hide(plan, plan.shows(socket) ? MountPlan.real(socket) : null);
      }
    }
    for (Path path : withoutWorkspaceLinks(config.readable())) {
      plan.reveal(Objects.requireNonNullElse(MountPlan.real(path), path));
    }
    return plan;
  }

  /**
   * Hides {@code /tmp}, {@code /var/tmp} and {@code /run}, where other programs keep sockets and
   * secrets. What commands need from them is then made visible again.
   */
  private void coverSharedPlaces(MountPlan plan, GuardedPaths guarded) {
    for (String name : List.of("/tmp", "/var/tmp", "/run")) {
      Path place = MountPlan.real(Path.of(name));
      if (place != null) {
        boolean temporary = name.endsWith("tmp");
        plan.put(
            place,
            temporary ? Access.PRIVATE : Access.HIDDEN,
            temporary ? scratch.temporary() : null);
      }
    }
    plan.reveal(config.home());
    guarded.repositories().forEach(plan::reveal);
    for (String folder : host.path()) {
      Path programs = Path.of(folder).normalize();
      // A command could turn a folder of the workspace into a link to anything.
      if (!plan.shows(programs) && config.roots().stream().noneMatch(programs::startsWith)) {
        plan.reveal(programs.endsWith("bin") ? programs.resolve("..").normalize() : programs);
        plan.reveal(programs);
      }
    }
    Optional.ofNullable(MountPlan.real(Path.of("/etc/resolv.conf"))).ifPresent(plan::reveal);
  }

  /**
   * Shows the whole of a worktree that lies in lungo's hidden data folder. The workspace may be
   * only a subfolder of it.
   */
  private void revealWorktree(MountPlan plan) {
    Path top = GitRepository.rootOf(config.roots().get(0));
    if (Files.isRegularFile(top.resolve(".git"))) {
      plan.reveal(top);
    }
  }

  private void hide(MountPlan plan, @Nullable Path path) throws IOException {
    if (path != null && needsCover(plan, path)) {
      plan.put(path, Access.HIDDEN, Files.isDirectory(path) ? null : scratch.empty());
    }
  }

  private void redact(MountPlan plan, @Nullable Path file, boolean proxied) throws IOException {
    if (file != null && plan.shows(file)) {
      // Seatbelt can only hide a file whole, which is too much for a proxy's address.
      scratch
          .cleaned(
              file, needsCover(plan, file), proxied && mounts && plan.access(file) != Access.WRITE)
          .ifPresent(copy -> plan.put(file, Access.HIDDEN, copy));
    }
  }

  private boolean needsCover(MountPlan plan, Path path) {
    for (List<Path> allowed : List.of(config.readable(), config.writable())) {
      for (Path one : withoutWorkspaceLinks(allowed)) {
        if (path.equals(MountPlan.real(one))) {
          return false;
        }
      }
    }
    return plan.shows(path);
  }

  private List<Path> withoutWorkspaceLinks(List<Path> paths) {
    List<Path> withoutWorkspaceLinks = new ArrayList<>(paths);
    withoutWorkspaceLinks.removeIf(config::passesThroughWorkspaceLink);
    return withoutWorkspaceLinks;
  }

  /**
   * The host's Unix sockets. A read-only mount would not stop a command from connecting to them.
   */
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
