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
     * an attribute in a pattern, the old {@code try!}, signs that only macros use, lifetimes before
     * a trait or a closure, a bound on the unit type or on a function's, the dots of an assignment
     * to a struct's fields, and a block among constant arguments.
     */
    static final Pattern RUST =
        Pattern.compile(
            "unsafe(?= +(?:extern|static)\\b)|\\bsafe(?= +(?:fn|static)\\b)"
                + "|&(?=raw\\b(?!\\s+(?:const|mut)\\b))|#\\[(?:cfg|allow|expect)\\([^]\n]*\\)]|\\btry!|(?<!')~|\\$(?=\\s)"
                + "|'(?<=dyn ')\\w+ \\+|\\((?<=\\s\\()\\): [\\w:<>]+,?|for<[' \\w,]+> (?=\\|)"
                + "|,?\\s*\\.\\.(?=\\s*}\\s*=[^=>])|\\bfn(?<=where fn)\\([^)\n]*\\): [\\w:<>]+,?|\\{[^{}\n]*}(?<=::<\\{[^{}\n]{1,80}}), ?-?");

    /**
     * The attributes of an export, the type arguments of a template's tag, and a bound on {@code
     * infer}, the variance of a type parameter, and modifiers in combinations that the grammar
     * lacks.
     */
    static final Pattern SCRIPT =
        Pattern.compile(
            " (?<=['\"] )with \\{[^}\n]*}|<(?<=[\\w)]<)(?:[^<>`]{1,400}+|<[^<>`]{1,400}+>){1,9}+>(?=`)"
                + "| extends (?<=\\{infer \\w{1,30} extends )\\w+(?: \\| \\w+)*"
                + "| (?:(?<=abstract )override|(?<=static )accessor|(?<=keyof )readonly)(?= +[\\w#])"
                + "|\\b(?=in |out )(?<=[<,]\\s{0,40})(?:in out|in|out)(?= +\\w)"
                + "| (?<=import )source(?= \\w+ from)|\\b(?<=for \\(|for await \\()(?:await )?using(?= \\w+ of)");

    /** The type parameters of a call signature, which would attach to the line above. */
    static final Pattern TYPESCRIPT =
        Pattern.compile("<(?<=\n[ \t]{1,16}<)(?:[^<>\n]{1,200}+|<[^<>\n]{1,200}+>){1,9}+>(?=\\()");

    /** A type annotation before the dots of varargs. */
    static final Pattern JAVA = Pattern.compile("@\\w+ *(?=\\.\\.\\.)");
  }

  /** What a grammar should take for a name. */
  private static final class Names {
    /** A macro around a function's return type, as in {@code PyAPI_FUNC(int) f(void)}. */
    static final Pattern EXPORT_MACRO =
        Pattern.compile("(?m)^[A-Z]\\w*+ ?\\([\\w *]++\\)(?=\\s++[A-Z\\d_]*+[a-z]\\w*+ ?\\()");

    /** The first letter of a reserved word, in a place where it is just a name. */
    static final Pattern RUST =
        Pattern.compile("\\b(?=(?:str|char|bool|default|union|[uif]\\d+)![(\\[{])\\w");

    static final Pattern SCRIPT =
        Pattern.compile(
            "\\b(?=(?:abstract|accessor|in|any|string|number|boolean|symbol|object|unknown)\\??:"
                + "|(?:class|for)=|(?:using|unique|abstract)\\b(?!\\s+[\\w\\[#*])|(?:as|satisfies)\\s*[=:,;).])\\w");
  }

  /** What every parse sees. */
  static String bridge(Grammar grammar, String source) {
    return switch (grammar) {
      case BASH -> withoutPlainDollars(source);
      case C, CPP ->
          Names.EXPORT_MACRO
              .matcher(source)
              .replaceAll(found -> "_".repeat(found.group().length()));
      default -> source;
    };
  }

  /** What a syntax check tries next, if the real text has errors. */
  static String simplify(Grammar grammar, String source) {
    return switch (grammar) {
      // The text of JSX may hold an ampersand. In code, a bar is valid wherever that is.
      case JAVASCRIPT, TSX -> script(source).replace('&', '|');
      case TYPESCRIPT -> blank(Omitted.TYPESCRIPT, script(source));
      case RUST -> Names.RUST.matcher(blank(Omitted.RUST, source)).replaceAll("_");
      case JAVA -> blank(Omitted.JAVA, source);
      default -> source;
    };
  }

  private static String script(String source) {
    return Names.SCRIPT.matcher(blank(Omitted.SCRIPT, source)).replaceAll("_");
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
