package dev.lungo.safety.sandbox;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.lungo.config.Directories;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.process.HostShell;
import dev.lungo.safety.sandbox.CacheLocations.Cache;
import dev.lungo.safety.sandbox.MountPlan.Access;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Lets builds use the user's caches without changing them. Each folder that {@link CacheLocations}
 * finds is covered by one of the {@link Overlays}, whose layer is kept in the project's {@link
 * CacheStore}. If the user has no such folder yet, commands find the layer itself there. Where
 * neither is possible, as on macOS, a variable sends the tool to a folder in the store.
 */
final class BuildCaches {
  /**
   * Settings and programs that lie in a cache's folder. They stay read-only, or a change to them
   * would seem to work, but never reach the user.
   */
  private static final Map<String, List<String>> NOT_CACHED =
      Map.of(
          "MAVEN_USER_HOME",
          List.of("settings.xml", "toolchains.xml"),
          CacheLocations.GRADLE,
          List.of("gradle.properties", "init.d", "init.gradle", "init.gradle.kts"),
          "CARGO_HOME",
          List.of("bin", "config", "config.toml"));

  /** What the user has installed in {@code ~/.cache}, and no build would download by itself. */
  private static final List<String> INSTALLED =
      List.of("ms-playwright", "puppeteer", "Cypress", "huggingface");

  /** Compilers fail without a cache, so they get their own even if downloads get none. */
  private static final List<String> COMPILERS =
      List.of("GOCACHE", "CCACHE_DIR", "SCCACHE_DIR", "ZIG_GLOBAL_CACHE_DIR");

  /** The sandbox has its own of these, and an overlay would bring back the host's. */
  private static final List<String> KERNEL = List.of("/dev", "/proc", "/sys");

  private final SandboxConfig config;
  private final HostShell host;
  private final Workspace workspace;
  private List<Cache> caches = List.of();
  private List<Path> temporary = List.of();

  /** The layer of each of the user's folders that has had one. */
  private final Map<Path, Path> layers = new HashMap<>();

  /** What {@link #resolve} has found for the current plan. */
  private final Map<Path, Optional<Path>> resolved = new HashMap<>();

  private @Nullable CacheStore store;
  private boolean closed;

  BuildCaches(SandboxConfig config, HostShell host, Workspace workspace) {
    this.workspace = workspace;
    this.config = config;
    this.host = host;
  }

  /**
   * Opens the project's store, or one in {@code spare} if lungo's cache cannot be written. Call it
   * before each command's plan is made, so that the plan hides the store.
   *
   * @return the caches in the host's {@code /tmp} that the plan must show
   */
  synchronized List<Path> open(Path spare) throws IOException {
    if (closed) {
      throw new IOException("lungo is closing.");
    } else if (store == null || !store.exists()) {
      release();
      resolved.clear();
      caches = new CacheLocations(config, host).find();
      temporary = config.buildCaches() ? findTemporary() : List.of();
      Path root = config.roots().get(0);
      Path project = GitRepository.find(root).map(GitRepository::commonFolder).orElse(root);
      Path stores = config.cache().resolve("builds");
      try {
        store = CacheStore.open(host, stores, project.endsWith(".git") ? parent(project) : project);
        BackgroundThreads.call(
            "caches",
            () -> {
              CacheStore.prune(host, stores);
              return stores;
            });
      } catch (IOException unwritable) {
        store = CacheStore.open(host, spare.resolve("builds"), project);
      }
    }
    return temporary;
  }

  /** Adds the caches to a command's plan, and to the variables that it gets. */
  synchronized void mount(
      MountPlan plan, @Nullable Overlays overlays, Map<String, String> variables)
      throws IOException {
    resolved.clear();
    if (closed) {
      throw new IOException("lungo is closing.");
    } else if (config.buildCaches() && overlays != null) {
      cover(plan, overlays);
    }
    for (Cache cache : caches) {
      Path folder = resolve(cache.folders().get(0));
      boolean wanted = config.buildCaches() || COMPILERS.contains(cache.variable());
      if (wanted && (folder == null || plan.access(folder) != Access.WRITE)) {
        redirect(cache, plan, variables);
      }
    }
    // No hard link can lead from a cache to the workspace, and uv would warn of that every time.
    variables.put("UV_LINK_MODE", host.environment().getOrDefault("UV_LINK_MODE", "copy"));
  }

