package dev.lungo.config;

import dev.lungo.platform.files.HomeFolder;
import java.io.File;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * The user's folders for lungo. They may not exist yet.
 *
 * @param config settings, keys, instructions, skills
 * @param data sessions, snapshots, history, trust
 * @param cache files that can be recreated
 */
public record Directories(Path home, Path config, Path data, Path cache) {

  /** The XDG directories, or everything under {@code LUNGO_HOME}. */
  public static Directories of(Map<String, String> environment) {
    Path home = folder(environment, "HOME").orElse(Path.of(System.getProperty("user.home")));
    String own = environment.getOrDefault("LUNGO_HOME", "");
    if (!own.isBlank()) {
      Path root = Path.of(HomeFolder.expand(own, home)).toAbsolutePath().normalize();
      return new Directories(home, root, root.resolve("data"), root.resolve("cache"));
    }
    return new Directories(
        home,
        folder(environment, "XDG_CONFIG_HOME").orElse(home.resolve(".config")).resolve("lungo"),
        folder(environment, "XDG_DATA_HOME").orElse(home.resolve(".local/share")).resolve("lungo"),
        folder(environment, "XDG_CACHE_HOME").orElse(home.resolve(".cache")).resolve("lungo"));
  }

  /** The user's {@code settings.json}. */
  public Path settingsFile() {
    return config.resolve("settings.json");
  }

  /**
   * Resolves a path that the user wrote. One that begins with {@code ~/} is in the home folder, and
   * any other is relative to {@code base}.
   */
  public Path resolve(Path base, String path) {
    return base.resolve(expand(path));
  }

  /** A path for the user to read, with {@code ~} for the home folder. */
  public String shorten(String path) {
    return path.startsWith(home + File.separator)
        ? "~" + path.substring(home.toString().length())
        : path;
  }

  /** Replaces a leading {@code ~} with the home folder, as a shell would. */
  public String expand(String word) {
    return HomeFolder.expand(word, home);
  }

  /**
   * A folder name for one workspace: its last name, so that people recognise it, and a hash of its
   * path.
   */
  public static String nameFor(Path workspace) {
    String path = workspace.toString();
    long hash = 0xcbf29ce484222325L; // FNV-1a: a MessageDigest would slow the start.
    StringBuilder name = new StringBuilder();
    for (int at = 0; at < path.length(); at++) {
      char letter = path.charAt(at);
      hash = (hash ^ letter) * 0x100000001b3L;
      if (letter == File.separatorChar) {
        name.setLength(0);
      } else if (name.length() < 40 && letter < 128 && Character.isLetterOrDigit(letter)) {
        name.append(letter);
      }
    }
    return name + "-" + Long.toHexString(hash);
  }

  private static Optional<Path> folder(Map<String, String> environment, String variable) {
    Path path = Path.of(environment.getOrDefault(variable, ""));
    return path.isAbsolute() ? Optional.of(path) : Optional.empty();
  }
}
