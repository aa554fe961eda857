package dev.lungo.safety.sandbox.network;

import dev.lungo.platform.net.HostPort;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What {@code Network(registries)} covers: the common package registries, and the mirrors that the
 * user's own variables and settings files name.
 */
final class Registries {
  /** Code hosts and storage services are left out, since anyone can receive uploads there. */
  static final List<String> COMMON =
      List.of(
          "repo.maven.apache.org",
          "repo1.maven.org",
          "maven.google.com",
          "dl.google.com",
          "plugins.gradle.org",
          "plugins-artifacts.gradle.org",
          "services.gradle.org",
          "downloads.gradle.org",
          "repo.gradle.org",
          "release-assets.githubusercontent.com", // Downloads only. Gradle's wrapper ends up here.
          "registry.npmjs.org",
          "registry.yarnpkg.com",
          "repo.yarnpkg.com",
          "jsr.io",
          "npm.jsr.io",
          "pypi.org",
          "pypi.python.org",
          "files.pythonhosted.org",
          "crates.io",
          "index.crates.io",
          "static.crates.io",
          "proxy.golang.org",
          "sum.golang.org",
          "rubygems.org",
          "index.rubygems.org",
          "repo.packagist.org",
          "api.nuget.org");

  private static final Set<String> VARIABLES =
      Set.of(
          "MVNW_REPOURL",
          "NPM_CONFIG_REGISTRY",
          "YARN_REGISTRY",
          "YARN_NPM_REGISTRY_SERVER",
          "COREPACK_NPM_REGISTRY",
          "BUN_CONFIG_REGISTRY",
          "PIP_INDEX_URL",
          "PIP_EXTRA_INDEX_URL",
          "PIP_FIND_LINKS",
          "UV_INDEX",
          "UV_DEFAULT_INDEX",
          "UV_INDEX_URL",
          "UV_EXTRA_INDEX_URL",
          "UV_FIND_LINKS",
          "GOPROXY",
          "GOSUMDB");

  // Each of these matches a setting that names a mirror, together with its value.
  private static final String MAVEN = "<url>[^<]*";
  private static final String GRADLE = "\\b(url|uri|setUrl|maven)\\b.*";
  private static final String NPM = "registry(Server)?\"?[ \\t=:].*";
  private static final String PIP = "(index[-_]url|find[-_]links).*(\\R[ \\t]+http.*)*";
  private static final String TOML = "\\b(url|registry|index|find-links)\\s*=\\s*(\\[[^]]*|.*)";
  private static final String GO = "GO(PROXY|SUMDB)=.*";

  private static final String URL = "(?i)\\bhttp(s?)://(?:[^/\\s@]*@)?([\\w.:\\[\\]-]+)";

  private final Set<HostPort> mirrors = new HashSet<>();

  Registries(ToolSettings settings) {
    for (Map.Entry<String, String> variable : settings.environment().entrySet()) {
      String name = variable.getKey().toUpperCase(Locale.ROOT);
      if (VARIABLES.contains(name)
          || (name.startsWith("CARGO_REGISTRIES_") && name.endsWith("_INDEX"))) {
        addUrls(variable.getValue());
      }
    }
    read(MAVEN, settings.maven());
    read(GRADLE, settings.gradleScripts());
    read(NPM, settings.npm());
    read(PIP, settings.pip());
    read(TOML, settings.uv() + settings.cargo());
    read(GO, settings.go());
  }

  boolean covers(HostPort address) {
    return isMirror(address)
        || (COMMON.contains(address.host()) && (address.port() == 443 || address.port() == 80));
  }

  boolean isMirror(HostPort address) {
    return mirrors.contains(address);
  }

  /** The ports of the mirrors that run on this machine. */
  Set<Integer> hostPorts() {
    Set<Integer> ports = new HashSet<>();
    for (HostPort mirror : mirrors) {
      if (mirror.isLocal()) {
        ports.add(mirror.port());
      }
    }
    return ports;
  }

  private void read(String setting, String text) {
    for (Matcher found = Pattern.compile("(?i)" + setting).matcher(text); found.find(); ) {
      addUrls(found.group());
    }
  }

  private void addUrls(String text) {
    for (Matcher url = Pattern.compile(URL).matcher(text); url.find(); ) {
      HostPort.parse(url.group(2), url.group(1).isEmpty() ? 80 : 443).ifPresent(mirrors::add);
    }
  }
}
