package dev.lungo.safety.secret;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Recognises values that stand where a secret would, and are none. */
final class StandIns {
  /** Words with which people describe a credential, or make one up. */
  private static final Set<String> TELLING_WORDS =
      SensitiveNames.setOf(
          "password passwords passwd pass pwd pw passphrase secret secrets token tokens key keys"
              + " apikey credential credentials auth test testing foo bar baz foobar wrong invalid"
              + " example sample dummy fake valid bad mock change changeit replace todo insert here none null empty");

  /** Well-known default passwords, and the words that usually accompany the telling ones. */
  private static final Set<String> COMMON_WORDS =
      SensitiveNames.setOf(
          "my the a some new old me it not needed no super very top api access user username admin"
              + " root guest demo default dev development local localhost production staging db"
              + " database app postgres postgresql mysql mariadb mongo redis rabbitmq minio"
              + " minioadmin elastic ollama lm studio true false yes on off enabled disabled"
              + " required optional string str text value undefined nil boolean hidden abc xyz"
              + " verify prompt always never foobared qwerty letmein hunter hello world open sesame opensesame x sk");

  private static final List<String> MARKS =
      List.of("xxxx", "****", "...", "…", "changeme", "placeholder", "redacted", "your");

  /** The last is 1234567890 in Base64, as in the JWT that manuals show. */
  private static final List<String> EXAMPLE_MARKS =
      List.of(
          "example",
          "sample",
          "dummy",
          "fake",
          "123456",
          "abcdef",
          "abc123",
          "000000",
          "deadbeef",
          "xmjm0nty3odkw");

  private StandIns() {}

  /** Compiled on first use. */
  private static final class Patterns {
    /** A variable or template in one of the usual notations, or a pointer into a secret store. */
    static final Pattern REFERENCE =
        Pattern.compile(
            "(?s).*([$#%]\\{[\\w.: -]+.*}|\\{\\{.*}}|[$%]\\([\\w -]+.*\\)|\\{([a-zA-Z_][\\w.]*|\\d?)}|<%|\\[secret[:\\]]).*"
                + "|([$#]\\{|\\{\\{|\\$\\(|ENC[(\\[]|arn:|urn:|npm:|workspace:|vault:|env:).*"
                + "|<[\\w .:/|-]+>|\\[[\\w .-]+]|%\\w+%|@[\\w.]+@|__\\w+__|%[sdvq]");

    /** Data that often stands under a sensitive name, and is no credential. */
    static final Pattern OTHER_DATA =
        Pattern.compile(
            """
            (\\.{0,2}|~)/[a-z._-]{2,}(/.*)? | [A-Za-z]:\\\\.*          # a path
            | [\\w/.-]+\\.(pem|key|crt|json|ya?ml|txt|html?|[jt]sx?|py|rb|go|md|png|jpg|svg)
            | .*://.* | [a-z][\\w.-]*:\\d{2,5}                 # a URL or a host
            | .*\\w=\\w+&\\w+=.* | .*&(quot|lt|gt);.*                  # a query or HTML
            | [~^<>=v]*\\d+\\.[\\dx].* | [a-z]+\\.[\\w.-]+:[\\w.:-]+     # a version or a package
            | (\\w*(Ctrl|Cmd|Alt|Shift)\\w*\\+)+\\w+                   # a keyboard shortcut
            | .*(\\[(a-z|A-Z|0-9|\\^) | \\.[*+]\\) | \\\\[dsw][*+{]).*   # a regular expression
            | \\w*(Hmac|PBKDF)\\w*                                   # an algorithm
            | \\$(2[abxy]?|[156]|argon2\\w*)\\$.* | \\{(?!noop)[\\w@-]+}.*   # the hash of a password
            """,
            Pattern.COMMENTS);

    static final Pattern RESPELLED =
        Pattern.compile(
            "(?i)(my|super)?(p[a@4][s$5]{2}(w[o0]rd)?|[s$5][e3][ck]r[e3i]t)(1|12|123|1234)?!?");
  }

  /** Whether a value refers to a secret, asks for one, or is a well-known default. */
  static boolean isStandIn(String value) {
    if (isReference(value) || containsAny(value, MARKS)) {
      return true;
    }
    List<String> words = SensitiveNames.wordsOf(value);
    return value.chars().anyMatch(Character::isLetterOrDigit)
        && hasOnlyCountingDigits(value)
        && words.stream().allMatch(word -> isTelling(word) || COMMON_WORDS.contains(word));
  }

  /**
   * Whether a value that was found in some text is a stand-in, an example from a test or a manual,
   * or another kind of data. A value from the user's own secret files is not given this benefit.
   */
  static boolean isExample(String written) {
    String value = withoutEncoding(written);
    return isStandIn(value)
        || value.chars().filter(letter -> letter < 128 && Character.isLetterOrDigit(letter)).count()
                * 2
            <= value.length()
        || containsAny(value, EXAMPLE_MARKS)
        || value.chars().distinct().count() < 4
        || (value.length() <= 200 && Patterns.OTHER_DATA.matcher(value).matches())
        || Patterns.RESPELLED
            .matcher(ValueEncodings.percentDecoded(written).replace(" ", ""))
            .matches()
        || (!ValueShape.isRandom(value)
            && hasOnlyCountingDigits(value)
            && SensitiveNames.wordsOf(value).stream().anyMatch(StandIns::isTelling));
  }

  /**
   * The value with spaces for its URL escapes, or the password if it is {@code user:password} in
   * Base64.
   */
  private static String withoutEncoding(String value) {
    if (value.length() % 4 == 0 && value.matches("[A-Za-z0-9+/]{8,200}={0,2}")) {
      String login = new String(Base64.getDecoder().decode(value), ISO_8859_1);
      if (login.matches("[\\w@.-]*:[ -~]*")) {
        return login.substring(login.indexOf(':') + 1);
      }
    }
    return value.replaceAll("%[0-7][\\dA-F]|%[89A-F][\\dA-F](?=%)", " ");
  }

  private static boolean isReference(String value) {
    boolean variable =
        value.startsWith("$") && value.matches("\\$([A-Z_][A-Z_\\d]*|[a-zA-Z_.:]+\\d?)");
    return variable || (value.length() <= 200 && Patterns.REFERENCE.matcher(value).matches());
  }

  private static boolean isTelling(String word) {
    return TELLING_WORDS.contains(word)
        || word.contains("password")
        || word.contains("secret")
        || word.matches("test[a-z]{3,8}|[a-z]{2,8}(pass|pwd|token|key)");
  }

  /** Whether the digits, if any, are only one digit or the start of 1234567890. */
  private static boolean hasOnlyCountingDigits(String value) {
    StringBuilder digits = new StringBuilder();
    value
        .replaceAll("(?i)base64", "")
        .chars()
        .filter(Character::isDigit)
        .forEach(digits::appendCodePoint);
    return digits.length() <= 1 || "1234567890".contains(digits);
  }

  private static boolean containsAny(String value, List<String> marks) {
    String lower = value.toLowerCase(Locale.ROOT);
    return marks.stream().anyMatch(lower::contains);
  }
}
