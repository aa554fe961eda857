package dev.lungo.platform.syntax;

import dev.lungo.platform.text.PlainText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds the syntax errors that a change introduces into a file. A grammar lags behind its language,
 * and a false alarm makes the model try to fix correct code. So where a grammar is unreliable, only
 * newly unbalanced brackets are reported.
 */
public final class SyntaxErrors {
  private static final int MAX_NAMED = 3;
  private static final int MAX_FOUND = 200;
  private static final int WIDTH = 80;
  private static final int MAX_LINE = 400;

  /**
   * These grammars reject much valid code, because of macros, conditional compilation or their age.
   */
  private static final Set<Grammar> UNRELIABLE =
      EnumSet.of(Grammar.C, Grammar.CPP, Grammar.KOTLIN, Grammar.C_SHARP);

  /**
   * Valid syntax that the other grammars do not know. If it is on the line of one error, the file's
   * other errors are unreliable too.
   */
  private static final Pattern UNSUPPORTED_SYNTAX =
      Pattern.compile(
          // Java, Go, TypeScript, Python, and the tags of a template.
          "^import module |\\b(?:super|this)\\(|\\bcase\\b.*[(_]"
              + "|\\binstanceof [\\w.]+\\(|\\.@\\w|\\bnew\\("
              + "|^import defer |^export type \\*|^export default function\\b.*;|\\bimport\\("
              + "|^(?:type|def|async def|class) \\w+\\[.*=|\\bt['\"]"
              + "|\\{%|<%|(?<![=$])\\{\\{-? ?[\\w.]+ ?(?:}}|\\|)");

  private SyntaxErrors() {}

  /**
   * One error.
   *
   * @param text the text of the line, which identifies the error even after lines have moved
   */
  private record ErrorLine(int line, String text, String missing) {
    String describe() {
      return "line "
          + line
          + (missing.isEmpty() ? "" : ", missing " + missing)
          + ": "
          + PlainText.line(text, WIDTH);
    }
  }

  private record ParseResult(List<ErrorLine> errors, boolean paired) {
    static final ParseResult VALID = new ParseResult(List.of(), true);
  }

  /** A line for each of the first few errors of {@code after} that {@code before} lacks. */
  public static List<String> broughtIn(
      Parsers parsers, Grammar grammar, String before, String after) {
    boolean unreliable =
        UNRELIABLE.contains(grammar) || hasImportTypes(after) || after.contains("@flow");
    if (grammar == Grammar.BASH || (unreliable && imbalance(after) == imbalance(before))) {
      return List.of(); // In a shell script even brackets need not pair up.
    }
    ParseResult now = parse(parsers, grammar, after);
    if (now.errors().isEmpty()) {
      return List.of();
    }
    ParseResult old = parse(parsers, grammar, before);
    // A bracket in a string or a comment can make a whole file seem unbalanced already.
    int growth = imbalance(after) - imbalance(before);
    boolean unpaired = !now.paired() && (growth > 0 || (growth < 0 && old.paired()));
    unreliable |=
        now.errors().stream().anyMatch(error -> UNSUPPORTED_SYNTAX.matcher(error.text()).find());
    if (!unpaired && (unreliable || now.errors().size() <= old.errors().size())) {
      return List.of();
    }
    List<String> known = new ArrayList<>(old.errors().stream().map(ErrorLine::text).toList());
    return now.errors().stream()
        .filter(error -> !known.remove(error.text()))
        .map(ErrorLine::describe)
        .distinct()
        .limit(MAX_NAMED)
        .toList();
  }

  /** TypeScript's {@code import("a").B<C>} causes false errors on many following lines. */
  private static boolean hasImportTypes(String source) {
    return source.contains(" import(\"") || source.contains(" import('");
  }

  private static ParseResult parse(Parsers parsers, Grammar grammar, String source) {
    if (!parsers.hasError(grammar, source)) {
      return ParseResult.VALID;
    }
    return parsers
        .parse(
            grammar,
            GrammarGaps.simplify(grammar, source),
            root -> root.hasError() ? examine(root, source) : ParseResult.VALID)
        .orElse(ParseResult.VALID);
  }

  /** A node without an error has balanced brackets, so only nodes with errors are visited. */
  private static ParseResult examine(SyntaxNode root, String source) {
    List<String> lines = List.of(source.split("\n", -1));
    List<ErrorLine> errors = new ArrayList<>();
    int[] open = new int[3];
    Deque<SyntaxNode> waiting = new ArrayDeque<>(List.of(root));
    while (!waiting.isEmpty() && errors.size() < MAX_FOUND) {
      SyntaxNode node = waiting.pop();
      List<SyntaxNode> children = node.children();
      List<SyntaxNode> withErrors = children.stream().filter(SyntaxNode::hasError).toList();
      for (SyntaxNode child : children) {
        if (!child.isNamed() && !child.isMissing()) {
          count(child.type(), open);
        }
      }
      for (int at = withErrors.size() - 1; at >= 0; at--) {
        waiting.push(withErrors.get(at));
      }
      if (withErrors.isEmpty()) {
        int line = node.isError() ? node.line() : node.endLine();
        errors.add(
            new ErrorLine(
                line,
                PlainText.line(lines.get(line - 1), MAX_LINE),
                node.isMissing() ? node.type() : ""));
      }
    }
    return new ParseResult(errors, !waiting.isEmpty() || Arrays.equals(open, new int[3]));
  }

  /** Counts unmatched brackets without the grammar, so also in strings and comments. */
  private static int imbalance(String source) {
    int[] open = new int[3];
    count(source, open);
    return Math.abs(open[0]) + Math.abs(open[1]) + Math.abs(open[2]);
  }

  private static void count(String text, int[] open) {
    for (int at = 0; at < text.length(); at++) {
      switch (text.charAt(at)) {
        case '(' -> open[0]++;
        case ')' -> open[0]--;
        case '[' -> open[1]++;
        case ']' -> open[1]--;
        case '{' -> open[2]++;
        case '}' -> open[2]--;
        default -> {}
      }
    }
  }
}
