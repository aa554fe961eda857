package dev.lungo.platform.git;

import dev.lungo.platform.files.Glob;
import dev.lungo.platform.files.HomeFolder;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.files.Workspace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.eclipse.jgit.errors.ConfigInvalidException;
import org.eclipse.jgit.lib.Config;

/** Reads the settings of git that change what it ignores or name a file, without running git. */
final class GitConfig {
  private static final int MAX_INCLUDE_DEPTH = 5;

  /** The settings whose value is a path, besides those that include another file. */
  private static final List<String> PATH_KEYS =
      List.of(
          "core.hooksPath",
          "core.excludesFile",
          "core.attributesFile",
          "commit.template",
          "http.sslCAInfo",
          "gpg.ssh.allowedSignersFile");

  private final Map<String, String> environment;
  private final ParsedFiles<Optional<Config>> files = new ParsedFiles<>(GitConfig::parse);

  record IgnoreSettings(Path excludesFile, boolean ignoreCase) {}

  GitConfig(Map<String, String> environment) {
    this.environment = environment;
  }

  /** The settings of the repository at {@code top}. A later file overrides an earlier one. */
  IgnoreSettings of(Path top) {
    IgnoreSettings settings = new IgnoreSettings(userFolder(top).resolve("ignore"), false);
    for (Path path : settingsFiles(top)) {
      settings = apply(path, settings, top, 0);
    }
    return settings;
  }

  /** See {@link GitRepository#namedPaths}. */
  Map<Path, String> namedPaths(Path top) {
    Map<Path, String> named = new LinkedHashMap<>();
    settingsFiles(top).forEach(file -> addNamedPaths(file, top, named));
    return named;
  }

  private void addNamedPaths(Path file, Path top, Map<Path, String> named) {
    Optional<Config> parsed = files.get(file);
    if (parsed == null || parsed.isEmpty()) {
      return;
    }
    Config config = parsed.get();
    for (String key : PATH_KEYS) {
      String[] parts = key.split("\\.", -1);
      String value =
          config.getString(parts[0], parts.length > 2 ? parts[1] : null, parts[parts.length - 1]);
      if (value != null && !value.isEmpty()) {
        named.put(resolve(top, value).normalize(), key);
      }
    }
    for (String name : included(config, condition -> true)) {
      Path other = resolve(file.resolveSibling(""), name).normalize();
      if (named.put(other, "include.path") == null) {
        addNamedPaths(other, top, named);
      }
    }
  }

  private static List<String> included(Config config, Predicate<String> holds) {
    List<String> included = new ArrayList<>(List.of(config.getStringList("include", null, "path")));
    for (String condition : config.getSubsections("includeIf")) {
      if (holds.test(condition)) {
        included.addAll(List.of(config.getStringList("includeIf", condition, "path")));
      }
    }
    return included;
  }

  private Path userFolder(Path top) {
    String xdg = environment.getOrDefault("XDG_CONFIG_HOME", "");
    return resolve(top, xdg.isEmpty() ? "~/.config" : xdg).resolve("git");
  }

  private List<Path> settingsFiles(Path top) {
    List<Path> paths = new ArrayList<>();
    if (!environment.containsKey("GIT_CONFIG_NOSYSTEM")) {
      paths.add(resolve(top, environment.getOrDefault("GIT_CONFIG_SYSTEM", "/etc/gitconfig")));
    }
    String global = environment.get("GIT_CONFIG_GLOBAL");
    if (global == null) {
      paths.add(userFolder(top).resolve("config"));
    }
    paths.add(resolve(top, global == null ? "~/.gitconfig" : global));
    paths.add(GitRepository.commonFolder(top).resolve("config"));
    paths.add(GitRepository.gitFolder(top).resolve("config.worktree"));
    return paths;
  }

  private IgnoreSettings apply(Path file, IgnoreSettings before, Path top, int depth) {
    Optional<Config> parsed = depth > MAX_INCLUDE_DEPTH ? null : files.get(file);
    if (parsed == null || parsed.isEmpty()) {
      return before;
    }
    Config config = parsed.get();
    try {
      String excludes = config.getString("core", null, "excludesFile");
      IgnoreSettings settings =
          new IgnoreSettings(
              excludes == null ? before.excludesFile() : resolve(top, excludes),
              config.getBoolean("core", "ignoreCase", before.ignoreCase()));
      Path folder = file.resolveSibling("");
      for (String name : included(config, condition -> holds(condition, folder, top))) {
        settings = apply(resolve(folder, name), settings, top, depth + 1);
      }
      return settings;
    } catch (IllegalArgumentException badValue) {
      return before;
    }
  }

  /** Whether the condition of an {@code includeIf} holds. Only {@code gitdir} is understood. */
  private boolean holds(String condition, Path folder, Path top) {
    String[] parts = condition.split(":", 2);
    if (parts.length < 2 || !parts[0].startsWith("gitdir")) {
      return false;
    }
    String pattern =
        parts[1].matches("[~.]?/.*")
            ? Workspace.slashed(resolve(folder, parts[1]).normalize())
            : "**/" + parts[1].replaceFirst("/$", "");
    pattern += parts[1].endsWith("/") ? "/**" : "";
    String path = Workspace.slashed(GitRepository.gitFolder(top)).replaceFirst("^/", "");
    return parts[0].endsWith("/i")
        ? new Glob(pattern.toLowerCase(Locale.ROOT)).matches(path.toLowerCase(Locale.ROOT))
        : new Glob(pattern).matches(path);
  }

  private Path resolve(Path base, String name) {
    return base.resolve(HomeFolder.expand(name, Path.of(environment.getOrDefault("HOME", "/"))));
  }

  /** Empty if the file is broken or cannot matter, which spares most walks the loading of JGit. */
  private static Optional<Config> parse(byte[] bytes) {
    String text = TextFile.decode(bytes);
    String lower = text.toLowerCase(Locale.ROOT);
    if (Stream.of(
            "excludesfile",
            "ignorecase",
            "[include",
            "hookspath",
            "attributesfile",
            "template",
            "sslcainfo",
            "signersfile")
        .noneMatch(lower::contains)) {
      return Optional.empty();
    }
    try {
      Config config = new Config();
      config.fromText(text);
      return Optional.of(config);
    } catch (ConfigInvalidException broken) {
      return Optional.empty();
    }
  }
}
