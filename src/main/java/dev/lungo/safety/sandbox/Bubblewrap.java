package dev.lungo.safety.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.process.ChildProcess;
import dev.lungo.platform.process.HostShell;
import dev.lungo.safety.sandbox.MountPlan.Rule;
import dev.lungo.safety.sandbox.network.SandboxNetwork;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringTokenizer;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Confines commands on Linux. One long-lived process, the keeper, holds the namespaces that a
 * session's commands share: one loopback network, one process list and the {@link Overlays}. The
 * kernel kills all those processes when the keeper's stdin closes. Each shell joins these
 * namespaces, and gets its own mounts.
 */
final class Bubblewrap implements SandboxBackend {
  /**
   * The keeper's script. As process 1 it also reaps orphans, and {@code pkill cat} does not end it.
   */
  private static final String KEEPER = "echo; while cat; [ $? -gt 128 ]; do :; done";

  /** The capabilities that root keeps, by number. None of them can bypass a read-only mount. */
  private static final Map<Integer, String> ROOT_CAPABILITIES =
      Map.of(0, "CHOWN", 1, "DAC_OVERRIDE", 3, "FOWNER", 10, "NET_BIND_SERVICE");

  private static final int FSETID = 4;
  private static final int SYS_ADMIN = 21;

  private final HostShell host;
  private final String bwrap;
  private final String nsenter;
  private final long capabilities;
  private final String identity;
  private @Nullable Keeper keeper;

  /** How commands are kept from the processes outside. */
  private enum Isolation {
    /** By having fewer capabilities. Root would lose other users' files in a user namespace. */
    CAPABILITIES,
    /** By a user namespace for each shell. */
    USER_NAMESPACE,
    /** The same, where the kernel refuses a new {@code /proc} because a container masks its own. */
    HOST_PROC
  }

  private record Keeper(ProcessHandle process, Isolation isolation, Overlays overlays) {}

  Bubblewrap(HostShell host, Path bwrap, Path nsenter) throws IOException {
    this.host = host;
    this.bwrap = bwrap.toString();
    this.nsenter = nsenter.toString();
    String status = Files.readString(Path.of("/proc/self/status"));
    capabilities = Long.parseUnsignedLong(field(status, "CapEff"), 16);
    identity = "--uid " + field(status, "Uid") + " --gid " + field(status, "Gid");
  }

  /** What the user can do about a failure to start; empty if its cause is not known. */
  static String advice(String error) {
    String allow = " Allow user namespaces";
    if (!error.contains("namespace") && !error.contains("uid map") && !error.contains("loopback")) {
      return "";
    } else if (kernelSetting("user/max_user_namespaces").equals("0")) {
      return allow + " with `sudo sysctl user.max_user_namespaces=10000`.";
    } else if (kernelSetting("kernel/unprivileged_userns_clone").equals("0")) {
      return allow + " with `sudo sysctl kernel.unprivileged_userns_clone=1`.";
    } else if (new File("/.dockerenv").exists() || new File("/run/.containerenv").exists()) {
      return allow + " in this container's seccomp and AppArmor profiles.";
    } else if (kernelSetting("kernel/apparmor_restrict_unprivileged_userns").equals("1")) {
      return allow + " for bwrap in AppArmor, as lungo's docs/sandbox.md describes.";
    }
    return error.contains("namespace") ? allow + " for bwrap." : "";
  }

