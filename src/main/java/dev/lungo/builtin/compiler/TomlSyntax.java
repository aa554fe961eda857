package dev.lungo.builtin.compiler;

import com.fasterxml.jackson.dataformat.toml.TomlFactory;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks TOML with Jackson's parser, which reads the whole text as soon as it is created. */
final class TomlSyntax {
  private TomlSyntax() {}

  static Optional<SyntaxProblem> check(String text) throws IOException {
    Optional<SyntaxProblem> problem = parse(text);
    return problem.isPresent() ? parse(joinInlineTables(withOldValues(text))) : problem;
  }

  /** TOML 1.1 has times without seconds and two more escapes, which the parser does not know. */
  private static String withOldValues(String text) {
    return text.replaceAll("(?<=[=,\\[T ])\\d\\d:\\d\\d(?![:\\d])", "$0:00")
        .replaceAll("(?<!\\\\)\\\\(e|x\\p{XDigit}{2})", "\\\\t");
  }

  private static Optional<SyntaxProblem> parse(String text) throws IOException {
    return JsonSyntax.parse(() -> new TomlFactory().createParser(text).close());
  }

  /**
   * TOML 1.1 lets an inline table span lines and end with a comma, which the parser does not know.
   * This puts each on one line. Its line ends follow that line, so later lines keep their numbers.
   */
  private static String joinInlineTables(String text) {
    Matcher tokens =
        Pattern.compile(
                "(?s)\"{3}(?:[^\"\\\\]++|\\\\.|\"(?!\"\"))*+\"{3,5}|'{3}.*?'{3,5}"
                    + "|\"(?:[^\"\\\\\n]++|\\\\.)*+\"|'[^'\n]*'|#[^\n]*|,(?=(?:\\s|#[^\n]*+)*+})|[{}\n]")
            .matcher(text);
    StringBuilder joined = new StringBuilder();
    int depth = 0;
    int owed = 0;
    while (tokens.find()) {
      String token = tokens.group();
      depth += token.equals("{") ? 1 : token.equals("}") ? -1 : 0;
      boolean dropped = depth > 0 && "\n#,".indexOf(token.charAt(0)) >= 0;
      tokens.appendReplacement(joined, dropped ? " " : "$0");
      if (token.equals("\n")) {
        joined.append(dropped ? "" : "\n".repeat(owed));
        owed = dropped ? owed + 1 : 0;
      }
    }
    return tokens.appendTail(joined).toString();
  }
}
