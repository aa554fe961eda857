package dev.lungo.safety.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.conversation.Effect;
import dev.lungo.platform.files.Links;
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
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Builds the {@link MountPlan}. It reads the disk again for each command, so the plan is never out
 * of date.
 */
final class MountPlanner {
  private final SandboxConfig config;
  private final HostShell host;
  private final ScratchFolder scratch;
  private final boolean mounts;
  private final TemporaryFiles temporary;
  private final NamedPaths named;
  private final List<Path> credentials = new ArrayList<>();
  private final List<Path> logins = new ArrayList<>();

  /** Files that are no secret, although they may lie beside credentials. */
  private final List<Path> harmless = new ArrayList<>();

  /** The paths in the workspace that the user's start-up files are links to. */
  private final List<Path> startUp;

  private final Links links;
  private volatile List<Path> caches = List.of();
  private volatile @Nullable DenialHints latest;

  /** {@code mounts} says whether a path can be mounted over another, as it can on Linux. */
  MountPlanner(
      SandboxConfig config,
      HostShell host,
      ScratchFolder scratch,
      boolean mounts,
      TemporaryFiles temporary) {
    this.config = config;
    this.host = host;
    this.scratch = scratch;
    this.mounts = mounts;
    this.temporary = temporary;
    named = new NamedPaths(config, host.environment());
    for (Path home :
        new HashSet<>(List.of(config.home(), Path.of(System.getProperty("user.home"))))) {
      credentials.addAll(ProtectedPaths.credentials(home, host.environment()));
      logins.addAll(ProtectedPaths.buildLogins(home, host.environment()));
      ProtectedPaths.publicFiles(home).stream()
          .map(MountPlan::real)
          .filter(Objects::nonNull)
          .forEach(harmless::add);
    }
    links = new Links(config.roots());
    startUp = links.to(ProtectedPaths.startUp(config.home(), host.environment()));
    credentials.addAll(links.hardLinksTo(credentials));
    List<Path> settings = ProtectedPaths.startUp(config.home(), host.environment());
    settings.addAll(named.gitSettings());
    for (Path file : settings) { // Where people export their keys.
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
    credentials.addAll(List.of(Path.of("/etc/shadow"), Path.of("/etc/ssl/private")));
    credentials.addAll(config.hidden());
    harmless.addAll(named.files());
    for (Path path : config.hidden()) {
      harmless.removeIf(
          file -> file.startsWith(Objects.requireNonNullElse(MountPlan.real(path), path)));
    }
    if (mounts) {
      temporary.replaceBy(scratch::temporary);
    } else {
      temporary.addOwn(scratch.temporary());
    }
  }

  /** Shows these folders even in {@code /tmp}. The logins in them are hidden like any others. */
  void showCaches(List<Path> folders) {
    caches = folders;
  }

  /** How the latest plan stood in the way of a command that printed this. */
  Optional<Denial> explain(Effect.Run run, String output) {
    DenialHints hints = latest;
    return hints == null ? Optional.empty() : hints.of(run, output);
  }

  /** Plans a command whose failure {@link #explain} may be asked about. */
  MountPlan planCommand(GuardedPaths guarded, boolean proxied) throws IOException {
    List<Path> settings = otherSettings(guarded);
    MountPlan plan = plan(guarded, proxied, settings);
    settings.addAll(guarded.paths());
    latest =
        new DenialHints(
            plan,
            config,
            temporary,
            named.settings(),
            credentials,
            settings,
            guarded.checkouts(),
            !proxied);
    return plan;
  }

  /**
   * @param proxied whether it reaches other machines only through lungo's proxy
   */
  MountPlan plan(GuardedPaths guarded, boolean proxied) throws IOException {
    return plan(guarded, proxied, otherSettings(guarded));
  }

  private MountPlan plan(GuardedPaths guarded, boolean proxied, List<Path> settings)
      throws IOException {
    scratch.recreateIfDeleted();
    MountPlan plan = new MountPlan();
    if (mounts) {
      coverSharedPlaces(plan, guarded);
    }
    shareTemporaryFiles(plan);
    for (Path root : config.roots()) {
      plan.put(root, Access.WRITE, root);
    }
    guarded.protect(plan);
    settings.forEach(plan::guard);
    for (Path path : credentials) {
      Path real = MountPlan.real(path);
      hide(plan, real);
      if (real != null && config.roots().get(0).startsWith(real)) {
        revealWorktree(plan);
      }
    }
    for (Path file : harmless) {
      // If the file itself is listed as a credential, a rule exists and it stays hidden.
      reveal(plan, file);
    }
    for (Path file : logins) {
      redact(plan, MountPlan.real(file), proxied);
    }
    for (Path path : withoutWorkspaceLinks(config.writable())) {
      plan.allowWriting(path);
      temporary.noteMounted(path);
    }
    if (mounts) {
      hide(plan, scratch.folder());
      for (Path socket : sockets()) {
        hide(plan, plan.shows(socket) ? MountPlan.real(socket) : null);
      }
    }
    for (Path path : withoutWorkspaceLinks(config.readable())) {
      reveal(plan, Objects.requireNonNullElse(MountPlan.real(path), path));
    }
    return plan;
  }

  /** The paths that git or the user's shell runs code from, because a setting or a link says so. */
  private List<Path> otherSettings(GuardedPaths guarded) {
    List<Path> ofGit = new ArrayList<>(named.gitCode());
    for (Path checkout : guarded.checkouts()) {
      Path git = GitRepository.commonFolder(checkout);
      ofGit.addAll(List.of(git.resolve("hooks"), git.resolve("config")));
    }
    List<Path> paths = links.to(ofGit);
    paths.removeIf(path -> guarded.paths().stream().anyMatch(path::startsWith));
    paths.addAll(named.gitCode());
    paths.addAll(startUp);
    return paths;
  }

  /** Gives commands the paths in the host's {@code /tmp} that the file tools have. */
  private void shareTemporaryFiles(MountPlan plan) {
    new TreeMap<>(temporary.shared())
        .forEach(
            (path, sharing) -> {
              // A path that has become a link could lead anywhere. Only a mount needs it to exist.
              boolean usable = path.equals(MountPlan.real(path)) || !mounts;
              if (usable && sharing == TemporaryFiles.Sharing.OWN) {
                plan.put(path, Access.WRITE, path);
              } else if (usable) {
                plan.reveal(path);
              }
            });
  }

  /** Shows a path, also to the file tools if it lies in the host's {@code /tmp}. */
  private void reveal(MountPlan plan, Path path) {
    plan.reveal(path);
    temporary.noteMounted(path);
  }

  /**
   * Hides {@code /tmp}, {@code /var/tmp} and {@code /run}, where other programs keep sockets and
   * secrets. What commands need from them is then made visible again.
   */
  private void coverSharedPlaces(MountPlan plan, GuardedPaths guarded) {
    for (String name : List.of("/tmp", "/var/tmp", "/run")) {
      Path place = MountPlan.real(Path.of(name));
      if (place != null) {
        boolean replaced = name.endsWith("tmp");
        plan.put(
            place,
            replaced ? Access.PRIVATE : Access.HIDDEN,
            replaced ? scratch.temporary() : null);
      }
    }
    reveal(plan, config.home());
    caches.forEach(folder -> reveal(plan, folder));
    guarded.repositories().forEach(folder -> reveal(plan, folder));
    for (String folder : host.path()) {
      Path programs = Path.of(folder).normalize();
      // A command could turn a folder of the workspace into a link to anything.
      if (!plan.shows(programs) && config.roots().stream().noneMatch(programs::startsWith)) {
        reveal(plan, programs.endsWith("bin") ? programs.resolve("..").normalize() : programs);
        reveal(plan, programs);
      }
    }
    for (Path path : named.toolchains()) {
      // Neither the whole of a shared place, nor the user's sockets in /run/user/1000.
      if (path.getNameCount() > (path.startsWith("/run/user") ? 3 : 1)
          && config.roots().stream().noneMatch(root -> root.startsWith(path))) {
        reveal(plan, path);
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
