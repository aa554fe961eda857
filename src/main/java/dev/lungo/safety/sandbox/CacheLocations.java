package dev.lungo.safety.sandbox;

import dev.lungo.platform.files.HomeFolder;
import dev.lungo.platform.files.ProtectedPaths;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.process.HostShell;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the folders in which build tools keep their downloads: the usual ones, and those that a
 * variable or a tool's settings name. A folder too many does no harm, since commands never change
 * the real one.
 */
final class CacheLocations {
  static final String MAVEN = "maven.repo.local";
  static final String GRADLE = "GRADLE_USER_HOME";
  static final String PNPM = "pnpm_config_store_dir";
  static final String XDG = "XDG_CACHE_HOME";

  /**
   * @param variable what moves the cache
   * @param folders where it may be, the likeliest first
   * @param trusted those of the folders that no file in the workspace named
   */
  record Cache(String variable, List<Path> folders, Set<Path> trusted) {}

  /**
   * The programs that use a cache, its variable, and its usual place in the home folder. Every
   * other tool's folder in {@code ~/.cache} is part of the first. On macOS, where tools ignore that
   * variable, it takes their own.
   */
  private static final String KNOWN =
      """
      sh             XDG_CACHE_HOME           .cache
      java,mvn,mvnw  MAVEN_USER_HOME          .m2
      java,mvn,mvnw  maven.repo.local         .m2/repository
      java,gradlew   GRADLE_USER_HOME         .gradle
      cargo          CARGO_HOME               .cargo
      npm            npm_config_cache         .npm
      pnpm           pnpm_config_store_dir    .local/share/pnpm/store
      yarn           YARN_GLOBAL_FOLDER       .yarn/berry
      yarn           YARN_CACHE_FOLDER        .cache/yarn
      bun            BUN_INSTALL_CACHE_DIR    .bun/install/cache
      deno           DENO_DIR                 .cache/deno
      pip,pip3       PIP_CACHE_DIR            .cache/pip
      uv             UV_CACHE_DIR             .cache/uv
      poetry         POETRY_CACHE_DIR         .cache/pypoetry
      pre-commit     PRE_COMMIT_HOME          .cache/pre-commit
      go             GOPATH                   go/pkg
      go             GOMODCACHE               go/pkg/mod
      go             GOCACHE                  .cache/go-build
      ccache         CCACHE_DIR               .cache/ccache
      sccache        SCCACHE_DIR              .cache/sccache
      zig            ZIG_GLOBAL_CACHE_DIR     .cache/zig
      sbt,cs         COURSIER_CACHE           .cache/coursier
      sbt            sbt.global.base          .sbt
      sbt            sbt.ivy.home             .ivy2
      composer       COMPOSER_CACHE_DIR       .cache/composer
      dotnet         NUGET_PACKAGES           .nuget/packages
      dart           PUB_CACHE                .pub-cache
      """;

  /** Variables of other tools, which name a cache or a shared folder for compiled code. */
  private static final String OTHER = "\\w*CACHE(_?(DIR|HOME|FOLDER|PATH))?|CARGO_TARGET_DIR";

  /** In a tool's settings, what follows the name of a setting. */
  private static final String VALUE = "[ \\t]*[=: ][ \\t]*[\"']?([^\"'\\r\\n]*[^\"'\\s])";

  private final SandboxConfig config;
  private final HostShell host;
  private final Map<String, String> environment = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  CacheLocations(SandboxConfig config, HostShell host) {
    this.config = config;
    this.host = host;
    environment.putAll(host.environment());
    environment.put("HOME", config.home().toString());
    environment.put("user.home", config.home().toString());
  }

  /** The caches that exist, or whose tool is installed. */
  List<Cache> find() {
    List<Cache> caches = new ArrayList<>();
    Map<String, String> others = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    others.putAll(host.environment());
    for (String row : KNOWN.lines().toList()) {
      String[] cells = row.split(" +", -1);
      others.remove(cells[1]);
      Cache cache = locate(cells[1], cells[2]);
      if (cache.folders().size() > 1 || Files.exists(cache.folders().get(0)) || isUsed(cells[0])) {
        caches.add(cache);
      }
    }
    others.forEach(
        (name, value) -> {
          if (value.startsWith("/") && name.matches(OTHER) && !new File(value).isFile()) {
            caches.add(new Cache(name, List.of(path(value)), Set.of(path(value))));
          }
        });
    return caches;
  }

  private Cache locate(String variable, String usual) {
    List<String> named = new ArrayList<>(List.of(environment.getOrDefault(variable, "")));
    List<String> inProject = new ArrayList<>();
    readSettings(variable, named, inProject);
    if (variable.equals("GOPATH")) {
      named.replaceAll(list -> list.isEmpty() ? "" : list.split(":", -1)[0] + "/pkg");
    } else if (variable.equals("GOMODCACHE")) {
      named.add(locate("GOPATH", "go/pkg").folders().get(0) + "/mod");
    } else if (variable.equals(PNPM)) {
      named.add(environment.getOrDefault("npm_config_store_dir", ""));
      named.addAll(List.of("${PNPM_HOME}/store", "${XDG_DATA_HOME}/pnpm/store"));
    } else if (usual.startsWith(".cache/")) {
      named.add(folder(XDG, ".cache") + usual.substring(".cache".length()));
    }
    if (usual.startsWith(".m2") || (usual.equals(".gradle") && paths(named).isEmpty())) {
      // A JVM takes the home folder from the user's account, whatever HOME says.
      named.addAll(List.of("~/" + usual, System.getProperty("user.home") + "/" + usual));
    } else if (variable.equals(XDG) || paths(named).isEmpty()) {
      named.add("~/" + usual);
    }
    Set<Path> folders = paths(inProject);
    Set<Path> trusted = paths(named);
    folders.addAll(trusted);
    for (Path folder : List.copyOf(folders)) {
      // People move a part of a cache to another disk, and leave a link.
      File[] parts = usual.contains("/") ? null : folder.toFile().listFiles();
      for (File part : Objects.requireNonNullElse(parts, new File[0])) {
        if (Files.isSymbolicLink(part.toPath()) && part.isDirectory()) {
          folders.add(part.toPath());
        }
      }
    }
    return new Cache(variable, List.copyOf(folders), trusted);
  }

