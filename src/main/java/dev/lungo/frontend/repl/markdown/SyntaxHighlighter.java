package dev.lungo.frontend.repl.markdown;

import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.platform.syntax.Grammar;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.platform.syntax.SyntaxNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;

/**
 * Colours code by the types of its tokens, which have similar names in all tree-sitter grammars.
 */
public final class SyntaxHighlighter {
  private static final int MAX_LENGTH = 300_000;

  private static final Pattern VALUE_OR_TYPE =
      Pattern.compile(
          ".*(number|integer|float|int_lit|real_lit).*|true|false|null.*|nil|none"
              + "|type_identifier|(primitive|predefined|void|boolean|integral)_type");

  private final Parsers parsers;

  public SyntaxHighlighter(Parsers parsers) {
    this.parsers = parsers;
  }

  /** The lines, coloured if the text after their fence names a language that is known. */
  List<StyledLine> highlight(String fenceInfo, List<String> lines) {
    return List.copyOf(highlight(Grammar.ofFence(fenceInfo), lines, number -> true).values());
  }

  /** Some lines of a file, by their numbers from 1. Empty if its language is not known. */
  public Map<Integer, StyledLine> highlightFile(String name, String text, Set<Integer> numbers) {
    Optional<Grammar> grammar = Grammar.ofFile(name);
    return grammar.isEmpty() || numbers.isEmpty() || text.length() > MAX_LENGTH
        ? Map.of()
        : highlight(grammar, List.of(text.split("\r?\n")), numbers::contains);
  }

  private Map<Integer, StyledLine> highlight(
      Optional<Grammar> language, List<String> lines, IntPredicate isWanted) {
    String source = String.join("\n", lines);
    BitSet wanted = new BitSet();
    Map<Integer, Integer> starts = new TreeMap<>();
    for (int at = 0, start = 0; at < lines.size(); start += lines.get(at++).length() + 1) {
      if (isWanted.test(at + 1)) {
        starts.put(at + 1, start);
        wanted.set(start, start + lines.get(at).length());
      }
    }
    TextStyle[] styles = new TextStyle[source.length()];
    Arrays.fill(styles, TextStyle.PLAIN);
    if (source.length() <= MAX_LENGTH) {
      language.ifPresent(
          grammar -> parsers.parse(grammar, source, root -> mark(root, wanted, styles)));
    }
    Map<Integer, StyledLine> painted = new TreeMap<>();
    starts.forEach(
        (number, start) ->
            painted.put(number, paint(source, start, lines.get(number - 1).length(), styles)));
    return painted;
  }

  private static StyledLine paint(String source, int from, int length, TextStyle[] styles) {
    List<StyledLine> runs = new ArrayList<>();
    for (int at = from, start = from; at < from + length; start = at) {
      while (at < from + length && styles[at] == styles[start]) {
        at++;
      }
      runs.add(styles[start].of(source.substring(start, at)));
    }
    return StyledLine.join(StyledLine.EMPTY, runs);
  }

  private static TextStyle[] mark(SyntaxNode root, BitSet wanted, TextStyle[] styles) {
    Deque<SyntaxNode> waiting = new ArrayDeque<>(List.of(root));
    while (!waiting.isEmpty()) {
      SyntaxNode node = waiting.pop();
      int nextWanted = wanted.nextSetBit(node.start());
      if (nextWanted < 0 || nextWanted >= node.end()) {
        continue;
      }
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
    return VALUE_OR_TYPE.matcher(type).matches() ? TextStyle.ACCENT : TextStyle.PLAIN;
  }
}
