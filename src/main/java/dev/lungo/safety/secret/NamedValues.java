package dev.lungo.safety.secret;

import static dev.lungo.safety.secret.Regexes.matches;
import static dev.lungo.safety.secret.Regexes.pattern;

import dev.lungo.safety.secret.Literal.Place;
import dev.lungo.safety.secret.SensitiveNames.Kind;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds literal values under sensitive names. It looks for the name first, and then tries the ways
 * in which configuration files, source code, command lines and protocols join a name to a value.
 * {@link Literal} reads the value and judges it.
 */
final class NamedValues {
  private static final int LONGEST_NAME = 100;

  /** How far a value may start from its name. */
  private static final int REACH = 300;

  /** Every name of interest holds one of these, in some letter case, or has one of the endings. */
  private static final boolean[] STEMS =
      filter("pas pwd _pw .pw sec tok key aut ede bea jwt psk sal pep ses phr mne ysq");

  /** An @ stands for the start of the name. */
  private static final boolean[] ENDINGS = filter("pat sid nid url gin ied @pw dpw tpw cli ion");

  private static final boolean[] IN_NAME = new boolean[128];

  static {
    for (char letter = 0; letter < IN_NAME.length; letter++) {
      IN_NAME[letter] = Character.isLetterOrDigit(letter) || "_.-".indexOf(letter) >= 0;
    }
  }

  private NamedValues() {}

  /** What may stand between a name and its value. Compiled on first use. */
  private static final class Separators {
    private static final String CLOSE = "(?:\\\\*+[\"'`])?";
    private static final String QUOTE = "(?=[a-zA-Z@]?\\\\*+[\"'`])";
    private static final String SIGN = "[ \t]*+(?:=>|[:?]?=(?![=~])|:(?!:)|<-)[ \t]*+";

    /** A line break, with the prefix that a numbered page, a search or a diff puts on a line. */
    private static final String BREAK =
        "\r?\n(?:\\d++[\t:-]|\\S*?[:-]\\d++[:-](?=[ \t<\"])|[+-])?[ \t]*+";

    /** {@code password: str = "x"}, {@code char key[] = "x"}, {@code var token string = "x"}. */
    static final Pattern TYPED =
        Pattern.compile("(?::? ?&?(?:'static )?[\\w.]++\\??|\\[\\d*+]) ?= ?" + QUOTE);

    /** {@code name = x}, {@code "name": x}, {@code ['name'] => x}, {@code ${NAME:-x}}. */
    static final Pattern ASSIGNED = Pattern.compile(CLOSE + "]?(?::-|" + SIGN + ")");

    /** The value is on the next line, as in a YAML block or a wrapped statement. */
    static final Pattern WRAPPED =
        Pattern.compile(CLOSE + SIGN + "(?:[|>][+-]?|[(\\\\\\[])?" + BREAK);

    /** {@code <name>x</name>}, {@code <entry key="name">x</entry>}. */
    static final Pattern ELEMENT =
        Pattern.compile("[\"']?(?: [\\w:]++=\"[^\"]*+\")*+>(?:<!\\[CDATA\\[|" + BREAK + ")?(?!<)");

    /** {@code setName("x")}, {@code define('NAME', 'x')}, {@code env.NAME || "x"}. */
    static final Pattern ARGUMENT =
        Pattern.compile(
            "(?:\\(|[\"'], ?(?:default=)?|"
                + CLOSE
                + "[)\\]]? (?:\\|\\||\\?\\?|\\?:|or|={2,3}) )"
                + QUOTE);

    /**
     * Names whose last argument is a password: {@code auth=("user", "x")}, {@code login(u, "x")}.
     */
    static final Pattern LOGIN_CALL =
        Pattern.compile(".*(uth|[lL]ogin|Credentials|Authentication|getConnection)");

    static final Pattern LOGIN =
        Pattern.compile(
            "(?: ?= ?)?\\((?:(?:\"[^\"\n]*+\"|'[^'\n]*+'|[\\w.]++),\\s*+){1,2}(?=[\"'][^\"'\n]*+[\"'][).])");

    /** The name and the value are two fields of one entry, often on separate lines. */
    static final Pattern PAIRED =
        Pattern.compile(
            "(?:</key>(?:"
                + BREAK
                + ")?<string>"
                + "|(?:\" \\{[^}]*?\\bdefault"
                + "|(?:[\"']?(?:,|: \\{)?|</[\\w-]++>)[ \t]*+(?:"
                + BREAK
                + ")?[<\"']?(?:Parameter|param-)?[vV]alue)"
                + "(?:>|[\"']?"
                + SIGN
                + "))");

