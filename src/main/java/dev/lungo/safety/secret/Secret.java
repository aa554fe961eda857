package dev.lungo.safety.secret;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** A value to hide. Its strength says how easily it can be told from ordinary text. */
record Secret(String name, String value, Strength strength) {
  private static final int LONGEST_SIMPLE = 256;
  private static final List<String> SENSITIVE_ENDS =
      List.of(
          "KEY",
          "KEYS",
          "TOKEN",
          "PASS",
          "PWD",
          "_PW",
          "PHRASE",
          "MNEMONIC",
          "_PIN",
          "SALT",
          "AUTH",
          "AUTHORIZATION",
          "CREDENTIALS");
  private static final List<String> HARMLESS_ENDS =
      List.of("PATH", "FILE", "DIR", "URL", "NAME", "_ID", "LENGTH", "TTL", "ENABLED");
  private static final Set<String> COMMON_VALUES =
      Set.of(
          "true",
          "false",
          "localhost",
          "127.0.0.1",
          "0.0.0.0",
          "development",
          "production",
          "staging",
          "testing",
          "default",
          "postgres",
          "password",
          "secret",
          "changeme",
          "example",
          "ollama",
          "enabled",
          "disabled",
          "minioadmin",
          "lm-studio",
          "not-needed");

  /** Decides where a value is hidden. The stronger it is, the less context it needs. */
  enum Strength {
    /** Such as {@code 3000}: only after its name, and only where its file is being shown. */
    TRIVIAL,
    /**
     * Such as {@code us-east-1} or a password of {@code postgres}: wherever it follows its name.
     */
    WEAK,
    /** A value made of words: wherever it appears whole, or cut off. */
    WORDS,
    /** A random value: wherever a long enough part of it appears. */
    RANDOM
  }

  /** The secrets in one variable: its value, and those within it if it is a URL, a path or JSON. */
  static List<Secret> in(String name, String value) {
    if (value.isBlank()) {
      return List.of();
    } else if (!isComposite(name, value)) {
      return List.of(new Secret(name, value, strength(name, value)));
    }
    List<Secret> secrets = new ArrayList<>();
    int scheme = value.indexOf("://");
    int at = value.lastIndexOf('@');
    int colon = value.indexOf(':', scheme + 3);
    if (scheme > 0 && colon > 0 && colon < at - 1 && value.lastIndexOf('/', colon) == scheme + 2) {
      String password = value.substring(colon + 1, at);
      Strength strength = strength("PASSWORD", password);
      secrets.add(
          strength == Strength.WEAK
              ? new Secret(name, value.substring(scheme + 1, at + 1), Strength.WORDS)
              : new Secret(name, password, strength));
      String decoded = percentDecoded(password);
      if (!decoded.equals(password)) {
        secrets.add(new Secret(name, decoded, strength("PASSWORD", decoded)));
      }
    }
    String label = "";
    boolean slashed = value.length() <= LONGEST_SIMPLE || value.indexOf(' ') < 0;
    for (String piece :
        value.split(slashed ? "[\\s\"',;&?=:@{}\\\\/]+" : "[\\s\"',;&?=:@{}\\\\]+")) {
      if (isSensitive(label) && isAssigned(value, label, piece)) {
        secrets.add(new Secret(name, piece, strength(label, piece)));
      } else if (piece.length() >= 8 && isRandom(piece)) {
        secrets.add(new Secret(name, piece, Strength.RANDOM));
      }
      label = piece;
    }
    boolean local = value.contains("://localhost") || value.contains("://127.0.0.1");
    secrets.add(
        new Secret(name, value, local && secrets.isEmpty() ? Strength.TRIVIAL : Strength.WEAK));
    return secrets;
  }

  private static String percentDecoded(String text) {
    try {
      return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException notEncoded) {
      return text;
    }
  }

  private static boolean isAssigned(String text, String name, String value) {
    return text.length() <= LONGEST_SIMPLE
        && !value.isEmpty()
        && (text.contains(name + "=" + value)
            || text.replace(" ", "").contains(name + "\":\"" + value));
  }

  /**
   * Whether a value has parts, like a URL or JSON. Its ordinary parts must not be hidden in other
   * text.
   */
  private static boolean isComposite(String name, String value) {
    boolean structured =
        value.contains("://")
            || value.contains("-----BEGIN")
            || value.contains("\n")
            || value.startsWith("{\"");
    if (isSensitive(name)) {
      return structured || (value.length() > LONGEST_SIMPLE && value.contains(" "));
    }
    return structured
        || value.contains(" ")
        || value.contains(";")
        || value.startsWith("/")
        || (value.contains("/") && value.contains("."));
  }

  private static Strength strength(String name, String value) {
    boolean common = COMMON_VALUES.contains(value.toLowerCase(Locale.ROOT));
    if (isSensitive(name)) {
      if (common || value.length() < FragmentMatcher.SHORTEST) {
        return Strength.WEAK;
      }
      return isRandom(value) ? Strength.RANDOM : Strength.WORDS;
    } else if (value.length() >= 8 && isRandom(value)) {
      return Strength.RANDOM;
    } else if (value.length() >= 16 && value.indexOf('/') < 0) {
      return Strength.WORDS;
    }
    return common || value.length() < 6 ? Strength.TRIVIAL : Strength.WEAK;
  }

  /** Whether a variable's name says that its value is a credential. */
  static boolean isSensitive(String name) {
    String upper = name.toUpperCase(Locale.ROOT);
    int end = upper.length();
    while (end > 0 && !Character.isLetter(upper.charAt(end - 1))) {
      end--;
    }
    String stem = "_" + upper.substring(0, end);
    if (endsWithAny(stem, SENSITIVE_ENDS)) {
      return true;
    }
    boolean suggestive =
        stem.contains("SECRET")
            || stem.contains("PASSW")
            || stem.contains("_TOKEN_")
            || stem.contains("API_KEY");
    return suggestive && !endsWithAny(stem, HARMLESS_ENDS);
  }

  private static boolean endsWithAny(String name, List<String> ends) {
    for (String end : ends) {
      if (name.endsWith(end)) {
        return true;
      }
    }
    return false;
  }

  /** Whether some run of its letters and digits is neither a word, a date nor a small number. */
  static boolean isRandom(String text) {
    int length = 0;
    int digits = 0;
    int changes = 0;
    for (int at = 0; at < text.length(); at++) {
      char letter = text.charAt(at);
      if (!Character.isLetterOrDigit(letter)) {
        length = 0;
        digits = 0;
        changes = 0;
        continue;
      }
      char before = length++ == 0 ? letter : text.charAt(at - 1);
      digits = Character.isDigit(letter) ? digits + 1 : 0;
      if (Character.isDigit(letter) != Character.isDigit(before)) {
        changes += 3;
      } else if (Character.isUpperCase(letter) && Character.isLowerCase(before)) {
        changes += 2;
      }
      if ((changes >= 6 && length >= 5)
          || (changes > 0 && digits > 4)
          || digits > 10
          || length > 20) {
        return true;
      }
    }
    return false;
  }
}
