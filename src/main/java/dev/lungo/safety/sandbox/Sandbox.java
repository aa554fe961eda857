package dev.lungo.safety.sandbox;

import dev.lungo.config.Directories;
import dev.lungo.config.Key;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.process.ChildProcess;
import dev.lungo.platform.process.HostShell;
import dev.lungo.platform.process.Shell;
import dev.lungo.platform.text.Quantities;
import dev.lungo.safety.sandbox.network.CommandNetwork;
import dev.lungo.safety.sandbox.network.NetworkPolicy;
import dev.lungo.safety.sandbox.network.SandboxNetwork;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/**
 * Confines commands, so that they can write only the workspace and their own copy of the build
 * caches ({@link BuildCaches}), cannot read the user's credentials, and reach only the hosts that
 * are allowed ({@link SandboxNetwork}). Before each command {@link MountPlanner} decides what it
 * may do with each part of the file system, and a {@link SandboxBackend} enforces that: bubblewrap
 * on Linux, Seatbelt on macOS. The sandbox is set up while the model writes its first reply. If no
 * sandbox is available, commands run on the host, and the permission check asks about them.
 */
public final class Sandbox {
  static final Key<Boolean> NETWORK =
      Key.toggle("network", false).flag("--network", "Let sandboxed commands use the network.");

  /** {@code "sandbox": false} is short for {@code "sandbox": {"enabled": false}}. */
  private static final Key<Boolean> SHORTHAND = Key.toggle("sandbox", true);

  private static final Key<Boolean> ENABLED = Key.toggle("sandbox.enabled", true);
  private static final Key<List<SettingValue>> WRITE = Key.list("sandbox.write");
  private static final Key<List<SettingValue>> READ = Key.list("sandbox.read");
  private static final Key<List<SettingValue>> HIDE = Key.list("sandbox.hide");
  private static final Key<Boolean> CACHES = Key.toggle("sandbox.caches", true);

  public static final List<Key<?>> KEYS =
      List.of(NETWORK, SHORTHAND, ENABLED, WRITE, READ, HIDE, CACHES);

  private final HostShell host;
  private final Notices notices;
  private final int folders;
  private final boolean network;
  private final SandboxNetwork proxy;
  private final SandboxedGit git;
  private final @Nullable SandboxLauncher launcher;

  /**
   * Starts nothing yet.
   *
   * @param policy decides where commands may connect; it is first needed after the agent is built
   * @param http supplies the resolver and the user's own proxy
   */
  public Sandbox(
      Settings settings,
      Workspace workspace,
      HostShell host,
      Supplier<NetworkPolicy> policy,
      Supplier<OkHttpClient> http,
      Notices notices) {
    this.host = host;
    this.notices = notices;
    folders = workspace.roots().size();
    network = settings.get(NETWORK);
    SandboxConfig config = config(settings, workspace);
    List<Path> writable = new ArrayList<>(config.roots());
    writable.addAll(config.writable());
    proxy = new SandboxNetwork(host, config.home(), writable, policy, http, notices);
    git = new SandboxedGit(host, config);
    launcher =
        isEnabled(settings) ? new SandboxLauncher(host, config, proxy, git, workspace) : null;
  }

  /**
   * Whether the settings ask for a sandbox. The strongest source that says so either way decides.
   */
  public static boolean isEnabled(Settings settings) {
    for (SettingValue whole : settings.values(SHORTHAND)) {
      if (!whole.json().isObject()) {
        return whole.isTrue();
      } else if (whole.json().has("enabled")) {
        return settings.get(ENABLED);
      }
    }
    return true;
  }

  /** Starts a sandbox to see whether that works here. If not, it says why and what to do. */
  public static Optional<String> check(Map<String, String> environment, Path workspace) {
    return SandboxLauncher.check(environment, workspace);
  }

  public boolean isEnabled() {
    return launcher != null;
  }

  /** Whether every sandboxed command may use the network. */
  public boolean hasNetwork() {
    return network;
  }

  /** Whether a command of {@code Reach.SANDBOX} is really confined. May block on first use. */
  public boolean confines() {
    if (launcher == null) {
      return false;
    }
    Optional<String> problem = launcher.prepare(network);
    problem.ifPresent(why -> notices.once("No sandbox: " + why));
    return problem.isEmpty();
  }

