package dev.lungo.frontend.repl.markdown;

import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.frontend.repl.text.Tint;
import dev.lungo.platform.text.PlainText;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Renders a fenced code block. It stands on a panel, and its lines get no gutter and no wrapping,
 * so that they copy cleanly. They are highlighted in batches, so that the parser sees a multi-line
 * string or comment whole.
 */
final class CodeBlock {
  private static final Pattern FENCE = Pattern.compile("( *+)(`{3,}+|~{3,}+)([^`]*+)");
  private static final int BATCH = 6;
  private static final int MAX_BATCH = 60;
  private static final int RULE_COLUMNS = 20;

  private final int indent;
  private final String fence;
  private final String info;
  private final SyntaxHighlighter highlighter;
  private final Consumer<StyledLine> out;
  private final List<String> held = new ArrayList<>();

  private CodeBlock(Matcher opening, SyntaxHighlighter highlighter, Consumer<StyledLine> out) {
    this.indent = opening.group(1).length();
    this.fence = opening.group(2);
    this.info = opening.group(3).strip();
    this.highlighter = highlighter;
    this.out = out;
  }

  /** The block that a line opens, if it is a fence. */
  static @Nullable CodeBlock open(
      String line, SyntaxHighlighter highlighter, Consumer<StyledLine> out) {
    Matcher opening = FENCE.matcher(line);
    return opening.matches() ? new CodeBlock(opening, highlighter, out) : null;
  }

  /** Emits the panel's first row, which names the language. */
  void begin() {
    edge(info.isEmpty() ? "" : PlainText.line(info, 60) + " ");
  }

  void end() {
    flush();
    edge("");
  }

  private void edge(String label) {
    String rule = "─".repeat(Math.max(0, RULE_COLUMNS - label.length()));
    out.accept(TextStyle.DIM.of(label + rule).on(Tint.PANEL_EDGE));
  }

  boolean isClosedBy(String line) {
    Matcher closing = FENCE.matcher(line.stripTrailing());
    return closing.matches()
        && closing.group(1).length() < indent + 4
        && closing.group(2).startsWith(fence)
        && closing.group(3).isEmpty();
  }

  void add(String line) {
    int spaces = line.length() - line.stripLeading().length();
    held.add(line.substring(Math.min(indent, spaces)));
    if (held.size() >= MAX_BATCH || (held.size() >= BATCH && !endsInsideToken())) {
      flush();
    }
  }

  private void flush() {
    if (info.equals("diff")) {
      for (String line : held) {
        Tint tint =
            line.startsWith("+") ? Tint.ADDED : line.startsWith("-") ? Tint.REMOVED : Tint.PANEL;
        out.accept(StyledLine.of(line).on(tint));
      }
    } else if (!held.isEmpty()) {
      highlighter.highlight(info, held).forEach(line -> out.accept(line.on(Tint.PANEL)));
    }
    held.clear();
  }

  List<StyledLine> live() {
    return held.stream().map(line -> StyledLine.of(line).on(Tint.PANEL)).toList();
  }

  private boolean endsInsideToken() {
    String code = String.join("\n", held);
    return code.split("\"\"\"|`", -1).length % 2 == 0
        || code.lastIndexOf("/*") > code.lastIndexOf("*/");
  }
}
