package dev.lungo.platform.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The paths that both the sandbox and the permission check keep the model away from. Each is listed
 * by its usual place, and found also where a variable, a link or the settings of ssh or git have
 * moved it.
 */
public final class ProtectedPaths {
  /** Names in a project that configure git, lungo or hooks, and so run code outside the sandbox. */
  public static final List<String> CONFIGURATION =
      List.of(".git", ".lungo", ".claude", ".agents", ".mcp.json", ".husky", ".githooks");

  /** Paths in the home folder that the user's shell, git or desktop runs code from. */
  public static final List<String> START_UP =
      List.of(
          ".bashrc",
          ".bash_profile",
          ".bash_login",
          ".profile",
          ".zshrc",
          ".zshenv",
          ".zprofile",
          ".gitconfig",
          ".config/git",
          ".config/fish",
          ".config/autostart",
          ".config/systemd",
          "Library/LaunchAgents");

  private static final List<String> CREDENTIALS =
      List.of(
          ".ssh",
          ".gnupg",
          ".aws",
          ".azure",
          ".kube",
          ".oci",
          ".docker/config.json",
          ".config/gcloud",
          ".config/gh",
          ".config/glab-cli",
          ".config/hub",
          ".config/doctl",
          ".config/rclone",
          ".config/op",
          ".config/sops",
          ".config/containers/auth.json",
          ".config/git/credentials",
          ".git-credentials",
          ".netrc",
          ".pgpass",
          ".my.cnf",
          ".pypirc",
          ".s3cfg",
          ".vault-token",
          ".password-store",
          ".terraform.d/credentials.tfrc.json",
          ".cargo/credentials",
          ".cargo/credentials.toml",
          ".gem/credentials",
          ".m2/settings-security.xml",
          ".cache/huggingface/token",
          ".cache/huggingface/stored_tokens",
          ".sbt/.credentials",
          ".ivy2/.credentials",
          ".pub-cache/credentials.json",
          ".claude/.credentials.json",
          ".claude.json",
          ".codex/auth.json",
          ".pi/agent/auth.json",
          ".gemini/oauth_creds.json",
          ".local/share/opencode/auth.json",
          ".local/share/keyrings",
          ".Xauthority",
          ".bash_history",
          ".zsh_history",
          ".mozilla",
          ".config/google-chrome",
          ".config/chromium",
          "Library/Keychains",
          "Library/Cookies",
          "Library/Application Support/Google/Chrome",
          "Library/Application Support/Firefox");

  private static final List<String> BUILD_LOGINS =
      List.of(
          ".npmrc",
          ".yarnrc.yml",
          ".m2/settings.xml",
          ".gradle/gradle.properties",
          ".config/pip/pip.conf",
          ".pip/pip.conf");

  /** A usual place in the home folder, then the variables that move it. */
  private static final String MOVES =
      """
      .config XDG_CONFIG_HOME
      .local/share XDG_DATA_HOME
      .cache XDG_CACHE_HOME
      .aws AWS_SHARED_CREDENTIALS_FILE AWS_CONFIG_FILE AWS_WEB_IDENTITY_TOKEN_FILE
      .azure AZURE_CONFIG_DIR
      .bash_history HISTFILE
      .cache/huggingface HF_HOME
      .cache/huggingface/token HF_TOKEN_PATH
      .cargo CARGO_HOME
      .claude CLAUDE_CONFIG_DIR
      .codex CODEX_HOME
      .config/containers/auth.json REGISTRY_AUTH_FILE
      .config/gcloud CLOUDSDK_CONFIG GOOGLE_APPLICATION_CREDENTIALS
      .config/gh GH_CONFIG_DIR
      .config/glab-cli GLAB_CONFIG_DIR
      .config/pip/pip.conf PIP_CONFIG_FILE
      .config/rclone RCLONE_CONFIG
      .config/sops SOPS_AGE_KEY_FILE
      .docker DOCKER_CONFIG
      .docker/config.json DOCKER_CERT_PATH
      .gitconfig GIT_CONFIG_GLOBAL
      .gnupg GNUPGHOME
      .gradle GRADLE_USER_HOME
      .kube KUBECONFIG
      .netrc NETRC
      .npmrc NPM_CONFIG_USERCONFIG npm_config_userconfig
      .password-store PASSWORD_STORE_DIR
      .pgpass PGPASSFILE
      .profile BASH_ENV ENV
      .Xauthority XAUTHORITY""";

  private static final int MAX_KEY_BYTES = 1 << 20;

  private ProtectedPaths() {}

