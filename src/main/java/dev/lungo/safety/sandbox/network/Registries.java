package dev.lungo.safety.sandbox.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lungo.platform.net.HostPort;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What {@code Network(registries)} covers: the common package registries, and the mirrors that the
 * user's own variables and settings files name. A file that the model can write is never read.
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

  private static final String COMMENT = "(?s:<!--.*?-->)|(?m:(^|[ \\t])(#|;|// |//(?=\\w+[ (])).*)";
  private static final String URL = "(?i)\\bhttp(s?)://(?:[^/\\s@]*@)?([\\w.:\\[\\]-]+)";

  private final Map<String, String> environment;
  private final List<Path> writable;
  private final Set<HostPort> mirrors = new HashSet<>();

  /** Reads the user's settings. {@code writable} lists what the model can change. */
  Registries(Map<String, String> environment, Path home, List<Path> writable) {
    this.environment = environment;
    this.writable = writable;
    for (Map.Entry<String, String> variable : environment.entrySet()) {
      String name = variable.getKey().toUpperCase(Locale.ROOT);
      if (VARIABLES.contains(name)
          || (name.startsWith("CARGO_REGISTRIES_") && name.endsWith("_INDEX"))) {
        addUrls(variable.getValue());
      }
    }
    Path config = moved("XDG_CONFIG_HOME", home.resolve(".config"));
    Path macConfig = home.resolve("Library/Application Support");
    Path gradle = moved("GRADLE_USER_HOME", home.resolve(".gradle"));
    Path cargo = moved("CARGO_HOME", home.resolve(".cargo"));
    Path npmrc = moved("NPM_CONFIG_USERCONFIG", home.resolve(".npmrc"));
    read(MAVEN, home.resolve(".m2/settings.xml"));
    read(GRADLE, gradle.resolve("init.gradle"), gradle.resolve("init.gradle.kts"));
    File[] scripts = gradle.resolve("init.d").toFile().listFiles();
    for (File script : Objects.requireNonNullElse(scripts, new File[0])) {
      read(GRADLE, script.toPath());
    }
    read(NPM, npmrc, home.resolve(".yarnrc"), home.resolve(".yarnrc.yml"));
    read(PIP, moved("PIP_CONFIG_FILE", config.resolve("pip/pip.conf")), Path.of("/etc/pip.conf"));
    read(PIP, home.resolve(".pip/pip.conf"), macConfig.resolve("pip/pip.conf"));
    read(TOML, moved("UV_CONFIG_FILE", config.resolve("uv/uv.toml")), Path.of("/etc/uv/uv.toml"));
    read(TOML, cargo.resolve("config.toml"), cargo.resolve("config"));
    read(GO, moved("GOENV", config.resolve("go/env")), macConfig.resolve("go/env"));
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

  private Path moved(String variable, Path usual) {
    String path =
        environment.getOrDefault(
            variable, environment.getOrDefault(variable.toLowerCase(Locale.ROOT), ""));
    return path.startsWith("/") ? Path.of(path) : usual;
  }

  private void read(String setting, Path... files) {
    for (Path file : files) {
      try {
        if (file.toFile().isFile() && !isWritable(file) && !isWritable(file.toRealPath())) {
          String text = Files.readString(file, ISO_8859_1).replaceAll(COMMENT, "");
          for (Matcher found = Pattern.compile("(?i)" + setting).matcher(text); found.find(); ) {
            addUrls(found.group());
          }
        }
      } catch (IOException unreadable) {
        // The tool cannot read it either.
      }
    }
  }

  private boolean isWritable(Path file) {
    return writable.stream().anyMatch(file::startsWith);
  }

  private void addUrls(String text) {
    for (Matcher url = Pattern.compile(URL).matcher(text); url.find(); ) {
      HostPort.parse(url.group(2), url.group(1).isEmpty() ? 80 : 443).ifPresent(mirrors::add);
    }
  }
}
