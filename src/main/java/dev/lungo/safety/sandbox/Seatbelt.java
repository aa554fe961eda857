package dev.lungo.safety.sandbox;

import dev.lungo.safety.sandbox.MountPlan.Rule;
import dev.lungo.safety.sandbox.network.SandboxNetwork;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Confines commands on macOS. In a profile the last matching rule wins. Paths are passed as
 * parameters, so that no name can be taken for profile code.
 */
final class Seatbelt implements SandboxBackend {
  static final boolean MAC = System.getProperty("os.name").startsWith("Mac");
  static final String PROGRAM = "/usr/bin/sandbox-exec";

  private static final String BASE =
      """
      (version 1)
      (deny default)
      (allow process-exec process-fork file-read* user-preference-read pseudo-tty)
      (allow ipc-posix-sem ipc-posix-shm sysctl-read)
      (deny sysctl-read (sysctl-name-prefix "kern.procargs"))
      (allow sysctl-write (sysctl-name "kern.grade_cputype"))
      (allow signal process-info* (target same-sandbox))
      (allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))
      (allow file-write-data file-ioctl (literal "/dev/null") (literal "/dev/ptmx") (subpath "/dev/fd"))
      (allow file-write-data file-ioctl
        (require-all (regex #"^/dev/ttys[0-9]+") (extension "com.apple.sandbox.pty")))
      (allow mach-lookup
        (global-name "com.apple.system.opendirectoryd.libinfo")
        (global-name "com.apple.system.opendirectoryd.membership")
        (global-name "com.apple.system.notification_center")
        (global-name "com.apple.bsd.dirhelper")
        (global-name "com.apple.logd")
        (global-name "com.apple.FSEvents")
        (global-name "com.apple.trustd.agent")
        (global-name "com.apple.PowerManagement.control"))
      (allow system-socket (socket-domain AF_UNIX))
      (allow network-bind network-inbound (local ip "localhost:*"))
      (allow network-outbound (remote ip "localhost:*"))
      (allow network-bind (local unix-socket (subpath (param "TMP"))))
      (allow network-outbound (remote unix-socket (subpath (param "TMP"))))
      """;

  private static final String NETWORK =
      """
      (allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))
      (allow network-bind network-inbound (local ip "*:*"))
      (allow system-socket (require-all (socket-domain AF_SYSTEM) (socket-protocol 2)))
      (allow mach-lookup
        (global-name "com.apple.networkd")
        (global-name "com.apple.ocspd")
        (global-name "com.apple.SystemConfiguration.DNSConfiguration")
        (global-name "com.apple.SystemConfiguration.configd"))
      """;

  private final Supplier<Path> temporary;
  private final Supplier<Set<Integer>> deniedPorts;
  private final String javaOptions;

  /** {@code deniedPorts} are the ports of the loopback that the user's rules deny. */
  Seatbelt(
      Supplier<Path> temporary,
      Supplier<Set<Integer>> deniedPorts,
      Map<String, String> environment) {
    this.deniedPorts = deniedPorts;
    this.temporary = temporary;
    // A JVM reaches 127.0.0.1 as an IPv6 address, which Seatbelt does not take for localhost.
    this.javaOptions =
        (environment.getOrDefault("JAVA_TOOL_OPTIONS", "") + " -Djava.net.preferIPv4Stack=true")
            .strip();
  }

  @Override
  public List<String> wrapper(MountPlan plan, GuardedPaths guarded, boolean network) {
    guarded.unmountable().forEach(path -> plan.put(path, MountPlan.Access.READ, path));
    StringBuilder profile = new StringBuilder(BASE).append(network ? NETWORK : "");
    for (int port : new TreeSet<>(deniedPorts.get())) {
      profile.append("(deny network-outbound (remote ip \"localhost:" + port + "\"))\n");
    }
    List<String> words = new ArrayList<>(List.of(PROGRAM, "-DTMP=" + temporary.get()));
    for (Rule rule : plan.finish()) {
      String name = "P" + words.size();
      words.add("-D" + name + "=" + rule.path());
      String text =
          switch (rule.access()) {
            case READ -> "(allow file-read* (subpath @))(deny file-write* (subpath @))";
            case WRITE ->
                "(allow file-read* file-write* (subpath @))(deny file-write-unlink (literal @))";
            case PINNED -> "(deny file-write-unlink (literal @))";
            // Programs look at each folder on the way to one that lies within.
            case HIDDEN, PRIVATE ->
                "(deny file-read* file-write* (subpath @))(allow file-read-metadata (subpath @))";
          };
      profile.append(text.replace("@", "(param \"" + name + "\")")).append('\n');
    }
    words.addAll(
        List.of(
            "-p",
            profile.toString(),
            "/usr/bin/env",
            "TMPDIR=" + temporary.get(),
            "JAVA_TOOL_OPTIONS=" + javaOptions));
    return words;
  }

  /** The profile lets a command connect only to the loopback, where the proxy listens. */
  @Override
  public Map<String, String> proxyVariables(SandboxNetwork proxy) throws IOException {
    return proxy.listenOnHost();
  }

  /** Commands use the host's own loopback. */
  @Override
  public @Nullable PortRelay relay(int port) {
    return null;
  }
}
