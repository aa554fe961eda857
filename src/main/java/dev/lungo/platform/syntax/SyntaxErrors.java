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
 * Finds the syntax errors that a change brings into a file. A grammar lags behind its language, and
 * a false alarm sends a model off to mend sound code; so where a grammar is not to be trusted, only
 * brackets that no longer pair up count.
 */
public final class SyntaxErrors {
  private static final int MOST_NAMED = 3;
  private static final int MOST_FOUND = 200;
  private static final int WIDTH = 80;
  private static final int LONGEST_LINE = 400;

  /** Macros, conditional compilation or an old grammar make errors of much sound code in these. */
  private static final Set<Grammar> DOUBTFUL =
      EnumSet.of(Grammar.C, Grammar.CPP, Grammar.KOTLIN, Grammar.C_SHARP);

  /** Sound syntax that the other grammars lack, on the line of an error. It upsets others too. */
  private static final Pattern GAPS =
      Pattern.compile(
          // Java, TypeScript, Python.
          "^import module |\\b(?:super|this)\\(|\\bcase\\b.*[(_]"
              + "|^import defer |^export type \\*|^export default function\\b.*;|\\bimport\\(|<(?:in|out) "
              + "|^(?:type|def|async def|class) \\w+\\[.*=|\\bt['\"]");

  private SyntaxErrors() {}

  /**
   * One error.
   *
   * @param text the line, which is how an error is known again after lines have moved
   */
  private record Fault(int line, String text, String missing) {
    String describe() {
      return "line "
          + line
          + (missing.isEmpty() ? "" : ", missing " + missing)
          + ": "
          + PlainText.line(text, WIDTH);
    }
  }

  private record Verdict(List<Fault> faults, boolean paired) {
    static final Verdict SOUND = new Verdict(List.of(), true);
  }

  /** A line for each of the first few errors of {@code after} that {@code before} lacks. */
  public static List<String> broughtIn(
      Parsers parsers, Grammar grammar, String before, String after) {
    boolean doubtful = DOUBTFUL.contains(grammar) || hasImportTypes(after);
    boolean lopsided = imbalance(after) > imbalance(before);
    if (grammar == Grammar.BASH || (doubtful && !lopsided)) {
      return List.of(); // In a shell script even brackets need not pair up.
    }
    Verdict now = judge(parsers, grammar, after);
    if (now.faults().isEmpty()) {
      return List.of();
    }
    Verdict old = judge(parsers, grammar, before);
    boolean unpaired = lopsided && !now.paired();
    doubtful |= now.faults().stream().anyMatch(fault -> GAPS.matcher(fault.text()).find());
    if (!unpaired && (doubtful || now.faults().size() <= old.faults().size())) {
      return List.of();
    }
    List<String> known = new ArrayList<>(old.faults().stream().map(Fault::text).toList());
    return now.faults().stream()
        .filter(fault -> !known.remove(fault.text()))
        .map(Fault::describe)
        .distinct()
        .limit(MOST_NAMED)
        .toList();
  }

  /** TypeScript's {@code import("a").B<C>} throws its grammar off for many lines. */
  private static boolean hasImportTypes(String source) {
    return source.contains(" import(\"") || source.contains(" import('");
  }

  private static Verdict judge(Parsers parsers, Grammar grammar, String source) {
    return parsers
        .parse(grammar, source, root -> root.hasError() ? examine(root, source) : Verdict.SOUND)
        .orElse(Verdict.SOUND);
  }

  /** A node without an error pairs its own brackets, so only the others are entered. */
  private static Verdict examine(SyntaxNode root, String source) {
    List<String> lines = List.of(source.split("\n", -1));
    List<Fault> faults = new ArrayList<>();
    int[] open = new int[3];
    Deque<SyntaxNode> waiting = new ArrayDeque<>(List.of(root));
    while (!waiting.isEmpty() && faults.size() < MOST_FOUND) {
      SyntaxNode node = waiting.pop();
      List<SyntaxNode> children = node.children();
      List<SyntaxNode> faulty = children.stream().filter(SyntaxNode::hasError).toList();
      for (SyntaxNode child : children) {
        if (!child.isNamed() && !child.isMissing()) {
          count(child.type(), open);
        }
      }
      for (int at = faulty.size() - 1; at >= 0; at--) {
        waiting.push(faulty.get(at));
      }
      if (faulty.isEmpty()) {
        int line = node.isError() ? node.line() : node.endLine();
        faults.add(
            new Fault(
                line,
                PlainText.line(lines.get(line - 1), LONGEST_LINE),
                node.isMissing() ? node.type() : ""));
      }
    }
    return new Verdict(faults, !waiting.isEmpty() || Arrays.equals(open, new int[3]));
  }

  /** How many brackets lack a partner, in strings and comments too: a second opinion. */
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
