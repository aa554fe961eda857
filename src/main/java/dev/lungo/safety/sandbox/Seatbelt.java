package dev.lungo.safety.sandbox;

import dev.lungo.safety.sandbox.MountPlan.Rule;
import dev.lungo.safety.sandbox.network.SandboxNetwork;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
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
        (global-name "com.apple.SecurityServer")
        (global-name "com.apple.PowerManagement.control"))
      (allow system-socket (socket-domain AF_UNIX))
      (allow network-bind network-inbound (local ip "localhost:*"))
      (allow network-outbound (remote ip "localhost:*"))
      (allow network-bind network-inbound (local unix-socket (subpath (param "TMP"))))
      (allow network-outbound (remote unix-socket (subpath (param "TMP"))))
      """;

  /**
   * What programs use whatever {@code TMPDIR} says: the user's temporary folder, in which a JVM
   * also listens for agents such as Mockito's; the module cache of clang and Swift; and the files
   * in which bash 3.2 keeps here-documents, after it has asked whether it may write the folder.
   */
  private static final String FIXED_PLACES =
      """
      (allow file-write* (regex #"^/private/var/folders/[^/]+/[^/]+/(T|C/clang)(/|$)"))
      (allow network-bind network-inbound network-outbound
        (regex #"^/private/var/folders/[^/]+/[^/]+/T/[.]java_pid[0-9]+([.]tmp)?$"))
      (allow file-write-data (literal "/private/var/tmp"))
      (allow file-write* (regex #"^/private/var/tmp/+sh-(thd|np)"))
      """;

  /** The variables that name a settings file, for the tools that have one. */
  private static final Map<String, String> SETTINGS_VARIABLES =
      Map.of(".npmrc", "npm_config_userconfig", "pip.conf", "PIP_CONFIG_FILE");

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
  private final Map<String, String> environment;

  /** {@code deniedPorts} are the ports of the loopback that the user's rules deny. */
  Seatbelt(
      Supplier<Path> temporary,
      Supplier<Set<Integer>> deniedPorts,
      Map<String, String> environment) {
    this.deniedPorts = deniedPorts;
    this.temporary = temporary;
    this.environment = environment;
  }

  @Override
  public List<String> wrapper(MountPlan plan, GuardedPaths guarded, boolean network) {
    guarded.unmountable().forEach(path -> plan.put(path, MountPlan.Access.READ, path));
    StringBuilder profile = new StringBuilder(BASE + FIXED_PLACES).append(network ? NETWORK : "");
    for (int port : new TreeSet<>(deniedPorts.get())) {
      profile.append("(deny network-outbound (remote ip \"localhost:" + port + "\"))\n");
    }
    List<String> words = new ArrayList<>(List.of(PROGRAM, "-DTMP=" + temporary.get()));
    List<Rule> rules = plan.finish();
    for (Rule rule : rules) {
      profile.append(withParameter(text(rule, rules), rule.path(), words));
    }
    for (Path socket : listeningJvms()) {
      profile.append(withParameter("(deny network-outbound (literal @))", socket, words));
    }
    words.addAll(List.of("-p", profile.toString(), "/usr/bin/env"));
    variables(rules).forEach((name, value) -> words.add(name + "=" + value));
    return words;
  }

  private static String text(Rule rule, List<Rule> all) {
    return switch (rule.access()) {
      case READ -> "(allow file-read* (subpath @))(deny file-write* (subpath @))";
      // A folder must stay where it is, or the rules for the paths in it would miss them.
      case WRITE ->
          "(allow file-read* file-write* (subpath @))"
              + (all.stream().filter(other -> other.path().startsWith(rule.path())).count() > 1
                  ? "(deny file-write-unlink (literal @))"
                  : "");
      case PINNED -> "(deny file-write-unlink (literal @))";
      // Programs look at each folder on the way to one that lies within. A hidden file must look
      // absent instead, since Maven and Gradle stop at one that they see and cannot read.
      case HIDDEN, PRIVATE ->
          "(deny file-read* file-write* (subpath @))"
              + (rule.source() == null ? "(allow file-read-metadata (subpath @))" : "");
    };
  }

  private static String withParameter(String text, Path path, List<String> words) {
    String name = "P" + words.size();
    words.add("-D" + name + "=" + path);
    return text.replace("@", "(param \"" + name + "\")") + "\n";
  }

  /** Sockets of JVMs that may run outside the sandbox, and would load any agent they are sent. */
  private List<Path> listeningJvms() {
    Path folder = MountPlan.real(Path.of(environment.getOrDefault("TMPDIR", "/tmp")));
    String[] names =
        folder == null ? null : folder.toFile().list((in, name) -> name.startsWith(".java_pid"));
    return folder == null || names == null
        ? List.of()
        : Arrays.stream(names).sorted().map(folder::resolve).toList();
  }

  /** Among them are those that send a tool to the copy of its settings that has no logins. */
  private Map<String, String> variables(List<Rule> rules) {
    Map<String, String> variables = new TreeMap<>();
    variables.put("TMPDIR", temporary.get().toString());
    variables.put("CLANG_MODULE_CACHE_PATH", temporary.get().resolve("clang-modules").toString());
    // A JVM reaches 127.0.0.1 as an IPv6 address, which Seatbelt does not take for localhost.
    variables.put(
        "JAVA_TOOL_OPTIONS", extended("JAVA_TOOL_OPTIONS", "-Djava.net.preferIPv4Stack=true"));
    for (Rule rule : rules) {
      Path copy = rule.access() == MountPlan.Access.HIDDEN ? rule.source() : null;
      String name = String.valueOf(rule.path().getFileName());
      if (copy != null && name.equals("settings.xml") && copy.toFile().length() > 0) {
        variables.put("MAVEN_ARGS", extended("MAVEN_ARGS", "--settings " + copy));
      } else if (copy != null && SETTINGS_VARIABLES.containsKey(name)) {
        variables.put(SETTINGS_VARIABLES.get(name), copy.toString());
      }
    }
    return variables;
  }

  private String extended(String variable, String option) {
    return (environment.getOrDefault(variable, "") + " " + option).strip();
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