  /** Adds the folders that a tool's settings name, in the user's files and in the project's. */
  private void readSettings(String variable, List<String> user, List<String> project) {
    Path home = config.home();
    Path root = config.roots().get(0);
    Path settings = folder("XDG_CONFIG_HOME", ".config");
    switch (variable) {
      case MAVEN -> {
        String option = "-Dmaven\\.repo\\.local=[\"']?([^\"'\\s]+)";
        String element = "<localRepository>\\s*([^<]*[^<\\s])";
        project.addAll(read(option, root.resolve(".mvn/maven.config")));
        user.addAll(read(option, home.resolve(".mavenrc")));
        for (String name : List.of("MAVEN_OPTS", "MAVEN_ARGS")) {
          user.addAll(values(option, environment.getOrDefault(name, "")));
        }
        user.addAll(read(element, home.resolve(".m2/settings.xml")));
        host.find("mvn")
            .map(MountPlan::real)
            .ifPresent(
                mvn -> user.addAll(read(element, mvn.resolveSibling("../conf/settings.xml"))));
      }
      case GRADLE -> user.addAll(ProtectedPaths.gradleHomeOptions(environment));
      case "npm_config_cache", PNPM -> {
        String name = variable.endsWith("cache") ? "^\\s*cache" : "^\\s*store-dir";
        project.addAll(read(name + VALUE, root.resolve(".npmrc")));
        user.addAll(read(name + VALUE, folder("npm_config_userconfig", ".npmrc")));
        user.addAll(read(name + VALUE, settings.resolve("pnpm/rc")));
      }
      case "YARN_CACHE_FOLDER" -> {
        if (root.resolve(".yarnrc.yml").toFile().exists()) {
          project.add(".yarn/cache"); // Since Yarn 2, and the variable must not move it.
        }
        user.addAll(read("^cache-folder" + VALUE, home.resolve(".yarnrc")));
        user.addAll(read("^cacheFolder" + VALUE, home.resolve(".yarnrc.yml")));
      }
      case "YARN_GLOBAL_FOLDER" ->
          user.addAll(read("^globalFolder" + VALUE, home.resolve(".yarnrc.yml")));
      case "PIP_CACHE_DIR" -> {
        user.addAll(read("^cache[-_]dir" + VALUE, settings.resolve("pip/pip.conf")));
        user.addAll(read("^cache[-_]dir" + VALUE, home.resolve(".pip/pip.conf")));
      }
      case "UV_CACHE_DIR" -> {
        project.addAll(read("^cache-dir" + VALUE, root.resolve("uv.toml")));
        user.addAll(read("^cache-dir" + VALUE, settings.resolve("uv/uv.toml")));
      }
      case "POETRY_CACHE_DIR" ->
          user.addAll(read("^cache-dir" + VALUE, settings.resolve("pypoetry/config.toml")));
      case "GOPATH", "GOMODCACHE", "GOCACHE" ->
          user.addAll(read("^" + variable + VALUE, settings.resolve("go/env")));
      default -> {}
    }
  }

  private boolean isUsed(String programs) {
    for (String program : programs.split(",", -1)) {
      if (host.find(program).isPresent()
          || config.roots().get(0).resolve(program).toFile().isFile()) {
        return true;
      }
    }
    return false;
  }

  private Path folder(String variable, String usual) {
    String moved = environment.getOrDefault(variable, "");
    return moved.startsWith("/") ? path(moved) : config.home().resolve(usual);
  }

  /** Expands {@code ~} and variables. A text with an unknown variable is left out. */
  private Set<Path> paths(List<String> texts) {
    Set<Path> paths = new LinkedHashSet<>();
    for (String text : texts) {
      String whole = HomeFolder.expand(text, config.home());
      if (whole.contains("$")) {
        whole =
            Pattern.compile("\\$(?:\\{(?:env\\.)?([\\w.]+)}|(\\w+))")
                .matcher(whole)
                .replaceAll(
                    name ->
                        Matcher.quoteReplacement(
                            environment.getOrDefault(
                                name.group(name.group(1) == null ? 2 : 1), "\0")));
      }
      if (!whole.isEmpty() && !whole.contains("\0")) {
        paths.add(config.roots().get(0).resolve(whole).normalize());
      }
    }
    return paths;
  }

  private static Path path(String text) {
    return Path.of(text).normalize();
  }

  private static List<String> read(String setting, Path file) {
    try {
      String text = file.toFile().isFile() ? TextFile.read(file).orElse("") : "";
      return values(setting, text.contains("<!--") ? text.replaceAll("(?s)<!--.*?-->", "") : text);
    } catch (IOException unreadable) {
      return List.of(); // The tool cannot read it either.
    }
  }

  private static List<String> values(String setting, String text) {
    return text.isEmpty()
        ? List.of()
        : Pattern.compile(setting, Pattern.MULTILINE)
            .matcher(text)
            .results()
            .map(found -> found.group(1))
            .toList();
  }
}