  /** The files and folders that hold credentials and nothing that a build needs. */
  public static List<Path> credentials(Path home, Map<String, String> environment) {
    List<Path> stores = locate(CREDENTIALS, home, environment);
    List<Path> elsewhere = new ArrayList<>();
    for (String folder :
        List.of(".ssh", ".aws", ".kube")) { // A repository of dot files may hold them.
      entries(home.resolve(folder)).stream().filter(Files::isSymbolicLink).forEach(elsewhere::add);
    }
    for (String line : text(home.resolve(".ssh/config")).split("\n", -1)) {
      String setting = line.strip();
      if (setting.regionMatches(true, 0, "IdentityFile", 0, 12)) {
        String name = setting.substring(12).replaceAll("^[\\s=]+|[\"\0]", "");
        elsewhere.add(home.resolve(name.replaceFirst("^(~|%d)/", "")));
      }
    }
    String[] gitStore = text(home.resolve(".gitconfig")).split("store --file", 2);
    if (gitStore.length == 2) {
      String name = gitStore[1].lines().findFirst().orElse("").replaceAll("^[\\s=]+|[\"'\0]", "");
      elsewhere.add(home.resolve(name.strip().replaceFirst("^(~|\\$HOME)/", "")));
    }
    elsewhere.removeIf(path -> path.endsWith(".ssh/config") || isPublic(path) || path.equals(home));
    stores.addAll(elsewhere);
    return stores;
  }

  /** The files that mix logins with settings that builds need, such as mirrors. */
  public static List<Path> buildLogins(Path home, Map<String, String> environment) {
    List<Path> files = locate(BUILD_LOGINS, home, environment);
    gradleHomeOptions(environment)
        .forEach(folder -> files.add(home.resolve(folder).resolve("gradle.properties")));
    return files;
  }

  /** The folders that {@code GRADLE_OPTS} names as Gradle's home. */
  public static List<String> gradleHomeOptions(Map<String, String> environment) {
    List<String> parts =
        List.of(environment.getOrDefault("GRADLE_OPTS", "").split("-Dgradle\\.user\\.home=", -1));
    return parts.stream().skip(1).map(rest -> rest.split(" ", 2)[0].replace("\"", "")).toList();
  }

  /** The paths that the user's shell, git or desktop runs code from. */
  public static List<Path> startUp(Path home, Map<String, String> environment) {
    List<Path> paths = locate(START_UP, home, environment);
    String zsh = environment.getOrDefault("ZDOTDIR", "");
    for (String name : START_UP) {
      if (zsh.startsWith("/") && name.startsWith(".z")) {
        paths.add(Path.of(zsh, name));
      }
    }
    return paths;
  }

  /** The files among ssh's keys that are no secret: public keys, and the keys of known hosts. */
  public static List<Path> publicFiles(Path home) {
    return entries(home.resolve(".ssh")).stream().filter(ProtectedPaths::isPublic).toList();
  }

  /** Whether the start of a file has a private key in PEM's or OpenSSH's format. */
  public static boolean holdsPrivateKey(Path file) {
    return text(file).contains("PRIVATE KEY");
  }

  private static boolean isPublic(Path file) {
    String name = String.valueOf(file.getFileName());
    return (name.endsWith(".pub")
            || name.startsWith("known_hosts")
            || name.equals("allowed_signers"))
        && Files.isRegularFile(file)
        && !holdsPrivateKey(file);
  }

  private static List<Path> locate(List<String> names, Path home, Map<String, String> environment) {
    List<Path> paths = new ArrayList<>();
    names.forEach(name -> paths.add(home.resolve(name)));
    for (String move : MOVES.split("\n", -1)) {
      String[] words = move.split(" ", -1);
      for (int at = 1; at < words.length; at++) {
        for (String place : environment.getOrDefault(words[at], "").split(":", -1)) {
          for (String name :
              place.startsWith("/") && !place.startsWith("/dev/") ? names : List.<String>of()) {
            if (name.equals(words[0]) || name.startsWith(words[0] + "/")) {
              paths.add(Path.of(place + name.substring(words[0].length())));
            }
          }
        }
      }
    }
    return paths;
  }

  static List<Path> entries(Path folder) {
    String[] names = Objects.requireNonNullElse(folder.toFile().list(), new String[0]);
    return Arrays.stream(names).map(folder::resolve).toList();
  }

  private static String text(Path file) {
    try (InputStream in =
        file.toFile().isFile() ? Files.newInputStream(file) : InputStream.nullInputStream()) {
      return new String(in.readNBytes(MAX_KEY_BYTES), ISO_8859_1);
    } catch (IOException unreadable) {
      return "";
    }
  }
}
