package dev.lungo.frontend.repl.markdown;

import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Renders a fenced code block. Lines get no gutter and no wrapping, so that they copy cleanly. They
 * are highlighted in batches, so that the parser sees a multi-line string or comment whole.
 */
final class CodeBlock {
  private static final Pattern FENCE = Pattern.compile("( *+)(`{3,}+|~{3,}+)([^`]*+)");
  private static final int BATCH = 6;
  private static final int MAX_BATCH = 60;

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

  void flush() {
    if (info.equals("diff")) {
      for (String line : held) {
        out.accept(
            (line.startsWith("+")
                    ? TextStyle.GOOD
                    : line.startsWith("-") ? TextStyle.BAD : TextStyle.PLAIN)
                .of(line));
      }
    } else if (!held.isEmpty()) {
      highlighter.highlight(info, held).forEach(out);
    }
    held.clear();
  }

  List<StyledLine> live() {
    return held.stream().map(StyledLine::of).toList();
  }

  private boolean endsInsideToken() {
    String code = String.join("\n", held);
    return code.split("\"\"\"|`", -1).length % 2 == 0
        || code.lastIndexOf("/*") > code.lastIndexOf("*/");
  }
}
