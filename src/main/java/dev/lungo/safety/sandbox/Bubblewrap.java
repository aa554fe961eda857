package dev.lungo.safety.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.process.ChildProcess;
import dev.lungo.platform.process.HostShell;
import dev.lungo.safety.sandbox.MountPlan.Rule;
import dev.lungo.safety.sandbox.network.SandboxNetwork;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Confines commands on Linux. One long-lived process, the keeper, holds the namespaces that a
 * session's commands share: one loopback network and one process list. The kernel kills all those
 * processes when the keeper's stdin closes. Each shell joins these namespaces, and gets its own
 * mounts.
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
  private final boolean privileged;
  private @Nullable ProcessHandle keeper;

  Bubblewrap(HostShell host, Path bwrap, Path nsenter) throws IOException {
    this.host = host;
    this.bwrap = bwrap.toString();
    this.nsenter = nsenter.toString();
    String status = Files.readString(Path.of("/proc/self/status"));
    int at = status.indexOf("CapEff:\t") + 8;
    capabilities = Long.parseUnsignedLong(status, at, at + 16, 16);
    privileged = has(SYS_ADMIN);
  }

  /**
   * A command must not be able to inspect a process that has more access, or it could escape
   * through {@code /proc}. A separate user namespace for each shell ensures that. Root would lose
   * its access to other users' files in a user namespace. So for root, the keeper is protected by
   * having more capabilities, and bubblewrap's own process stays outside the shared process list.
   */
  @Override
  public List<String> wrapper(MountPlan plan, GuardedPaths guarded, boolean network)
      throws IOException {
    long pid = keeper();
    List<String> words = enter(pid);
    add(words, network ? "-i" : "-i -n");
    if (privileged) {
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
      words.addAll(List.of("-m", "-p", bwrap));
      add(words, "--unshare-user --cap-drop ALL");
    }
    mount(plan, words);
    add(words, "--chdir / --setenv TMPDIR /tmp --unsetenv XDG_RUNTIME_DIR --");
    return words;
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
    List<String> words = enter(keeper());
    words.add("-n");
    return words;
  }

  private static void mount(MountPlan plan, List<String> words) {
    Path top = Path.of("/");
    add(words, plan.access(top) == MountPlan.Access.WRITE ? "--bind / /" : "--ro-bind / /");
    add(words, "--dev /dev --proc /proc");
    // Root could write these kernel settings.
    for (String kernel : List.of("/proc/sys", "/proc/sysrq-trigger", "/sys")) {
      words.addAll(List.of("--ro-bind-try", kernel, kernel));
    }
    List<String> last = new ArrayList<>();
    for (Rule rule : plan.finish()) {
      String path = rule.path().toString();
      if (rule.source() == null) {
        words.addAll(List.of("--tmpfs", path));
        last.addAll(List.of("--remount-ro", path));
      } else if (!rule.path().equals(top)) {
        boolean readOnly =
            rule.access() == MountPlan.Access.READ || rule.access() == MountPlan.Access.HIDDEN;
        words.addAll(List.of(readOnly ? "--ro-bind" : "--bind", rule.source().toString(), path));
      }
    }
    words.addAll(last);
  }

  private boolean has(int capability) {
    return (capabilities >> capability & 1) == 1;
  }

  private List<String> enter(long pid) {
    List<String> words = new ArrayList<>(List.of(nsenter, "-t", Long.toString(pid)));
    if (!privileged) {
      add(words, "-U --preserve-credentials");
    }
    return words;
  }

  private synchronized long keeper() throws IOException {
    if (keeper == null || !keeper.isAlive()) {
      List<String> words = new ArrayList<>(List.of(bwrap));
      if (!privileged) {
        words.add("--unshare-user");
      }
      add(
          words,
          "--unshare-pid --unshare-net --unshare-ipc --as-pid-1 --dev-bind / / --proc /proc");
      words.addAll(List.of("/bin/sh", "-c", KEEPER));
      ChildProcess child =
          host.spawn(words, Path.of("/"), Map.of("PATH", SandboxLauncher.trustedPath(host)));
      child.setIdle(true);
      Process process = child.process();
      keeper =
          process.getInputStream().read() < 0 ? null : process.children().findFirst().orElse(null);
      if (keeper == null) {
        throw new IOException(new String(process.getErrorStream().readNBytes(1000), UTF_8).strip());
      }
    }
    return keeper.pid();
  }

  private static void add(List<String> words, String spaced) {
    Collections.addAll(words, spaced.split(" ", -1));
  }
}
