package dev.lungo.repl.markdown;

import dev.lungo.repl.text.Ink;
import dev.lungo.repl.text.Line;
import dev.lungo.syntax.Grammar;
import dev.lungo.syntax.Node;
import dev.lungo.syntax.Parsers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/** Colours code by the kinds of its tokens, which tree-sitter's grammars name much alike. */
public final class Highlighter {
  private static final int LONGEST = 20_000;

  private final Parsers parsers;

  public Highlighter(Parsers parsers) {
    this.parsers = parsers;
  }

  /** The lines, coloured if the text after their fence names a language that is known. */
  List<Line> paint(String fenceInfo, List<String> lines) {
    String source = String.join("\n", lines);
    Ink[] inks = new Ink[source.length()];
    Arrays.fill(inks, Ink.PLAIN);
    if (source.length() <= LONGEST) {
      Grammar.ofFence(fenceInfo)
          .ifPresent(grammar -> parsers.parse(grammar, source, root -> mark(root, inks)));
    }
    List<Line> painted = new ArrayList<>();
    int at = 0;
    for (String line : lines) {
      List<Line> runs = new ArrayList<>();
      for (int end = at + line.length(), start = at; at < end; start = at) {
        while (at < end && inks[at] == inks[start]) {
          at++;
        }
        runs.add(inks[start].of(source.substring(start, at)));
      }
      painted.add(Line.join(Line.EMPTY, runs));
      at++;
    }
    return painted;
  }

  private static Ink[] mark(Node root, Ink[] inks) {
    Deque<Node> waiting = new ArrayDeque<>(List.of(root));
    while (!waiting.isEmpty()) {
      Node node = waiting.pop();
      Ink ink = inkOf(node);
      if (ink == Ink.PLAIN) {
        waiting.addAll(node.children());
      } else {
        Arrays.fill(inks, node.start(), Math.min(node.end(), inks.length), ink);
      }
    }
    return inks;
  }

  private static Ink inkOf(Node node) {
    String type = node.type();
    if (!node.isNamed()) {
      return !type.isEmpty() && Character.isLetter(type.charAt(type.length() - 1))
          ? Ink.NOTABLE
          : Ink.PLAIN;
    } else if (type.contains("comment")) {
      return Ink.DIM;
    } else if (type.contains("string") || type.startsWith("char")) {
      return Ink.GOOD;
    }
    return type.matches(".*(number|integer|float|int_lit|real_lit).*|true|false|null.*|nil|none")
        ? Ink.ACCENT
        : Ink.PLAIN;
  }
}