  /**
   * Gives Gradle a list of daemons that is not the user's. A daemon builds with the access that it
   * was started with, whatever its client has, so plan mode has a list of its own too.
   */
  void separateGradleDaemons(
      Path tmp, @Nullable ThrowAwayLayer layer, Map<String, String> variables) {
    Path list = tmp.resolve(".gradle-daemons").resolve(layer == null ? "" : layer.id());
    addOption("GRADLE_OPTS", "org.gradle.daemon.registry.base=" + list, variables);
    if (layer != null) {
      addOption("GRADLE_OPTS", "org.gradle.daemon.idletimeout=300000", variables);
    }
  }

  synchronized void close() {
    closed = true;
    release();
  }

  /** Only the user's own settings count, since a command can write the project's. */
  private List<Path> findTemporary() {
    List<Path> found = new ArrayList<>();
    for (Cache cache : caches) {
      for (Path named : cache.trusted()) {
        Path folder = resolve(named);
        if (folder != null
            && (parent(folder).startsWith("/tmp") || parent(folder).startsWith("/var/tmp"))
            && !config.home().startsWith(folder)
            && config.roots().stream().noneMatch(named::startsWith)
            && !config.passesThroughWorkspaceLink(named)) {
          found.add(folder);
        }
      }
    }
    return found;
  }

  private void cover(MountPlan plan, Overlays overlays) throws IOException {
    Map<Path, Path> existing = new HashMap<>();
    for (Map.Entry<Path, Boolean> entry : candidates(plan).entrySet()) {
      Path folder = entry.getKey();
      if (plan.access(folder) == Access.WRITE
          || plan.access(folder) == Access.HIDDEN
          || existing.keySet().stream().anyMatch(folder::startsWith)) {
        continue;
      }
      if (Files.isDirectory(folder)) {
        existing.put(folder, layer(folder));
      } else if (entry.getValue() && plan.makeRoom(folder)) {
        plan.put(folder, Access.WRITE, created(Overlays.upper(layer(folder))));
      }
    }
    overlays.cover(plan, existing);
  }

  /**
   * The folders to cover, the shallowest first, and whether each is needed even if it is missing.
   * It also protects what lies in them but is no cache.
   */
  private Map<Path, Boolean> candidates(MountPlan plan) throws IOException {
    Map<Path, Boolean> candidates = new TreeMap<>();
    for (Cache cache : caches) {
      for (Path named : cache.folders()) {
        Path folder = resolve(named);
        if (folder != null && mayCover(plan, folder, named, cache)) {
          boolean needed = cache.trusted().contains(named) || named.equals(cache.folders().get(0));
          candidates.merge(folder, needed, Boolean::logicalOr);
          protectContents(plan, cache, folder);
        }
      }
    }
    return candidates;
  }

  /**
   * What is hidden stays so. Covering a protected path in the workspace takes the user's own
   * settings, since a command can write the project's.
   */
  private boolean mayCover(MountPlan plan, Path folder, Path named, Cache cache) {
    if (config.home().startsWith(folder) || KERNEL.stream().anyMatch(folder::startsWith)) {
      return false;
    } else if (plan.access(folder) == Access.PRIVATE) {
      return temporary.contains(folder) && !folder.toFile().exists();
    }
    return plan.access(folder) == Access.READ
        && (config.roots().stream().noneMatch(folder::startsWith)
            || (cache.trusted().contains(named) && !config.passesThroughWorkspaceLink(named)));
  }

  private void protectContents(MountPlan plan, Cache cache, Path folder) throws IOException {
    for (String name : NOT_CACHED.getOrDefault(cache.variable(), List.of())) {
      Path path = folder.resolve(name);
      if (path.equals(MountPlan.real(path))) {
        plan.putIfAbsent(path, Access.READ, path);
      }
    }
    // A command with the host's network could hand its build to one of the user's daemons.
    Path daemons = folder.resolve("daemon");
    if (cache.variable().equals(CacheLocations.GRADLE) && daemons.equals(MountPlan.real(daemons))) {
      plan.putIfAbsent(daemons, Access.PRIVATE, own("daemon"));
    }
  }

