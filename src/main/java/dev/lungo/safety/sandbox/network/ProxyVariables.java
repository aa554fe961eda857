package dev.lungo.safety.sandbox.network;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** The environment variables that send a command's programs to the proxy. */
final class ProxyVariables {
  /** The session's own servers are reached directly. */
  private static final String DIRECT = "localhost,.localhost,127.0.0.1,0.0.0.0,::1";

  /** How long a tool waits for a reply. Its own default would run out while the user is asked. */
  private static final int WAIT_SECONDS = 3600;

  private ProxyVariables() {}

  static Map<String, String> of(Map<String, String> user, int port) {
    String url = "http://127.0.0.1:" + port;
    Map<String, String> variables = new TreeMap<>();
    for (String name : List.of("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")) {
      String value = name.equals("NO_PROXY") ? DIRECT : url;
      variables.put(name, value);
      variables.put(name.toLowerCase(Locale.ROOT), value);
    }
    // Cargo lets a proxy in the user's settings win over the variables above.
    variables.put("CARGO_HTTP_PROXY", url);
    for (Map.Entry<String, String> own : user.entrySet()) {
      String name = own.getKey().toUpperCase(Locale.ROOT);
      if (name.endsWith("NO_PROXY") || name.endsWith("_NOPROXY")) {
        variables.put(own.getKey(), DIRECT);
      } else if (name.equals("ALL_PROXY")
          || name.equals("PIP_PROXY")
          || (name.startsWith("NPM_CONFIG_") && name.endsWith("_PROXY"))) {
        variables.put(own.getKey(), url);
      }
    }

    // A JVM ignores the variables. JAVA_TOOL_OPTIONS would reach every JVM, but each would say so
    // on stderr. The JDK adds the other loopback addresses to nonProxyHosts.
    String jvm = " -Dhttp.nonProxyHosts=localhost";
    for (String scheme : List.of("http", "https")) {
      jvm += " -D" + scheme + ".proxyHost=127.0.0.1 -D" + scheme + ".proxyPort=" + port;
    }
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
    // Otherwise even `npm test` would ask about the registry, to look for a newer npm.
    variables.put("npm_config_update_notifier", "false");
    return variables;
  }
}
