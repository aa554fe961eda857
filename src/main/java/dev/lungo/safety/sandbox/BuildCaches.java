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
 * The folders that build tools write. None holds a tool's settings or anything on the {@code PATH}.
 * Compiled code, which a build would take on trust, goes to caches that only sandboxes use.
 */
final class BuildCaches {
  /**
   * @param programs those that use it; it is made for their first download
   * @param variable names another place for {@code base}
   * @param libraries below {@code base}, with spaces between
   * @param tools those that hold whole programs, which only a command with the network may write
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
  static Path own(SandboxConfig bounds) {
    return bounds.cache().resolve("builds");
  }

  static void create(SandboxConfig bounds) {
    try {
      PrivateFiles.folder(own(bounds));
    } catch (IOException readOnly) {
      // A compiler that needs it says so, and other commands do not care.
    }
  }

  /** Points compilers at {@link #own}. */
  static Map<String, String> variables(SandboxConfig bounds) {
    Map<String, String> variables = new TreeMap<>();
    for (String name : List.of("GOCACHE", "CCACHE_DIR", "SCCACHE_DIR", "ZIG_GLOBAL_CACHE_DIR")) {
      variables.put(name, own(bounds).resolve(name.toLowerCase(Locale.ROOT)).toString());
    }
    return variables;
  }

  /** The user's own caches that a command may write. */
  static List<Path> shared(SandboxConfig bounds, HostShell host, boolean network) {
    List<Path> folders = new ArrayList<>();
    for (Cache cache : KNOWN) {
      String moved = host.environment().getOrDefault(cache.variable(), "");
      Path base = moved.startsWith("/") ? Path.of(moved) : home(bounds, cache.base());
      boolean wanted = network && isUsed(cache, bounds, host);
      for (String name :
          (cache.libraries() + (network ? " " + cache.tools() : "")).strip().split(" ", -1)) {
        Path folder = base.resolve(name);
        if ((wanted || folder.toFile().exists()) && !bounds.couldBeForged(folder)) {
          folder.toFile().mkdirs();
          folders.add(folder);
        }
      }
    }
    return folders;
  }

  private static Path home(SandboxConfig bounds, String base) {
    return bounds.home().resolve(Seatbelt.MAC && base.equals(".cache") ? "Library/Caches" : base);
  }

  private static boolean isUsed(Cache cache, SandboxConfig bounds, HostShell host) {
    for (String program : cache.programs().split(" ", -1)) {
      if (host.find(program).isPresent()
          || bounds.roots().get(0).resolve(program).toFile().isFile()) {
        return true;
      }
    }
    return false;
  }
}