  private Path layer(Path folder) {
    return layers.computeIfAbsent(
        folder,
        unused -> {
          Path layer = storeFolder().resolve(Directories.nameFor(folder));
          new StaleEntries(host, storeFolder().resolve("../.."))
              .remove(Overlays.upper(layer), folder);
          workspace.cacheCopies().add(folder, Overlays.upper(layer));
          return layer;
        });
  }

  /** Sends a tool to a folder of its own, and lets it read the user's downloads if it can. */
  private void redirect(Cache cache, MountPlan plan, Map<String, String> variables)
      throws IOException {
    String name = cache.variable();
    Path users = cache.folders().get(0);
    Path own = own(name);
    plan.allowWriting(own);
    workspace.cacheCopies().add(Objects.requireNonNullElse(resolve(users), users), own);
    for (String entry :
        name.equals(CacheLocations.XDG) ? INSTALLED : NOT_CACHED.getOrDefault(name, List.of())) {
      // Seatbelt cannot show the copy of a file without its passwords at the file's own path.
      Path target = Seatbelt.MAC ? plan.standIn(users.resolve(entry)) : users.resolve(entry);
      Path link = own.resolve(entry);
      if (Files.isSymbolicLink(link) && !Files.readSymbolicLink(link).equals(target)) {
        Files.delete(link);
      }
      if (target.toFile().exists() && !Files.exists(link, NOFOLLOW_LINKS)) {
        Files.createSymbolicLink(link, target);
      }
    }
    if (name.equals(CacheLocations.MAVEN)) {
      addOption("MAVEN_OPTS", name + "=" + own, variables);
      addOption("MAVEN_OPTS", name + ".tail=" + users, variables);
    } else if (name.startsWith("sbt.")) {
      addOption("SBT_OPTS", name + "=" + own, variables);
    } else {
      variables.put(name, own.toString());
    }
    if (name.equals(CacheLocations.PNPM)) {
      variables.put("npm_config_store_dir", own.toString()); // Its name before pnpm 11.
    } else if (name.equals(CacheLocations.GRADLE)
        && Files.exists(users.resolve("caches/modules-2"))) {
      variables.put("GRADLE_RO_DEP_CACHE", users.resolve("caches").toString());
    }
  }

  /** The scripts that read these variables split them at spaces, so such an option is left out. */
  private void addOption(String variable, String property, Map<String, String> variables) {
    String before = variables.getOrDefault(variable, host.environment().getOrDefault(variable, ""));
    if (!property.contains(" ")) {
      variables.put(variable, (before + " -D" + property).strip());
    }
  }

  private Path own(String name) throws IOException {
    return created(storeFolder().resolve(name));
  }

  private static Path created(Path folder) throws IOException {
    return folder.toFile().isDirectory() ? folder : Files.createDirectories(folder);
  }

  private Path storeFolder() {
    return Objects.requireNonNull(store).folder();
  }

  private void release() {
    if (store != null) {
      store.release();
      store = null;
    }
    layers.clear();
  }

  /** A folder's path without links, even if it is missing. Null if no folder could be there. */
  private @Nullable Path resolve(Path folder) {
    Optional<Path> known = resolved.get(folder);
    if (known == null) {
      known = Optional.ofNullable(resolveOnDisk(folder));
      resolved.put(folder, known);
    }
    return known.orElse(null);
  }

  private @Nullable Path resolveOnDisk(Path folder) {
    if (folder.toFile().isDirectory()) {
      return MountPlan.real(folder);
    } else if (Files.exists(folder, NOFOLLOW_LINKS)) {
      return null;
    }
    Path above = resolve(parent(folder));
    return above == null ? null : above.resolve(folder.getFileName());
  }

  private static Path parent(Path path) {
    return Objects.requireNonNullElse(path.getParent(), path);
  }
}
