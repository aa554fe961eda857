package dev.lungo.platform.files;

import java.util.List;

/** The paths that both the sandbox and the permission check keep the model away from. */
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

  /** Paths in the home folder that hold credentials and nothing that a build needs. */
  public static final List<String> CREDENTIALS =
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
          ".claude/.credentials.json",
          ".claude.json",
          ".codex/auth.json",
          ".pi/agent/auth.json",
          ".gemini/oauth_creds.json",
          ".local/share/opencode/auth.json",
          ".local/share/keyrings",
          ".bash_history",
          ".zsh_history",
          ".mozilla",
          ".config/google-chrome",
          ".config/chromium",
          "Library/Keychains",
          "Library/Cookies",
          "Library/Application Support/Google/Chrome",
          "Library/Application Support/Firefox");

  /** Files in the home folder that mix logins with settings that builds need, such as mirrors. */
  public static final List<String> BUILD_LOGINS =
      List.of(
          ".npmrc",
          ".yarnrc.yml",
          ".m2/settings.xml",
          ".gradle/gradle.properties",
          ".config/pip/pip.conf",
          ".pip/pip.conf");

  private ProtectedPaths() {}
}
