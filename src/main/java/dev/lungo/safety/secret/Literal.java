package dev.lungo.safety.secret;

import dev.lungo.safety.secret.SensitiveNames.Kind;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The value that follows a sensitive name in some text. Whether it is a secret depends on three
 * things: what the name says, what the value looks like, and how surely the place assigns it.
 */
record Literal(int start, String value, boolean quoted, Place place) {
  static final Literal NONE = new Literal(0, "", false, Place.NEARBY);

  private static final int LONGEST = 8192;

  /** How surely the value belongs to the name and is data, not code or prose. */
  enum Place {
    /** It only follows the name. Only a random value counts. */
    NEARBY,
    /** It is assigned inside a longer line. A plain word does not count. */
    INLINE,
    /** The line holds only the name and the value, as in a configuration file. */
    LINE
  }

  /** Compiled on first use. */
  private static final class Patterns {
    /** A quote, which may have a prefix as in {@code b"x"}, or be escaped inside JSON. */
    static final Pattern OPENING =
        Pattern.compile("(?:[bruL@](?=[\"']))?(\\\\*+(?:\"\"\"|[\"'`]))");

    /** The scheme of an HTTP Authorization header. */
    static final Pattern SCHEME = Pattern.compile("(?i)(?:Bearer|Basic|Token|ApiKey|Bot) ");

    /** A value without quotes ends at a space, a closing tag or the next field of its line. */
    static final Pattern BARE_END =
        Pattern.compile(
            "[\\s\"'`\\\\\\e]|</|]]>|[;&,][A-Za-z_][\\w.-]{1,30}(?: \\w{1,20})?=|&amp;|[,;)}\\]]{1,4}(?=[\\s\"'`\\\\]|$)|\\.(?=\\s|$)|$");

    static final Pattern LINE_END = Pattern.compile("[ \t]*+(?:[\r\n#]|</|$)");

    /** The start of a call, an index, a generic type or a path through objects. */
    static final Pattern CODE =
        Pattern.compile("[(\\[{&*!@:$+-]{0,3}+([A-Za-z_]\\w*+)(?:[?!]{0,2}[(\\[<{.]|::|->)");

    static final Pattern PUNCTUATION = Pattern.compile("[()\\[\\]{},;|<>]|&&");
    static final Pattern IDENTIFIER = Pattern.compile("[(\\[{&*!@:$+-]{0,3}+[A-Za-z_]\\w*+\\??");
    static final Pattern PASSPHRASE = Pattern.compile("[a-z]{3,12}(?: [a-z]{3,12}){3,23}");
  }

  /** Reads the value that starts at this index. */
  static Literal at(String text, int from, Place place) {
    int limit = Math.min(text.length(), from + LONGEST);
    Matcher opening = Patterns.OPENING.matcher(text).region(from, limit);
    String quote = opening.lookingAt() ? opening.group(1) : "";
    int start = quote.isEmpty() ? from : opening.end();
    Matcher scheme = Patterns.SCHEME.matcher(text).region(start, limit);
    start = scheme.lookingAt() ? scheme.end() : start;
    int end = start;
    if (quote.isEmpty()) {
      Matcher bareEnd = Patterns.BARE_END.matcher(text).region(start, limit);
      end = bareEnd.find() ? bareEnd.start() : limit;
    } else {
      while (end < limit && !text.startsWith(quote, end) && text.charAt(end) != '\n') {
        end = Math.min(limit, end + (text.charAt(end) == '\\' ? 2 : 1));
      }
    }
    int after = Math.min(limit, end + quote.length());
    boolean endsLine = Patterns.LINE_END.matcher(text).region(after, limit).lookingAt();
    String value = text.substring(start, end);
    // In code, a comma or a bracket follows a variable that is passed or assigned.
    boolean passed =
        quote.isEmpty()
            && text.startsWith(" ", from - 1)
            && end < limit
            && ",;)".indexOf(text.charAt(end)) >= 0;
    if (passed
        && value.matches("\\w+")
        && (value.length() < 16 || ValueShape.isMostlyWords(value))) {
      return NONE;
    }
    return new Literal(
        start, value, !quote.isEmpty(), place == Place.LINE && !endsLine ? Place.INLINE : place);
  }

  int end() {
    return start + value.length();
  }

