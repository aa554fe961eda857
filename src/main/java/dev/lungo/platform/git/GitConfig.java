package dev.lungo.platform.git;

import dev.lungo.platform.files.Glob;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.files.Workspace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jgit.errors.ConfigInvalidException;
import org.eclipse.jgit.lib.Config;

/** Reads the two settings of git that change what it ignores, without running git. */
final class GitConfig {
  private static final int MAX_INCLUDE_DEPTH = 5;

  private final Map<String, String> environment;
  private final ParsedFiles<Optional<Config>> files = new ParsedFiles<>(GitConfig::parse);

  record IgnoreSettings(Path excludesFile, boolean ignoreCase) {}

  GitConfig(Map<String, String> environment) {
    this.environment = environment;
  }

  /** The settings of the repository at {@code top}. A later file overrides an earlier one. */
  IgnoreSettings of(Path top) {
    String xdg = environment.getOrDefault("XDG_CONFIG_HOME", "");
    Path user = resolve(top, xdg.isEmpty() ? "~/.config" : xdg).resolve("git");
    List<Path> paths = new ArrayList<>();
    if (!environment.containsKey("GIT_CONFIG_NOSYSTEM")) {
      paths.add(resolve(top, environment.getOrDefault("GIT_CONFIG_SYSTEM", "/etc/gitconfig")));
    }
    String global = environment.get("GIT_CONFIG_GLOBAL");
    if (global == null) {
      paths.add(user.resolve("config"));
    }
    paths.add(resolve(top, global == null ? "~/.gitconfig" : global));
    paths.add(GitRepository.commonFolder(top).resolve("config"));
    paths.add(GitRepository.gitFolder(top).resolve("config.worktree"));
    IgnoreSettings settings = new IgnoreSettings(user.resolve("ignore"), false);
    for (Path path : paths) {
      settings = apply(path, settings, top, 0);
    }
    return settings;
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
      List<String> included =
          new ArrayList<>(List.of(config.getStringList("include", null, "path")));
      for (String condition : config.getSubsections("includeIf")) {
        if (holds(condition, folder, top)) {
          included.addAll(List.of(config.getStringList("includeIf", condition, "path")));
        }
      }
      for (String name : included) {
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
    return name.startsWith("~/")
        ? Path.of(environment.getOrDefault("HOME", "/"), name.substring(2))
        : base.resolve(name);
  }

  /** Empty if the file is broken or cannot matter, which spares most walks the loading of JGit. */
  private static Optional<Config> parse(byte[] bytes) {
    String text = TextFile.decode(bytes);
    String lower = text.toLowerCase(Locale.ROOT);
    if (!lower.contains("excludesfile")
        && !lower.contains("ignorecase")
        && !lower.contains("[include")) {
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
