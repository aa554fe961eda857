package dev.lungo.safety.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.conversation.Effect;
import dev.lungo.platform.files.TemporaryFiles;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.process.ChildProcess;
import dev.lungo.platform.process.HostShell;
import dev.lungo.platform.process.ProgramPath;
import dev.lungo.platform.process.RunnerPool;
import dev.lungo.platform.process.Shell;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import dev.lungo.safety.sandbox.network.CommandNetwork;
import dev.lungo.safety.sandbox.network.SandboxNetwork;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Starts one session's commands in the sandbox. The sandbox is set up on first use, and ends with
 * its {@link HostShell}.
 */
final class SandboxLauncher {
  private static final String INSTALL =
      "Install it with `sudo apt install bubblewrap` (or dnf, pacman, zypper, apk).";

  private final HostShell host;
  private final SandboxConfig config;
  private final @Nullable SandboxNetwork proxy;
  private final SandboxedGit git;
  private final TemporaryFiles temporary;
  private final RunnerPool runners;
  private final BuildCaches caches;
  private volatile @Nullable Setup setup;
  private volatile @Nullable String problem;
  private volatile ReadOnlyPaths readOnly = ReadOnlyPaths.NONE;
  private volatile List<Path> lastReadOnly = List.of();
  private final AtomicReference<@Nullable ThrowAwayLayer> throwAway = new AtomicReference<>();

  private record Setup(MountPlanner planner, SandboxBackend backend, ScratchFolder scratch) {}

  /** {@code proxy} is null if the sandbox is only being checked. */
  SandboxLauncher(
      HostShell host,
      SandboxConfig config,
      @Nullable SandboxNetwork proxy,
      SandboxedGit git,
      Workspace workspace) {
    this.proxy = proxy;
    this.git = git;
    this.temporary = workspace.temporary();
    this.caches = new BuildCaches(config, host, workspace);
    this.host = host;
    this.config = config;
    this.runners = new RunnerPool(host);
  }

  /** Starts a sandbox to see whether that works here. If not, it says why and what to do. */
  static Optional<String> check(Map<String, String> environment, Path workspace) {
    Path top = Objects.requireNonNullElse(MountPlan.real(workspace), workspace);
    Path nowhere = Path.of("/dev/null");
    try (HostShell host = new HostShell(environment)) {
      SandboxConfig config =
          new SandboxConfig(List.of(top), nowhere, List.of(), List.of(), List.of(), nowhere, false);
      SandboxLauncher launcher =
          new SandboxLauncher(
              host, config, null, new SandboxedGit(host, config), new Workspace(top, List.of()));
      Optional<String> problem = launcher.prepare(false);
      launcher.close();
      return problem;
    } catch (IOException missing) {
      return Optional.of(ErrorMessages.describe(missing));
    }
  }

  /** Starts the sandbox on the first call. Returns the reason if there is no sandbox. */
  synchronized Optional<String> prepare(boolean network) {
    if (problem == null) {
      problem = missingRequirement().orElseGet(() -> open(network));
    }
    return Optional.of(problem).filter(text -> !text.isEmpty());
  }

  /** Whether there is a sandbox, as far as can be told without waiting. */
  boolean seemsToWork() {
    String known = problem;
    return known == null ? missingRequirement().isEmpty() : known.isEmpty();
  }

  /**
   * The confined shell. It fails, and runs nothing, if {@link #prepare} has not succeeded.
   *
   * @param network whether the command has been given the whole network
   * @param connections null for a command that connects nowhere
   * @param restore shell code that runs before each command
   */
  Shell shell(
      boolean network, @Nullable CommandNetwork connections, String restore, ExtraPaths extra) {
    return (command, directory, output) -> {
      try {
        return start(restore, command, directory, output, network, connections, extra);
      } catch (IOException stale) {
        // A file that was to be mounted over may have been deleted. The command has not begun, so
        // it is safe to try again.
        return start(restore, command, directory, output, network, connections, extra);
      }
    };
  }

