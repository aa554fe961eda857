package dev.lungo.safety.secret;

import static dev.lungo.safety.secret.Regexes.matches;

import dev.lungo.safety.secret.SensitiveNames.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the passwords in a text that is known to be a settings file. In other text, a capitalised
 * word or a phrase after "password" is usually a type or a label, so {@link Literal} rejects it.
 */
final class SettingsPasswords {
  private static final int LONGEST_LINE = 2000;
  private static final List<String> STEMS =
      List.of("ass", "ASS", "pw", "Pw", "PW", "psk", "ecret", "ECRET");

  private SettingsPasswords() {}

  /** Compiled on first use. */
  private static final class Patterns {
    /** Each pattern has the name in its first group and the value in its last. */
    static final List<Pattern> FORMS =
        List.of(
            Pattern.compile(
                "(?<![\\w.-])([\\w.-]++)\"?(?: value)? *+[:=] *+(?=([\"'])(.*?)(?<!\\\\)\\2)"),
            Pattern.compile("(?:<|name=\")([\\w.-]++)\"?>([^<]++)</"),
            Pattern.compile(
                "^[ \t]*+(?:- \"?)?([\\w.-]++)[ \t]*+[:=][ \t]*+([^\"'&*!|>\\[{#].*?)\"?(?: +#.*| *)$"));
  }

  static List<SecretSpan> in(String text) {
    List<SecretSpan> found = new ArrayList<>();
    int start = 0;
    for (String line : text.split("\n", -1)) {
      if (line.length() <= LONGEST_LINE && mayBeIn(line)) {
        for (Pattern form : Patterns.FORMS) {
          Matcher match = form.matcher(line.stripTrailing());
          int last = match.groupCount();
          while (match.find()) {
            int from = start + match.start(last);
            if (isPassword(match.group(1), match.group(last))
                && !StandIns.repeatsUserName(text, from, match.group(last))) {
              String name = NamedValues.shortName(match.group(1));
              found.add(SecretSpan.of(text, from, start + match.end(last), name));
            }
          }
        }
      }
      start += line.length() + 1;
    }
    return found;
  }

  /** A quick test for a part of a sensitive name. */
  static boolean mayBeIn(String text) {
    return STEMS.stream().anyMatch(text::contains);
  }

  /** Under a name such as {@code pass}, a short value is more often a count or a switch. */
  private static boolean isShortPassword(String name, String value) {
    return matches(name, "(?i).*passw(or)?d") && matches(value, "[!-~]{4,}");
  }

  private static boolean isPassword(String name, String value) {
    // A secret in lower case without spaces is usually the name of one in a secret store.
    boolean sensitive =
        SensitiveNames.of(name) == Kind.PASSWORD
            || (matches(name, "(?i).*secret") && !matches(value, "[a-z\\d_./-]+|[A-Z\\d_]+"));
    return sensitive
        && (value.length() >= Literal.SHORTEST || isShortPassword(name, value))
        && !matches(value, ".*(\\w\\.\\w+[(.\\[]|\\w\\([\"']|[,.:\\\\]$).*|(var|local|each)\\..*")
        && !StandIns.isExample(value);
  }
}
