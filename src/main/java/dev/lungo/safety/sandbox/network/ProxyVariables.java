package dev.lungo.safety.sandbox.network;

import dev.lungo.platform.process.ProgramPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The environment variables that send a command's programs to the proxy. */
final class ProxyVariables {
  /** The session's own servers are reached directly. */
  private static final String DIRECT = "localhost,.localhost,127.0.0.1,0.0.0.0,::1";

  /** How long a tool waits for a reply. Its own default would run out while the user is asked. */
  private static final int WAIT_SECONDS = 3600;

  private ProxyVariables() {}

  static Map<String, String> of(ToolSettings settings, int port) {
    Map<String, String> user = settings.environment();
    String direct = DIRECT + ownName(",");
    String url = "http://127.0.0.1:" + port;
    Map<String, String> variables = new TreeMap<>();
    for (String name : List.of("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")) {
      String value = name.equals("NO_PROXY") ? direct : url;
      variables.put(name, value);
      variables.put(name.toLowerCase(Locale.ROOT), value);
    }
    // Cargo lets a proxy in the user's settings win over the variables above.
    variables.put("CARGO_HTTP_PROXY", url);
    for (Map.Entry<String, String> own : user.entrySet()) {
      String name = own.getKey().toUpperCase(Locale.ROOT);
      if (name.endsWith("NO_PROXY") || name.endsWith("_NOPROXY")) {
        variables.put(own.getKey(), direct);
      } else if (name.equals("ALL_PROXY")
          || name.equals("PIP_PROXY")
          || (name.startsWith("NPM_CONFIG_") && name.endsWith("_PROXY"))) {
        variables.put(own.getKey(), url);
      }
    }

    if (hasNode24(user)) {
      variables.put("NODE_USE_ENV_PROXY", user.getOrDefault("NODE_USE_ENV_PROXY", "1"));
    }

    // A JVM ignores the variables, and JdkProxyFiles may not find the one that these tools use.
    // The JDK adds the other loopback addresses to nonProxyHosts.
    String jvm =
        " -D" + String.join(" -D", javaProperties(port)) + " -Dhttp.nonProxyHosts=localhost";
    String millis = WAIT_SECONDS + "000";
    String maven =
        " -Daether.connector.http.useSystemProperties=true"
            + " -Daether.transport.apache.useSystemProperties=true";
    String gradle =
        (" -Dorg.gradle.internal.http.socketTimeout=" + millis)
            + (" -Dorg.gradle.internal.http.connectionTimeout=" + millis);
    variables.put("MAVEN_OPTS", (user.getOrDefault("MAVEN_OPTS", "") + jvm + maven).strip());
    variables.put("GRADLE_OPTS", (user.getOrDefault("GRADLE_OPTS", "") + jvm + gradle).strip());

    for (String name :
        List.of(
            "PIP_TIMEOUT", "UV_HTTP_TIMEOUT", "UV_HTTP_CONNECT_TIMEOUT", "CARGO_HTTP_TIMEOUT")) {
      variables.put(name, user.getOrDefault(name, Integer.toString(WAIT_SECONDS)));
    }
    variables.put("npm_config_fetch_timeout", millis);
    goProxies(settings).ifPresent(list -> variables.put("GOPROXY", list));
    // Otherwise even `npm test` would ask about the registry, to look for a newer npm.
    variables.put("npm_config_update_notifier", "false");
    return variables;
  }

  static List<String> javaProperties(int port) {
    return List.of(
        "http.proxyHost=127.0.0.1",
        "http.proxyPort=" + port,
        "https.proxyHost=127.0.0.1",
        "https.proxyPort=" + port);
  }

  /** This machine's name after a separator, by which tests reach their own servers; or nothing. */
  static String ownName(String separator) {
    try {
      return separator + Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
    } catch (IOException notLinux) {
      return "";
    }
  }

  /** Node 22 can follow the variables too, but then prints a warning at every start. */
  private static boolean hasNode24(Map<String, String> user) {
    try {
      Optional<Path> node = ProgramPath.of(user).findOutside(List.of(), "node");
      return node.isPresent()
          && Pattern.compile("NODE_MAJOR_VERSION (2[4-9]|[3-9]\\d)")
              .matcher(
                  Files.readString(
                      node.get()
                          .toRealPath()
                          .resolve("../../include/node/node_version.h")
                          .normalize()))
              .find();
    } catch (IOException noHeaders) {
      return false;
    }
  }

  /**
   * Go waits only a minute for a tunnel, but for ever for a plain request. So its list of module
   * proxies begins with {@link ProxyServer#PERMISSION_HOST}, which has no modules.
   */
  private static Optional<String> goProxies(ToolSettings settings) {
    Matcher saved = Pattern.compile("(?m)^GOPROXY=(\\S+)").matcher(settings.go());
    String list = settings.environment().getOrDefault("GOPROXY", "");
    if (list.isBlank()) {
      list = saved.find() ? saved.group(1) : "https://proxy.golang.org,direct";
    }
    Matcher first = Pattern.compile("https://(?:[^/,|]*@)?([^/,|]+)").matcher(list);
    return first.lookingAt() && !first.group(1).matches("(localhost|127\\.[\\d.]+)(:\\d+)?")
        ? Optional.of("http://" + ProxyServer.PERMISSION_HOST + "/" + first.group(1) + "," + list)
        : Optional.empty();
  }
}