  /** See {@link Sandbox#spawn}. */
  ChildProcess spawn(
      List<String> program,
      Path directory,
      Map<String, String> added,
      ExtraPaths extra,
      boolean discardsWrites)
      throws IOException {
    Setup parts = setup();
    parts.planner().showCaches(caches.open(parts.scratch().folder()));
    GuardedPaths guarded = new GuardedPaths(config);
    MountPlan plan = parts.planner().plan(guarded, true);
    Overlays overlays = parts.backend().overlays();
    ThrowAwayLayer layer = new ThrowAwayLayer(host, config.cache());
    layer.protect(plan, usersFolders(guarded), discardsWrites ? overlays : null);
    Map<String, String> variables = new TreeMap<>();
    caches.mount(plan, overlays, variables);
    caches.separateGradleDaemons(temporaryOf(parts), layer, variables);
    variables.putAll(added);
    extra.addTo(plan);
    List<String> words =
        new ArrayList<>(
            discardsWrites
                ? parts.backend().wrapper(plan, guarded, false)
                : parts.backend().offlineWrapper(plan, guarded));
    words.add("/usr/bin/env");
    variables.forEach((name, value) -> words.add(name + "=" + value));
    words.addAll(List.of("/bin/sh", "-c", "cd \"$0\" && exec \"$@\"", directory.toString()));
    words.addAll(program);
    ChildProcess child = host.spawn(words, Path.of("/"), Map.of());
    child.process().onExit().thenRun(layer::discard);
    if (overlays != null) {
      overlays.refreshAfter(child.process().onExit());
    }
    return child;
  }

  void keepReadOnly(ReadOnlyPaths paths) {
    readOnly = paths;
  }

  void discardWrites(boolean on) {
    if (on) {
      throwAway.compareAndSet(null, new ThrowAwayLayer(host, config.cache()));
    } else {
      Optional.ofNullable(throwAway.getAndSet(null)).ifPresent(ThrowAwayLayer::discard);
    }
  }

  Optional<Denial> explain(Effect.Run run, String output) {
    return Optional.ofNullable(setup).flatMap(parts -> parts.planner().explain(run, output));
  }

  void close() {
    caches.close();
  }

  List<Path> lastReadOnly() {
    return lastReadOnly;
  }

  /** A {@code PATH} for helpers that run unconfined, on which the system's programs come first. */
  static String trustedPath(HostShell host) {
    return "/usr/bin:/bin:" + String.join(":", host.path());
  }

  private Optional<String> missingRequirement() {
    if (HostShell.WINDOWS) {
      return Optional.of("Windows has none. Run lungo in WSL to get one.");
    } else if (Seatbelt.MAC) {
      return new File(Seatbelt.PROGRAM).exists()
          ? Optional.empty()
          : Optional.of(Seatbelt.PROGRAM + " is missing.");
    } else if (find("bwrap").isEmpty()) {
      return Optional.of("bubblewrap is missing. " + INSTALL);
    }
    return find("nsenter").isEmpty()
        ? Optional.of("nsenter is missing. Install util-linux.")
        : Optional.empty();
  }

  /** Sets the sandbox up and runs an empty command. Returns what went wrong, or an empty string. */
  private String open(boolean network) {
    try {
      ScratchFolder scratch = new ScratchFolder(host, config.cache());
      SandboxBackend backend =
          Seatbelt.MAC
              ? new Seatbelt(
                  scratch::temporary,
                  () -> proxy == null ? Set.of() : proxy.policy().deniedHostPorts(),
                  host.environment())
              : new Bubblewrap(host, find("bwrap").orElseThrow(), find("nsenter").orElseThrow());
      SandboxNetwork used = proxyFor(network);
      if (used != null) {
        BackgroundThreads.call(
            "network",
            () -> {
              backend.connect(used, scratch.folder());
              return used;
            });
      }
      setup =
          new Setup(
              new MountPlanner(config, host, scratch, !Seatbelt.MAC, temporary), backend, scratch);
      ByteArrayOutputStream printed = new ByteArrayOutputStream();
      if (shell(network, null, "", ExtraPaths.NONE)
              .start(":", config.roots().get(0), printed)
              .exit()
              .join()
              .status()
          != 0) {
        throw new IOException(printed.toString(UTF_8));
      }
      return "";
    } catch (IOException failure) {
      setup = null;
      String printed = PlainText.line(ErrorMessages.describe(failure), 200);
      return "it cannot start here ("
          + printed
          + ")."
          + (Seatbelt.MAC ? "" : Bubblewrap.advice(printed));
    }
  }

