package dev.lungo.safety.sandbox;

import dev.lungo.platform.files.PrivateFiles;
import dev.lungo.platform.process.HostShell;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * The cache folders that build tools may write in the sandbox. None holds a tool's settings or
 * anything on the {@code PATH}. A build would use compiled code without checking it, so that goes
 * to separate caches that only sandboxes use.
 */
final class BuildCaches {
  /**
   * @param programs the programs that use the cache; it is created before their first download
   * @param variable an environment variable that moves {@code base}
   * @param libraries the folders below {@code base}, separated by spaces
   * @param tools the folders that hold whole programs, which only a command with the network may
   *     write
   */
  private record Cache(
      String programs, String variable, String base, String libraries, String tools) {}

  private static final List<Cache> KNOWN =
      List.of(
          new Cache("mvn mvnw", "", ".m2", "repository", "wrapper"),
          new Cache(
              "gradle gradlew",
              "GRADLE_USER_HOME",
              ".gradle",
              "caches daemon native notifications workers wrapper .tmp",
              ""),
          new Cache("cargo", "CARGO_HOME", ".cargo", "registry git", ""),
          new Cache("npm", "npm_config_cache", ".npm", "_cacache _logs", "_npx"),
          new Cache("pnpm", "XDG_DATA_HOME", ".local/share", "pnpm/store", ""),
          new Cache("pnpm", "XDG_CACHE_HOME", ".cache", "pnpm", ""),
          new Cache("yarn", "XDG_CACHE_HOME", ".cache", "yarn", ""),
          new Cache("yarn", "", ".yarn", "berry", ""),
          new Cache("bun", "", ".bun", "install/cache", ""),
          new Cache("deno", "XDG_CACHE_HOME", ".cache", "deno", ""),
          new Cache("pip pip3", "XDG_CACHE_HOME", ".cache", "pip", ""),
          new Cache("uv", "XDG_CACHE_HOME", ".cache", "uv", ""),
          new Cache(
              "poetry",
              "XDG_CACHE_HOME",
              ".cache",
              "pypoetry/cache pypoetry/artifacts",
              "pypoetry/virtualenvs"),
          new Cache("go", "GOPATH", "go", "pkg/mod pkg/sumdb", ""),
          new Cache("sbt", "XDG_CACHE_HOME", ".cache", "coursier", ""),
          new Cache("composer", "XDG_CACHE_HOME", ".cache", "composer", ""),
          new Cache("dotnet", "", ".nuget", "packages", ""));

  private BuildCaches() {}

  /** The folder for caches that only sandboxes use. */
  static Path own(SandboxConfig config) {
    return config.cache().resolve("builds");
  }

  /** Creates the caches that a first download needs, since a command could not. */
  static void create(SandboxConfig config, HostShell host) {
    try {
      PrivateFiles.folder(own(config));
    } catch (IOException readOnly) {
      // A compiler that needs the folder reports that itself. Other commands still work.
    }
    for (Cache cache : KNOWN) {
      if (config.buildCaches() && isUsed(cache, config, host)) {
        for (String name : (cache.libraries() + " " + cache.tools()).strip().split(" ", -1)) {
          Path folder = base(cache, config, host).resolve(name);
          if (!folder.toFile().exists() && !config.passesThroughWorkspaceLink(folder)) {
            folder.toFile().mkdirs();
          }
        }
        standIn(cache, config).toFile().mkdirs();
      }
    }
  }

  /** Points compilers at {@link #own}. */
  static Map<String, String> variables(SandboxConfig config) {
    Map<String, String> variables = new TreeMap<>();
    for (String name : List.of("GOCACHE", "CCACHE_DIR", "SCCACHE_DIR", "ZIG_GLOBAL_CACHE_DIR")) {
      variables.put(name, own(config).resolve(name.toLowerCase(Locale.ROOT)).toString());
    }
    return variables;
  }

  /** The user's own caches that a command may write. */
  static List<Path> shared(SandboxConfig config, HostShell host, boolean network) {
    List<Path> folders = new ArrayList<>();
    for (Cache cache : KNOWN) {
      Path base = base(cache, config, host);
      boolean wanted = network && isUsed(cache, config, host);
      for (String name :
          (cache.libraries() + (network ? " " + cache.tools() : "")).strip().split(" ", -1)) {
        Path folder = base.resolve(name);
        if ((wanted || folder.toFile().exists()) && !config.passesThroughWorkspaceLink(folder)) {
          if (wanted) {
            folder.toFile().mkdirs();
          }
          folders.add(folder);
        }
      }
    }
    return folders;
  }

  /**
   * Maps each of the user's caches of programs that is still empty to one of the sandbox's own, so
   * that a first {@code mvnw} or {@code npx} can download its program.
   */
  static Map<Path, Path> standIns(SandboxConfig config, HostShell host) {
    Map<Path, Path> standIns = new TreeMap<>();
    for (Cache cache : KNOWN) {
      Path folder = base(cache, config, host).resolve(cache.tools());
      String[] names = cache.tools().isEmpty() ? null : folder.toFile().list();
      if (names != null && names.length == 0 && !config.passesThroughWorkspaceLink(folder)) {
        Path real = MountPlan.real(folder);
        if (real != null && standIn(cache, config).toFile().isDirectory()) {
          standIns.put(real, standIn(cache, config));
        }
      }
    }
    return standIns;
  }

  /** It lies outside {@link #own}, where a command could replace it with a link. */
  private static Path standIn(Cache cache, SandboxConfig config) {
    return config.cache().resolve("programs").resolve(cache.tools());
  }

  private static Path base(Cache cache, SandboxConfig config, HostShell host) {
    String moved = host.environment().getOrDefault(cache.variable(), "");
    return moved.startsWith("/") ? Path.of(moved) : home(config, cache.base());
  }

  private static Path home(SandboxConfig config, String base) {
    return config.home().resolve(Seatbelt.MAC && base.equals(".cache") ? "Library/Caches" : base);
  }

  private static boolean isUsed(Cache cache, SandboxConfig config, HostShell host) {
    for (String program : cache.programs().split(" ", -1)) {
      if (host.find(program).isPresent()
          || config.roots().get(0).resolve(program).toFile().isFile()) {
        return true;
      }
    }
    return false;
  }

  /** Adds the caches to a command's plan. */
  static void mount(
      MountPlan plan, SandboxConfig config, HostShell host, boolean network, boolean mounts) {
    plan.allowWriting(own(config));
    if (config.buildCaches()) {
      shared(config, host, network).forEach(plan::allowWriting);
      if (mounts && !network) {
        standIns(config, host).forEach((path, own) -> plan.put(path, MountPlan.Access.WRITE, own));
      }
    }
  }
}