    /** {@code --name x}, {@code ENV NAME x}, {@code IDENTIFIED BY 'x'}, "the name is x". */
    static final Pattern SPACED = Pattern.compile("[ \t]++(?:(?:is|to|BY|by):? )?");

    /** Programs that take a password after a one-letter flag. */
    static final Pattern PROGRAM = Pattern.compile("-?(curl|mysql\\w*|sshpass|login|redis-cli)");

    static final Pattern REDIS_FLAG = Pattern.compile("[^\n|;&]*? -a ");
    static final Pattern SHORT_FLAG =
        Pattern.compile(
            "(?:[^\n|;&-]++|-|(?<=\\\\)\n)*?(?<= )(?:-p ?|(?:-u ?|--user[ =])[\"']?[^\\s:]*+:)");
  }

  static void find(String text, List<SecretSpan> found) {
    int start = 0;
    int recent = 0;
    boolean hasStem = false;
    char[] letters = text.toCharArray();
    for (int at = 0; at <= letters.length; at++) {
      char letter = at < letters.length ? letters[at] : ' ';
      if (letter < IN_NAME.length && IN_NAME[letter]) {
        recent = roll(recent, letter);
        hasStem |= STEMS[recent];
        continue;
      }
      if ((hasStem || ENDINGS[recent])
          && at - start <= LONGEST_NAME
          && !text.startsWith("[secret:", start - 1)) {
        // Names inside a value are not looked at again.
        at = Math.max(at, findAfter(text, start, at, found));
      }
      start = at + 1;
      recent = 0;
      hasStem = false;
    }
  }

  /** Looks for the value of the name at this range. Returns how far to skip, or -1. */
  private static int findAfter(String text, int start, int end, List<SecretSpan> found) {
    String written = text.substring(text.startsWith("\\", start - 1) ? start + 1 : start, end);
    Kind kind = kindOf(written, text, start, end);
    Literal value = Literal.NONE;
    boolean call =
        (text.startsWith("(", end) || written.endsWith("uth"))
            && Separators.LOGIN_CALL.matcher(written).matches();
    int afterUser = call ? after(Separators.LOGIN, text, end) : -1;
    if (afterUser >= 0) {
      value = Literal.at(text, afterUser, Place.INLINE);
      kind = Kind.PASSWORD;
      written = "password";
    } else if (kind != Kind.NONE && !written.endsWith(".")) {
      value = valueAfter(text, start, end);
    } else if (text.startsWith(" ", end) && Separators.PROGRAM.matcher(written).matches()) {
      int at =
          after(
              written.endsWith("redis-cli") ? Separators.REDIS_FLAG : Separators.SHORT_FLAG,
              text,
              end);
      value = at < 0 ? value : Literal.at(text, at, Place.INLINE);
      kind = Kind.PASSWORD;
      written = "password";
    }
    if (!value.isSecret(written, kind)
        || StandIns.repeatsUserName(text, value.start(), value.value())) {
      // Reading a long run again for each name inside it would take too long.
      return !value.quoted() && value.value().length() > REACH ? value.end() - 1 : -1;
    }
    found.add(SecretSpan.of(text, value.start(), value.end(), shortName(written)));
    return value.end();
  }

  /** Some names say more, or less, in certain places. */
  private static Kind kindOf(String name, String text, int start, int end) {
    if (name.equalsIgnoreCase("identified")) {
      return Kind.PASSWORD; // As in SQL.
    } else if (matches(name, "(?i).*sonar[._]login")) {
      return Kind.TOKEN;
    } else if (text.startsWith("=", end)
        && (text.startsWith("ookie: ", start - 7) || text.startsWith("; ", start - 2))
        && matches(name, "(?i).*(session|\\.sid)")) {
      return Kind.KEY; // A session cookie.
    } else if (text.regionMatches(true, start - 7, "public ", 0, 7) || name.equals("salt")) {
      // The salt of one stored hash is public. An application's has a longer name.
      return Kind.NONE;
    } else if (name.equals("PASS") && isVerdict(text, start, end)) {
      return Kind.NONE;
    } else if (name.equalsIgnoreCase("key")) {
      // Inside a line of code or JSON, this is nearly always the key of a map or a cache.
      boolean parameter = text.startsWith("=", end) && !text.startsWith("=\"", end);
      return parameter || beginsLine(text, start) ? Kind.KEY : Kind.NONE;
    }
    return SensitiveNames.of(name);
  }