  /**
   * A command must not be able to inspect a process that has more access, or it could escape
   * through {@code /proc}. The kernel allows that only within one user namespace, and only if the
   * other process has no more capabilities. For root, bubblewrap's own process has none, so it
   * stays outside the shared process list.
   */
  @Override
  public List<String> wrapper(MountPlan plan, GuardedPaths guarded, boolean network)
      throws IOException {
    Keeper shared = keeper();
    long pid = shared.process().pid();
    List<String> words = enter(pid, shared.isolation());
    add(words, network ? "-m -i" : "-m -i -n");
    if (shared.isolation() == Isolation.CAPABILITIES) {
      words.addAll(
          List.of("/bin/sh", "-c", "exec \"$@\" 3<\"$0\"", "/proc/" + pid + "/ns/pid", bwrap));
      add(words, "--pidns 3 --cap-drop ALL");
      new TreeMap<>(ROOT_CAPABILITIES)
          .forEach(
              (bit, name) -> {
                if (has(bit)) {
                  add(words, "--cap-add CAP_" + name);
                }
              });
      // FSETID is not used. With one more capability, commands without the network cannot attach.
      if (network && has(FSETID)) {
        add(words, "--cap-add CAP_FSETID");
      }
    } else {
      // bubblewrap looks its child up in /proc, so it must be in the process list that /proc shows.
      add(words, shared.isolation() == Isolation.HOST_PROC ? "-p --no-fork" : "-p");
      words.add(bwrap);
      add(words, "--unshare-user --cap-drop ALL " + identity);
    }
    mount(plan, shared.isolation(), words);
    add(words, "--chdir / --setenv TMPDIR /tmp --unsetenv XDG_RUNTIME_DIR --");
    return words;
  }

  @Override
  public List<String> offlineWrapper(MountPlan plan, GuardedPaths guarded) throws IOException {
    List<String> words = wrapper(plan, guarded, false);
    words.add(words.size() - 1, "--unshare-net");
    return words;
  }

  @Override
  public Overlays overlays() throws IOException {
    return keeper().overlays();
  }

  @Override
  public Map<String, String> proxyVariables(SandboxNetwork proxy) {
    return proxy.bridgedVariables();
  }

  @Override
  public void connect(SandboxNetwork proxy, Path privateFolder) throws IOException {
    proxy.bridgeTo(enterNetwork(), privateFolder);
  }

  @Override
  public PortRelay relay(int port) throws IOException {
    return new PortRelay(host, enterNetwork(), port);
  }

  private List<String> enterNetwork() throws IOException {
    Keeper shared = keeper();
    List<String> words = enter(shared.process().pid(), shared.isolation());
    words.add("-n");
    return words;
  }

  private static void mount(MountPlan plan, Isolation isolation, List<String> words)
      throws IOException {
    Path top = Path.of("/");
    add(words, plan.access(top) == MountPlan.Access.WRITE ? "--bind / /" : "--ro-bind / /");
    add(words, "--dev /dev --ro-bind-try /sys /sys");
    if (isolation == Isolation.HOST_PROC) {
      showOwnProcess(words);
    } else {
      // Root could write these kernel settings.
      add(words, "--proc /proc --ro-bind-try /proc/sys /proc/sys");
      add(words, "--ro-bind-try /proc/sysrq-trigger /proc/sysrq-trigger");
    }
    List<String> last = new ArrayList<>();
    for (Rule rule : plan.finish()) {
      String path = rule.path().toString();
      if (rule.source() == null) {
        words.addAll(List.of("--tmpfs", path));
        last.addAll(List.of("--remount-ro", path));
        if (rule.access() == MountPlan.Access.READ) {
          showEntries(rule.path(), words);
        }
      } else if (!rule.path().equals(top)) {
        boolean readOnly =
            rule.access() == MountPlan.Access.READ || rule.access() == MountPlan.Access.HIDDEN;
        words.addAll(List.of(readOnly ? "--ro-bind" : "--bind", rule.source().toString(), path));
      }
    }
    words.addAll(last);
  }

  /**
   * Builds a {@code /proc} that lists no process. Java, Rust and {@code /dev/stdout} need {@code
   * /proc/self}, which leads into a read-only view of the host's. That view itself would not do:
   * {@code pkill} would take its numbers for the sandbox's.
   */
  private static void showOwnProcess(List<String> words) {
    String lungo = "/proc/host/" + ProcessHandle.current().pid();
    add(words, "--tmpfs /proc --ro-bind /proc /proc/host --tmpfs " + lungo);
    for (String name : names(Path.of("/proc"))) {
      if (!Character.isDigit(name.charAt(0))) {
        words.addAll(List.of("--symlink", "host/" + name, "/proc/" + name));
      }
    }
    add(words, "--remount-ro " + lungo + " --remount-ro /proc");
  }