  /** Keeps track of the connections of a command that is about to start. */
  public CommandNetwork connections(Effect.Run run, Turn turn) {
    Effect.Reach reach = network ? Effect.Reach.NETWORK : run.reach();
    return proxy.command(
        new Effect.Run(run.command(), run.directory(), reach, run.background(), run.redefined()),
        turn);
  }

  /**
   * The shell for a command that has been given this much access.
   *
   * @param setup shell code that restores the conversation's variables
   */
  public Shell shell(
      Effect.Reach reach, CommandNetwork connections, String setup, ExtraPaths extra) {
    return launcher != null && reach != Effect.Reach.HOST && confines()
        ? launcher.shell(network || reach == Effect.Reach.NETWORK, connections, setup, extra)
        : host.withSetup(setup);
  }

  /**
   * Starts a program with pipes. It has no network, not even the commands' loopback, and changes
   * none of the user's folders. This fails unless the sandbox {@link #confines}.
   *
   * @param discardsWrites whether its writes there go to a layer of its own, where that is
   *     possible. It then shares the commands' loopback, over which Gradle asks a daemon to release
   *     a lock.
   */
  public ChildProcess spawn(
      List<String> words,
      Path directory,
      Map<String, String> variables,
      ExtraPaths extra,
      boolean discardsWrites)
      throws IOException {
    if (launcher == null || !confines()) {
      throw new IOException("There is no sandbox.");
    }
    return launcher.spawn(words, directory, variables, extra, discardsWrites);
  }

  /** How the sandbox stood in the way of a command that failed with this output. */
  public Optional<Denial> explain(Effect.Run run, String output) {
    return launcher == null || run.reach() == Effect.Reach.HOST
        ? Optional.empty()
        : launcher.explain(run, output);
  }

  public SandboxedGit git() {
    return git;
  }

  /**
   * While this is on, sandboxed commands change nothing in the workspace, its git folder or the
   * other folders that they could write. Their writes go to a layer that later commands see, or are
   * refused where there are no overlays. Switching it off discards the layer. It never blocks.
   */
  public void discardWrites(boolean on) {
    if (launcher != null) {
      launcher.discardWrites(on);
    }
  }

  /** Has more paths kept read-only in every later command. */
  public void keepReadOnly(ReadOnlyPaths paths) {
    if (launcher != null) {
      launcher.keepReadOnly(paths);
    }
  }

  /** The paths in the workspace that the latest sandboxed command could not write. */
  public List<Path> lastReadOnly() {
    return launcher == null ? List.of() : launcher.lastReadOnly();
  }

  /** A few words for the banner. Never blocks for long. */
  public String describe() {
    if (launcher == null || !launcher.seemsToWork()) {
      return launcher == null ? "off" : "unavailable";
    }
    return (folders == 1 ? "this folder" : Quantities.count(folders, "folder"))
        + (network ? " + network" : " + loopback");
  }

  /** Sets the sandbox up while the model writes its first reply. */
  public Supervisor warmUp() {
    SandboxLauncher wanted = launcher;
    AtomicBoolean begun = new AtomicBoolean();
    return new Supervisor() {
      @Override
      public void whileIdle(Turn turn) {
        if (wanted != null && !begun.getAndSet(true)) {
          BackgroundThreads.run("sandbox", () -> wanted.prepare(network));
        }
      }
    };
  }

  /** The rest of the sandbox ends with its {@link HostShell}. */
  public void close() {
    proxy.close();
    if (launcher != null) {
      launcher.close();
    }
  }

  private static SandboxConfig config(Settings settings, Workspace workspace) {
    Directories own = settings.directories();
    List<Path> hidden = new ArrayList<>(settings.paths(HIDE, workspace.root()));
    hidden.addAll(List.of(own.config(), own.data(), own.cache()));
    return new SandboxConfig(
        workspace.roots(),
        own.home(),
        settings.paths(WRITE, workspace.root()),
        settings.paths(READ, workspace.root()),
        hidden,
        own.cache().resolve("sandbox"),
        settings.get(CACHES));
  }
}