  /**
   * Test runners print {@code PASS:} before a test's name. A setting of that name is indented, as
   * in YAML, or its value is quoted.
   */
  private static boolean isVerdict(String text, int start, int end) {
    boolean indented = text.startsWith(" ", start - 1) && !text.startsWith("--- ", start - 4);
    return text.startsWith(": ", end)
        && end + 2 < text.length()
        && "\"'".indexOf(text.charAt(end + 2)) < 0
        && !indented
        && beginsLine(text, start);
  }

  private static Literal valueAfter(String text, int start, int end) {
    String name = text.substring(start, end);
    int at;
    if ((at = after(Separators.TYPED, text, end)) >= 0) {
      return Literal.at(text, at, Place.INLINE);
    } else if ((at = after(Separators.PAIRED, text, end)) >= 0) {
      return Literal.at(text, at, Place.INLINE);
    } else if ((at = after(Separators.WRAPPED, text, end)) >= 0) {
      return Literal.at(text, at, Place.NEARBY);
    } else if ((at = after(Separators.ARGUMENT, text, end)) >= 0) {
      boolean inList = text.startsWith(",", end + 1) && !text.startsWith("(", start - 2);
      boolean otherCall =
          text.startsWith("(", end) && !matches(name, "(?i)(.*\\.)?((set|with)\\w+|password)");
      return Literal.at(text, at, inList || otherCall ? Place.NEARBY : Place.INLINE);
    } else if ((at = after(Separators.ASSIGNED, text, end)) >= 0) {
      return Literal.at(text, at, placeOfAssignment(text, start, end, at));
    } else if ((at = after(Separators.ELEMENT, text, end)) >= 0) {
      return Literal.at(text, at, text.startsWith("<", start - 1) ? Place.LINE : Place.INLINE);
    } else if ((at = after(Separators.SPACED, text, end)) >= 0) {
      return afterSpace(text, start, name, at);
    }
    return Literal.NONE;
  }

  private static Literal afterSpace(String text, int start, String name, int at) {
    boolean sure =
        name.startsWith("-")
            || text.startsWith("ENV ", start - 4)
            || text.startsWith(" is ", start + name.length())
            || text.startsWith("'", at)
            || text.startsWith("\"", at);
    if (!sure && matches(name, ".*[a-z\\d][A-Z].*")) {
      return Literal.NONE; // It is a type, and what follows is the name of a variable.
    }
    boolean directive = beginsLine(text, start) && Character.isLowerCase(name.charAt(0));
    return Literal.at(text, at, sure || directive ? Place.INLINE : Place.NEARBY);
  }

  private static Place placeOfAssignment(String text, int start, int end, int value) {
    if (beginsLine(text, start)) {
      return Place.LINE;
    }
    boolean quoted = "\"'`\\".indexOf(text.charAt(value == text.length() ? end : value)) >= 0;
    boolean spacedEquals = text.startsWith(" =", end);
    return spacedEquals && !quoted ? Place.NEARBY : Place.INLINE;
  }

  /** Whether only indentation, a line number, a diff's sign or a keyword stands before an index. */
  private static boolean beginsLine(String text, int start) {
    int at = start;
    while (at > Math.max(0, start - REACH) && " \t".indexOf(text.charAt(at - 1)) >= 0) {
      at--;
    }
    return at == 0
        || "\n+-#0123456789".indexOf(text.charAt(at - 1)) >= 0
        || (text.charAt(at - 1) == ':' && at > 1 && Character.isDigit(text.charAt(at - 2)))
        || text.startsWith("export", at - 6)
        || text.startsWith("ENV", at - 3);
  }

  /** The index after the separator, if it stands here; otherwise -1. */
  private static int after(Pattern separator, String text, int at) {
    Matcher match = separator.matcher(text).region(at, Math.min(text.length(), at + REACH));
    return match.lookingAt() ? match.end() : -1;
  }

  /** The name for a placeholder: {@code password} for {@code -Dspring.datasource.password}. */
  static String shortName(String written) {
    String last = written.substring(written.lastIndexOf('.') + 1);
    return pattern("^[\\d-]*-(D(?=[a-z]))?").matcher(last).replaceFirst("");
  }

  private static boolean[] filter(String stems) {
    boolean[] filter = new boolean[1 << 15];
    for (String stem : stems.split(" ", -1)) {
      filter[roll(roll(roll(0, stem.charAt(0)), stem.charAt(1)), stem.charAt(2))] = true;
    }
    return filter;
  }

  /** Keeps five bits of each of the last three characters, which ignores their case. */
  private static int roll(int recent, char letter) {
    return (recent << 5 | (letter & 31)) & 0x7fff;
  }
}