  private static void showEntries(Path folder, List<String> words) throws IOException {
    for (String name : names(folder)) {
      File entry = new File(folder.toFile(), name);
      String path = entry.getPath();
      if (!Files.isSymbolicLink(entry.toPath())) {
        words.addAll(List.of("--ro-bind-try", path, path));
      } else if (entry.exists()) {
        words.addAll(List.of("--symlink", Files.readSymbolicLink(entry.toPath()).toString(), path));
      }
    }
  }

  private boolean has(int capability) {
    return (capabilities >> capability & 1) == 1;
  }

  private List<String> enter(long pid, Isolation isolation) {
    List<String> words = new ArrayList<>(List.of(nsenter, "-t", Long.toString(pid)));
    if (isolation != Isolation.CAPABILITIES) {
      add(words, "-U --preserve-credentials");
    }
    return words;
  }

  private synchronized Keeper keeper() throws IOException {
    if (keeper == null || !keeper.process().isAlive()) {
      try {
        keeper = startKeeper(has(SYS_ADMIN) ? Isolation.CAPABILITIES : Isolation.USER_NAMESPACE);
      } catch (IOException failure) {
        if (!String.valueOf(failure.getMessage()).contains("mount proc")) {
          throw failure;
        }
        keeper = startKeeper(Isolation.HOST_PROC);
      }
    }
    return keeper;
  }

  /**
   * In the keeper's user namespace the user is root, so that a program which joins it can mount.
   * Each shell gets the user's own ids back.
   */
  private Keeper startKeeper(Isolation isolation) throws IOException {
    List<String> words = new ArrayList<>(List.of(bwrap));
    add(words, "--unshare-pid --unshare-net --unshare-ipc --as-pid-1 --dev-bind / /");
    add(
        words,
        switch (isolation) {
          // The new /proc only shows that one can be had. Each shell's bubblewrap needs the host's.
          case CAPABILITIES -> "--proc /proc --bind /proc /proc";
          case USER_NAMESPACE -> "--unshare-user --uid 0 --gid 0 --proc /proc";
          case HOST_PROC -> "--unshare-user --uid 0 --gid 0";
        });
    words.addAll(List.of("/bin/sh", "-c", KEEPER));
    ChildProcess child =
        host.spawn(words, Path.of("/"), Map.of("PATH", SandboxLauncher.trustedPath(host)));
    child.setIdle(true);
    Process process = child.process();
    ProcessHandle started =
        process.getInputStream().read() < 0 ? null : process.children().findFirst().orElse(null);
    if (started == null) {
      throw new IOException(new String(process.getErrorStream().readNBytes(1000), UTF_8).strip());
    }
    List<String> enter = enter(started.pid(), isolation);
    add(enter, isolation == Isolation.USER_NAMESPACE ? "-m -p" : "-m");
    return new Keeper(started, isolation, new Overlays(host, enter));
  }

  /** The first value of a line in {@code /proc/self/status}. */
  private static String field(String status, String name) {
    return new StringTokenizer(status.substring(status.indexOf("\n" + name) + name.length() + 2))
        .nextToken();
  }

  private static String kernelSetting(String name) {
    try {
      return String.join("", Files.readAllLines(Path.of("/proc/sys", name)));
    } catch (IOException absent) {
      return "";
    }
  }

  private static String[] names(Path folder) {
    return Objects.requireNonNullElse(folder.toFile().list(), new String[0]);
  }

  private static void add(List<String> words, String spaced) {
    Collections.addAll(words, spaced.split(" ", -1));
  }
}
