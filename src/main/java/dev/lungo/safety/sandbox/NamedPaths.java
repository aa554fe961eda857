package dev.lungo.safety.sandbox;

import dev.lungo.platform.files.ProtectedPaths;
import dev.lungo.platform.git.GitRepository;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The paths that the user's variables and git's settings name. Where the sandbox would hide one
 * that builds need, it is shown after all. Any other is named if a command fails for lack of it.
 * They are read once, before the first command could change a setting.
 */
final class NamedPaths {
  /** Variables that say where programs, libraries or their settings are. */
  private static final String TOOLCHAIN =
      "(?!XDG_|GNUPG).*(HOME|ROOT|PREFIX|PATH|_ENV|_EXE)|(NVM|SDKMAN|ASDF|MISE|FNM)_\\w*DIR"
          + "|GIT_CONFIG_(GLOBAL|SYSTEM)|(PIP|UV)_CONFIG_FILE|(?i:npm_config_userconfig)|CC|CXX";

  private static final String CERTIFICATES = "(?i).*(CERT|CA_?(BUNDLE|INFO|FILE|PATH)).*";

  private final Map<Path, String> settings = new LinkedHashMap<>();
  private final List<Path> toolchains = new ArrayList<>();
  private final List<Path> files = new ArrayList<>();
  private final List<Path> gitSettings = new ArrayList<>();
  private final List<Path> gitCode = new ArrayList<>();

  NamedPaths(SandboxConfig config, Map<String, String> environment) {
    new TreeMap<>(environment)
        .forEach(
            (name, value) -> {
              for (String part : value.replace("unix://", "").split("[:=,;\\s]", 50)) {
                if (part.startsWith("/") && !name.matches("(OLD)?PWD|TE?MP(DIR)?|_")) {
                  add(Path.of(part), name, config);
                }
              }
            });
    GitRepository.namedPaths(GitRepository.rootOf(config.roots().get(0)), environment)
        .forEach((path, key) -> add(path, key, config));
  }

  /** Each path with the name of a setting that names it. */
  Map<Path, String> settings() {
    return settings;
  }

  /** What must be visible even in {@code /tmp} or {@code /run}, though not among credentials. */
  List<Path> toolchains() {
    return toolchains;
  }

  /** Certificates and files of git's, which must be visible even beside credentials. */
  List<Path> files() {
    return files;
  }

  /** Those of {@link #files} that can hold a token. */
  List<Path> gitSettings() {
    return gitSettings;
  }

  /** Where git takes hooks and further settings from, which no command may change. */
  List<Path> gitCode() {
    return gitCode;
  }

  private void add(Path path, String setting, SandboxConfig config) {
    Path real = MountPlan.real(path);
    if (real == null) {
      return;
    }
    settings.putIfAbsent(real, setting);
    boolean ofGit = setting.contains(".");
    if (setting.equals("include.path") || setting.equals("core.hooksPath")) {
      gitCode.add(path);
    }
    if (config.passesThroughWorkspaceLink(path)
        || config.roots().stream().anyMatch(path::startsWith)) {
      return; // A command could turn it into a link to anything.
    }
    if (Files.isRegularFile(real) && (ofGit || setting.matches(CERTIFICATES))) {
      if (!ProtectedPaths.holdsPrivateKey(real)) {
        files.addAll(List.of(real, path.normalize()));
        gitSettings.addAll(setting.equals("include.path") ? List.of(real) : List.of());
      }
    } else if (ofGit
        || setting.matches("SSL_CERT_DIR|\\w*CAPATH")
        || (setting.matches(TOOLCHAIN)
            && !real.toString().matches("/run/(secrets|credentials).*")
            && !setting.matches(".*(TOKEN|SECRET|PASSW|KEY|CREDENTIAL|CERT).*"))) {
      toolchains.addAll(List.of(real, path.normalize()));
    }
  }
}
