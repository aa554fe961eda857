package dev.lungo.platform.syntax;

import java.util.regex.Pattern;

/**
 * Rewrites valid syntax that a grammar lacks as syntax that it knows. Only the parser sees the
 * result. It has the same length, so every node still has its place in the real text.
 */
final class GrammarGaps {
  private GrammarGaps() {}

  /**
   * What each grammar is spared, because the code is as valid without it. Compiled on first use.
   */
  private static final class Omitted {
    /**
     * The safety of {@code extern} blocks and their items, a borrowed variable named {@code raw},
     * {@code cfg} in a pattern, the old {@code try!}, and signs that only macros use.
     */
    static final Pattern RUST =
        Pattern.compile(
            "unsafe(?= +(?:extern|static)\\b)|\\bsafe(?= +(?:fn|static)\\b)"
                + "|&(?=raw\\b(?!\\s+(?:const|mut)\\b))|#\\[cfg\\([^]\n]*\\)]|\\btry!|(?<!')~|\\$(?=\\s)");

    /**
     * The attributes of an export, the type arguments of a template's tag, and a bound on {@code
     * infer}.
     */
    static final Pattern SCRIPT =
        Pattern.compile(
            " (?<=['\"] )with \\{[^}\n]*}|<(?<=[\\w)]<)(?:[^<>`]{1,400}+|<[^<>`]{1,400}+>){1,9}+>(?=`)"
                + "| extends (?<=\\{infer \\w{1,30} extends )\\w+");

    /** A type annotation before the dots of varargs. */
    static final Pattern JAVA = Pattern.compile("@\\w+ *(?=\\.\\.\\.)");
  }

  static String bridge(Grammar grammar, String source) {
    return switch (grammar) {
      case BASH -> withoutPlainDollars(source);
      // The text of JSX may hold an ampersand. In code, a bar is valid wherever that is.
      case JAVASCRIPT, TSX -> blank(Omitted.SCRIPT, source).replace('&', '|');
      case TYPESCRIPT -> blank(Omitted.SCRIPT, source);
      case RUST -> blank(Omitted.RUST, source);
      case JAVA -> source.contains(" ...") ? blank(Omitted.JAVA, source) : source;
      default -> source;
    };
  }

  /** In {@code s/^3$/three/} the dollar sign starts no expansion, and stands for itself. */
  private static String withoutPlainDollars(String source) {
    char[] text = source.toCharArray();
    for (int at = 1; at < text.length - 1; at++) {
      if (text[at] == '$'
          && "/,.:%^+~]".indexOf(text[at + 1]) >= 0
          && "${#!".indexOf(text[at - 1]) < 0) {
        text[at] = '.';
      }
    }
    return new String(text);
  }

  private static String blank(Pattern pattern, String source) {
    return pattern.matcher(source).replaceAll(found -> found.group().replaceAll("[^\n]", " "));
  }
}
