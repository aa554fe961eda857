package dev.lungo.safety.secret;

import dev.lungo.platform.files.SecretFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the secrets in the text of a secret file. It finds more than the program that owns the file
 * would, because a line that is malformed or commented out can still hold a key.
 */
final class SecretFileParser {
  private static final Pattern ASSIGNMENT =
      Pattern.compile(
          "(?m)^[ \t]*+([#;]*+)[ \t]*+(?:export[ \t]++|//\\S*:(?=_))?([\\w.-]++)[ \t]*+(?:=|: )[ \t]*+");
  private static final Pattern NETRC = Pattern.compile("\\bpassword\\s++([^\\s=:]\\S*+)");

  private SecretFileParser() {}

  static List<Secret> read(String fileName, SecretFiles.Kind kind, String text) {
    return switch (kind) {
      case VARIABLES -> variables(text, false);
      case LOGINS -> logins(fileName, text);
      case PRIVATE_KEY -> key(fileName, text);
    };
  }

  private static List<Secret> variables(String text, boolean sensitiveOnly) {
    List<Secret> secrets = new ArrayList<>();
    Matcher assignment = ASSIGNMENT.matcher(text);
    while (assignment.find()) {
      String name = assignment.group(2);
      if (isSensitive(name) || !sensitiveOnly) {
        for (String value : values(text, assignment.end())) {
          for (Secret secret :
              value.matches("\\$\\{\\w+}") ? List.<Secret>of() : Secret.in(name, value)) {
            if (assignment.group(1).isEmpty()
                || isSensitive(name)
                || secret.strength() == Secret.Strength.RANDOM) {
              secrets.add(secret);
            }
          }
        }
      }
    }
    return secrets;
  }

  private static boolean isSensitive(String name) {
    return SensitiveNames.of(name) != SensitiveNames.Kind.NONE;
  }

  /** Each way in which a loader might read the value that starts here. */
  private static List<String> values(String text, int start) {
    int lineEnd = text.indexOf('\n', start);
    String line = text.substring(start, lineEnd < 0 ? text.length() : lineEnd).strip();
    if (line.isEmpty() || line.startsWith("# ")) {
      return List.of();
    }
    char quote = line.charAt(0);
    if ("\"'`".indexOf(quote) < 0) {
      return List.of(line.split("\\s#", 2)[0].strip());
    }
    int close = start + 1;
    while (close < text.length() && text.charAt(close) != quote) {
      close += quote == '"' && text.charAt(close) == '\\' ? 2 : 1;
    }
    if (close >= text.length()) {
      return List.of(line.substring(1));
    }
    String quoted = text.substring(start + 1, close);
    String unescaped = quoted.replace("\\n", "\n").replaceAll("\\\\(.)", "$1");
    // A quote that closes only on a later line may be a mistake, so both readings count.
    boolean stray = quoted.contains("\n") && !line.contains(" ");
    return stray ? List.of(quoted, line.substring(1)) : List.of(quoted, unescaped);
  }

  private static List<Secret> logins(String fileName, String text) {
    List<Secret> secrets = variables(text, true);
    NETRC
        .matcher(text)
        .results()
        .forEach(found -> secrets.addAll(Secret.in("password", found.group(1))));
    for (String line : text.lines().map(String::strip).toList()) {
      if (fileName.equals(".pgpass")) {
        // The password is the last field, in which a backslash escapes a colon or a backslash.
        String written = line.replaceFirst("^.*(?<!\\\\):", "");
        secrets.addAll(Secret.in("password", written));
        secrets.addAll(Secret.in("password", written.replaceAll("\\\\(.)", "$1")));
      } else if (line.contains("://") && line.contains("@")) {
        secrets.addAll(Secret.in("password", line.substring(line.indexOf('=') + 1)));
      }
    }
    return secrets;
  }

  /** A file with such a name may also hold only certificates, or a key with no PEM header. */
  private static List<Secret> key(String fileName, String text) {
    List<Secret> secrets = new ArrayList<>();
    for (SecretSpan body : PrivateKeys.in(text)) {
      secrets.add(new Secret(fileName, body.secret().value(), Secret.Strength.RANDOM));
    }
    if (!text.contains("-----BEGIN")) {
      text.lines()
          .map(String::strip)
          .filter(line -> line.matches("[!-~]{16,}") && ValueShape.isRandom(line))
          .forEach(line -> secrets.add(new Secret(fileName, line, Secret.Strength.RANDOM)));
    }
    return secrets;
  }
}
