package dev.lungo.platform.files;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Recognises files that hold secrets by their names. */
public final class SecretFiles {
  private static final Set<String> PUBLIC_WORDS =
      Set.of("example", "examples", "sample", "template", "tmpl", "tpl", "dist", "schema", "pub");
  private static final Set<String> LOGIN_FILES =
      Set.of(".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".git-credentials");
  private static final List<String> KEY_PREFIXES =
      List.of("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519");
  private static final List<String> KEY_SUFFIXES =
      List.of(".pem", ".key", ".p8", ".ppk", ".p12", ".pfx", ".jks", ".keystore");

  private static final Set<String> SOURCE_EXTENSIONS =
      Set.of(
          "ts tsx mts cts js jsx mjs cjs py rb php go rs java kt kts scala cs c h cpp swift dart ex exs vue md"
              .split(" ", -1));
  private static final Set<String> SETTINGS_EXTENSIONS =
      Set.of("properties", "tfvars", "tfstate", "ini", "conf", "cfg", "cnf");
  private static final List<String> SETTINGS_WORDS =
      List.of("application", "compose", "config", "credential", "database", "secret", "settings");

  private SecretFiles() {}

  /** What a file of secrets looks like inside. */
  public enum Kind {
    /** {@code NAME=value} lines, as in {@code .env}. */
    VARIABLES,
    /** Passwords and tokens among a program's other settings, as in {@code .npmrc}. */
    LOGINS,
    PRIVATE_KEY
  }

  /** Whether the file is one that holds secrets. Examples such as {@code .env.example} do not. */
  public static boolean holdsSecrets(Path file) {
    Path name = file.getFileName();
    return name != null && kind(name.toString()).isPresent();
  }

  /** The kind of secrets in a file of this name, if any. */
  public static Optional<Kind> kind(String fileName) {
    String name = fileName.toLowerCase(Locale.ROOT);
    Kind kind = null;
    if (isDotEnv(name) && !isSourceCode(name)) {
      kind = Kind.VARIABLES;
    } else if (LOGIN_FILES.contains(name)) {
      kind = Kind.LOGINS;
    } else if (isKey(name)) {
      kind = Kind.PRIVATE_KEY;
    }
    return kind == null || isPublic(name) ? Optional.empty() : Optional.of(kind);
  }

  /** Whether a file is source code by its extension, as {@code .env.ts} is. */
  public static boolean isSourceCode(String fileName) {
    return SOURCE_EXTENSIONS.contains(extension(fileName));
  }

  /** Whether a file of this name is likely to hold a program's settings, perhaps with passwords. */
  public static boolean isSettings(String fileName) {
    String extension = extension(fileName);
    return switch (extension) {
      case "yml", "yaml", "toml", "json", "xml" ->
          SETTINGS_WORDS.stream().anyMatch(fileName::contains);
      default -> SETTINGS_EXTENSIONS.contains(extension);
    };
  }

  private static String extension(String fileName) {
    return fileName.substring(fileName.lastIndexOf('.') + 1);
  }

  /** A line of such a file with only its variable's name left: {@code TOKEN=[secret:TOKEN]}. */
  public static String nameOnly(String line) {
    int equals = line.indexOf('=');
    String head = line.substring(0, Math.max(equals, 0));
    String name = head.strip().replaceFirst("^#?\\s*(export\\s+)?", "");
    String value = line.substring(equals + 1).strip();
    if (line.isBlank()) {
      return line;
    } else if (!name.matches("[A-Za-z_][\\w.-]{0,79}") || value.matches("=+[\"']?")) {
      return "[secret]";
    } else if (value.isEmpty()) { // Unless it is the padded last line of a key.
      return name.equals(name.toUpperCase(Locale.ROOT)) ? line : "[secret]";
    }
    return head + "=" + placeholder(name);
  }

  /** What the model sees in place of a secret. */
  public static String placeholder(String name) {
    return "[secret:" + name + "]";
  }

  private static boolean isDotEnv(String name) {
    return name.endsWith(".env")
        || name.equals(".dev.vars")
        || name.equals(".flaskenv")
        || name.startsWith(".envrc")
        || (name.startsWith(".env") && !Character.isLetter(name.charAt(4)));
  }

  private static boolean isKey(String name) {
    for (String prefix : KEY_PREFIXES) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    for (String suffix : KEY_SUFFIXES) {
      if (name.endsWith(suffix)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isPublic(String name) {
    for (String word : name.replace('-', '.').replace('_', '.').split("\\.")) {
      if (PUBLIC_WORDS.contains(word)) {
        return name.startsWith(".env") || name.endsWith(".env") || name.endsWith(word);
      }
    }
    return false;
  }
}
