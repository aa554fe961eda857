package dev.lungo.safety.secret;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Judges by its words whether a name, such as {@code spring.datasource.password}, {@code apiKey} or
 * {@code X-Auth-Token}, says that its value is a credential. The last word decides, so {@code
 * tokenCount} and {@code PASSWORD_FILE} are not sensitive.
 */
final class SensitiveNames {
  private static final Set<String> PASSWORDS =
      setOf("pass pwd pw passcode mnemonic phrase requirepass masterauth storepass keypass psk");
  private static final Set<String> TOKENS =
      setOf("secrets tokens credential credentials auth authorization bearer jwt pat");
  private static final Set<String> KEYS =
      setOf("key keys salt pepper pin sessionid jsessionid phpsessid");

  /** Words before "key" that leave no doubt. */
  private static final Set<String> SECRET_KEYS =
      setOf(
          "api secret access private signing encryption master license account app application"
              + " auth client shared subscription service admin hmac jwt session consumer");

  /** Words before "key" or "token" that make it an identifier or a public value. */
  private static final Set<String> PUBLIC_KEYS =
      setOf(
          "public pub publishable site sort cache foreign partition range hash row idempotency"
              + " socket websocket gpg host object routing next page continuation sync csrf xsrf"
              + " verify verification cancel cancellation eos bos pad start end");

  /** Last words that say which copy or encoding of the value this is, and are skipped. */
  private static final Set<String> QUALIFIERS =
      setOf(
          "value data b base hex str string text plain raw v prod production dev development"
              + " staging live test local default old new primary secondary confirmation");

  /** Last words of names whose values describe something, and give no access to it. */
  private static final Set<String> SETTINGS =
      setOf(
          "id ids name names model module path file dir folder host hostname domain region bucket"
              + " version sha commit revision digest checksum fingerprint tag image branch user"
              + " username email project arn length ttl enabled type url uri endpoint hash");

  private SensitiveNames() {}

  /** What a name says about its value. The later the kind, the less the value has to prove. */
  enum Kind {
    NONE,
    /** Often an ordinary word in code, as "key" is. Only a long random value is a secret. */
    KEY,
    /** A value that a program generated, such as a token or an API key. */
    TOKEN,
    /** A value that a person may have chosen. */
    PASSWORD
  }

  static Kind of(String name) {
    List<String> words = wordsOf(name);
    int last = words.size() - 1;
    while (last > 0 && QUALIFIERS.contains(words.get(last))) {
      last--;
    }
    String word = last < 0 ? "" : words.get(last);
    String before = last < 1 ? "" : words.get(last - 1);
    if (isPassword(word)) {
      return before.equals("hashed") || before.equals("encoded") ? Kind.NONE : Kind.PASSWORD;
    } else if (word.endsWith("token") && (PUBLIC_KEYS.contains(before) || isPublic(words))) {
      return Kind.NONE;
    } else if (isToken(word) || TOKENS.contains(word)) {
      return Kind.TOKEN;
    } else if (KEYS.contains(word)) {
      if (SECRET_KEYS.contains(before)) {
        return Kind.TOKEN;
      }
      return PUBLIC_KEYS.contains(before) || isPublic(words) ? Kind.NONE : Kind.KEY;
    }
    // A name such as GITHUB_TOKEN_CI or API_KEY_MAPS says what the credential is for at its end.
    boolean inside = isPassword(before) || isToken(before) || name.contains("API_KEY_");
    return inside && !SETTINGS.contains(word) ? Kind.KEY : Kind.NONE;
  }

  /** Whether a name says that its value is no credential, however random it looks. */
  static boolean isSetting(String name) {
    List<String> words = wordsOf(name);
    String last = words.isEmpty() ? "" : words.get(words.size() - 1);
    return of(name) == Kind.NONE && (SETTINGS.contains(last) || isPublic(words));
  }

  /** The runs of letters in a text, in lower case. A capital letter begins a new word. */
  static List<String> wordsOf(String text) {
    List<String> words = new ArrayList<>();
    for (int at = 0; at < text.length(); ) {
      int end = ValueShape.pieceEnd(text, at);
      if (Character.isLetter(text.charAt(at))) {
        words.add(text.substring(at, end).toLowerCase(Locale.ROOT));
      }
      at = end;
    }
    return words;
  }

  static Set<String> setOf(String words) {
    return Set.of(words.split(" ", -1));
  }

  private static boolean isPassword(String word) {
    return word.endsWith("password")
        || word.endsWith("passwd")
        || word.endsWith("passphrase")
        || PASSWORDS.contains(word);
  }

  private static boolean isToken(String word) {
    return word.endsWith("token")
        || word.endsWith("secret")
        || (word.endsWith("key") && SECRET_KEYS.contains(word.substring(0, word.length() - 3)));
  }

  private static boolean isPublic(List<String> words) {
    return words.contains("public");
  }
}