  boolean isSecret(String name, Kind kind) {
    if (value.length() < 6
        || value.startsWith("-----")
        || (quoted ? isBetweenStrings() : isCode())) {
      return false;
    }
    boolean setting = name.equals(name.toUpperCase(Locale.ROOT));
    boolean likely;
    if (value.indexOf(' ') >= 0) {
      likely =
          kind == Kind.PASSWORD
              && (setting || name.contains("phrase"))
              && Patterns.PASSPHRASE.matcher(value).matches();
    } else {
      likely =
          switch (shape()) {
            case RANDOM -> value.length() >= shortestRandom(name, kind, setting);
            case MIXED -> place != Place.NEARBY && isChosenPassword(kind, setting);
            case WORD, NAME ->
                place == Place.LINE && kind == Kind.PASSWORD && isPlainPassword(name, setting);
          };
    }
    return likely && !name.contains(value) && !StandIns.isExample(value);
  }

  /** A string need not look as random as a bare word, which may be a name in code. */
  private ValueShape shape() {
    if (quoted && ValueShape.isJumbled(value)) {
      return ValueShape.RANDOM;
    }
    ValueShape shape = ValueShape.of(value);
    return shape == ValueShape.RANDOM && value.length() < 32 && ValueShape.isMostlyWords(value)
        ? ValueShape.MIXED
        : shape;
  }

  private int shortestRandom(String name, Kind kind, boolean setting) {
    return switch (kind) {
      case PASSWORD -> place == Place.NEARBY ? 8 : 6;
      case TOKEN -> place == Place.NEARBY ? 16 : 8;
      case KEY -> {
        if (setting && name.contains("_")) {
          yield 10;
        }
        // The key of a cache or of a stored object begins with a word, or is a number.
        boolean labelled = value.matches("[A-Za-z][a-z]{3,}[-_/:.].*|[\\d_-]+");
        yield labelled ? Integer.MAX_VALUE : place == Place.NEARBY ? 32 : 20;
      }
      case NONE -> Integer.MAX_VALUE;
    };
  }

  private boolean isChosenPassword(Kind kind, boolean setting) {
    long digits = value.chars().filter(Character::isDigit).count();
    boolean ascii = value.chars().allMatch(letter -> letter < 128);
    if (kind == Kind.PASSWORD) {
      return digits > 0 || (ascii && value.matches("[A-Za-z][\\w-]*[!@#$%^&*+][\\w!@#$%^&*+-]*"));
    }
    return digits > 1
        && ascii
        && value.length() >= 12
        && (kind == Kind.TOKEN || setting)
        && !value.matches(".*[/:@].*|[A-Z\\d_]+");
  }

  /**
   * Words count only where they cannot be a variable or a label. A label, as in a file of
   * translations, begins with a capital letter.
   */
  private boolean isPlainPassword(String name, boolean setting) {
    return setting
        ? value.matches("[A-Za-z]?[a-z][A-Za-z-]+|\\d+")
        : value.matches(quoted || name.contains(".") ? "[a-z-]+|\\d+" : "[a-z]+(-[a-z]+)*|\\d+");
  }

  /** Whether the opening quote really closed a string, as in {@code "token:"+value+"x"}. */
  private boolean isBetweenStrings() {
    return value.matches("[+,.)].*[+,.(:=]") || (value.contains("\\") && !isGeneratedWithSymbols());
  }

  private boolean isGeneratedWithSymbols() {
    return value.length() <= 128
        && ValueShape.isRandom(value)
        && !ValueShape.isMostlyWords(value)
        && value.chars().anyMatch(Character::isDigit)
        && !value.contains("://");
  }

  /** Whether a value without quotes is an expression or the name of a variable. */
  private boolean isCode() {
    if (Patterns.PUNCTUATION.matcher(value).find()
        && (place != Place.LINE || !isGeneratedWithSymbols())) {
      return true;
    }
    Matcher code = Patterns.CODE.matcher(value);
    if (code.lookingAt() && !onlyBeginsLikeCode(code.group(1), value.substring(code.end()))) {
      return true;
    }
    if (!Patterns.IDENTIFIER.matcher(value).matches()) {
      return false;
    } else if (SensitiveNames.wordsOf(value).stream().anyMatch(Literal::namesCredential)) {
      return !value.matches(".*\\d{2}.*"); // As in oauth2Token, but not in MySecret2024.
    }
    return !ValueShape.isRandom(value)
        && (!Character.isLetter(value.charAt(0)) || (value.contains("_") && place != Place.LINE));
  }

  /** A generated password may begin like code, and a chosen one may have a dot and a year. */
  private boolean onlyBeginsLikeCode(String first, String rest) {
    return (ValueShape.isRandom(first) && !ValueShape.isMostlyWords(value))
        || (ValueShape.isRandom(rest)
            && (first.length() <= 3 || (rest.length() >= 16 && !ValueShape.isMostlyWords(rest))))
        || (place == Place.LINE && value.matches("[A-Za-z.]+\\d{2,}[!#*]?"));
  }

  private static boolean namesCredential(String word) {
    return word.length() >= 5 && SensitiveNames.of(word) != Kind.NONE;
  }
}