  private Shell.Running start(
      String restore,
      String command,
      Path directory,
      OutputStream output,
      boolean network,
      @Nullable CommandNetwork connections,
      ExtraPaths extra)
      throws IOException {
    Setup parts = setup();
    SandboxNetwork used = proxyFor(network);
    boolean direct = network && used == null;
    ThrowAwayLayer layer = throwAway.get();
    parts.planner().showCaches(caches.open(parts.scratch().folder()));
    GuardedPaths guarded = new GuardedPaths(config);
    MountPlan plan = parts.planner().planCommand(guarded, !direct);
    extra.addTo(plan);
    List<Path> wanted = layer == null ? readOnly.during(command) : List.of();
    // A link is skipped, since mounting it would protect its target instead.
    wanted.stream().filter(path -> path.equals(MountPlan.real(path))).forEach(plan::guard);
    Overlays overlays = parts.backend().overlays();
    if (layer != null) {
      layer.protect(plan, usersFolders(guarded), overlays);
    }
    Map<String, String> variables = new TreeMap<>();
    if (used != null) {
      variables.putAll(parts.backend().proxyVariables(used));
      showProxySettings(plan, used, parts.scratch());
    }
    caches.mount(plan, overlays, variables);
    caches.separateGradleDaemons(temporaryOf(parts), layer, variables);
    if (!Seatbelt.MAC) {
      git.mount(plan, guarded, parts.scratch().folder(), layer == null, command);
    }
    lastReadOnly = plan.readOnlyBelow(config.roots());
    List<String> words = new ArrayList<>(parts.backend().wrapper(plan, guarded, direct));
    words.add("/usr/bin/env");
    variables.forEach((name, value) -> words.add(name + "=" + value));
    if (used != null && connections != null) {
      parts.backend().connect(used, parts.scratch().folder());
      connections.open();
    }
    String key = String.join("\0", words) + plan.stamps();
    Shell.Running running = runners.start(words, key, restore, command, directory, output);
    if (overlays != null) {
      overlays.refreshAfter(running.exit());
    }
    return new SandboxedCommand(
        running,
        command,
        guarded,
        parts.backend(),
        direct,
        wanted.isEmpty() ? ReadOnlyPaths.NONE : readOnly);
  }

  /** The path at which commands find their temporary folder. */
  private static Path temporaryOf(Setup parts) {
    return Seatbelt.MAC ? parts.scratch().temporary() : Path.of("/tmp");
  }

  /** Mounts the settings files that send programs to the proxy when no variable can. */
  private static void showProxySettings(MountPlan plan, SandboxNetwork proxy, ScratchFolder scratch)
      throws IOException {
    Map<Path, Path> files = Seatbelt.MAC ? Map.of() : proxy.bridgedFiles(scratch.folder());
    files.forEach(
        (file, copy) -> {
          if (plan.access(file) == MountPlan.Access.READ) {
            plan.put(file, MountPlan.Access.HIDDEN, copy);
          }
        });
  }

  /** The folders in which a command may change the user's own files. */
  private List<Path> usersFolders(GuardedPaths guarded) {
    List<Path> folders = new ArrayList<>(config.roots());
    folders.addAll(config.writable());
    folders.addAll(guarded.repositories());
    folders.replaceAll(path -> Objects.requireNonNullElse(MountPlan.real(path), path));
    return folders;
  }

  /** A command with the whole network goes without the proxy, unless a rule restricts hosts. */
  private @Nullable SandboxNetwork proxyFor(boolean network) {
    return proxy == null || (network && !proxy.policy().restrictsHosts()) ? null : proxy;
  }

  private synchronized Setup setup() throws IOException {
    if (setup == null) {
      throw new IOException("There is no sandbox.");
    }
    return setup;
  }

  /** A program on the {@code PATH}, but not in a folder where a command could have put it. */
  private Optional<Path> find(String program) {
    return ProgramPath.of(host.environment()).findOutside(config.roots(), program);
  }
}
