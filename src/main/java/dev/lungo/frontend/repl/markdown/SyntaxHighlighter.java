package dev.lungo.frontend.repl.markdown;

import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.platform.syntax.Grammar;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.platform.syntax.SyntaxNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/**
 * Colours code by the types of its tokens, which have similar names in all tree-sitter grammars.
 */
public final class SyntaxHighlighter {
  private static final int MAX_LENGTH = 20_000;

  private final Parsers parsers;

  public SyntaxHighlighter(Parsers parsers) {
    this.parsers = parsers;
  }

  /** The lines, coloured if the text after their fence names a language that is known. */
  List<StyledLine> highlight(String fenceInfo, List<String> lines) {
    String source = String.join("\n", lines);
    TextStyle[] styles = new TextStyle[source.length()];
    Arrays.fill(styles, TextStyle.PLAIN);
    if (source.length() <= MAX_LENGTH) {
      Grammar.ofFence(fenceInfo)
          .ifPresent(grammar -> parsers.parse(grammar, source, root -> mark(root, styles)));
    }
    List<StyledLine> painted = new ArrayList<>();
    int at = 0;
    for (String line : lines) {
      List<StyledLine> runs = new ArrayList<>();
      for (int end = at + line.length(), start = at; at < end; start = at) {
        while (at < end && styles[at] == styles[start]) {
          at++;
        }
        runs.add(styles[start].of(source.substring(start, at)));
      }
      painted.add(StyledLine.join(StyledLine.EMPTY, runs));
      at++;
    }
    return painted;
  }

  private static TextStyle[] mark(SyntaxNode root, TextStyle[] styles) {
    Deque<SyntaxNode> waiting = new ArrayDeque<>(List.of(root));
    while (!waiting.isEmpty()) {
      SyntaxNode node = waiting.pop();
      TextStyle style = styleOf(node);
      if (style == TextStyle.PLAIN) {
        waiting.addAll(node.children());
      } else {
        Arrays.fill(styles, node.start(), Math.min(node.end(), styles.length), style);
      }
    }
    return styles;
  }

  private static TextStyle styleOf(SyntaxNode node) {
    String type = node.type();
    if (!node.isNamed()) {
      return !type.isEmpty() && Character.isLetter(type.charAt(type.length() - 1))
          ? TextStyle.NOTABLE
          : TextStyle.PLAIN;
    } else if (type.contains("comment")) {
      return TextStyle.DIM;
    } else if (type.contains("string") || type.startsWith("char")) {
      return TextStyle.GOOD;
    }
    return type.matches(".*(number|integer|float|int_lit|real_lit).*|true|false|null.*|nil|none")
        ? TextStyle.ACCENT
        : TextStyle.PLAIN;
  }
}
