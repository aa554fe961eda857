package dev.lungo.frontend.repl.markdown;

import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.frontend.repl.text.Tint;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.Quantities;
import dev.lungo.platform.text.Truncation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Renders one reply's Markdown as it streams. The output does not depend on how the text was split.
 */
public final class MarkdownStream {
  private static final Pattern RULE = Pattern.compile(" *+([-*_]) *+(?:\\1 *+){2,40}");

  /** By this length, the start of a line shows whether it is prose. */
  private static final int PROSE_PREFIX_LENGTH = 60;

  private static final int MAX_LIVE_LENGTH = 500;

  private final SyntaxHighlighter highlighter;
  private final IntSupplier columns;
  private final Consumer<StyledLine> sink;
  private final StringBuilder line = new StringBuilder();
  private @Nullable ParagraphLine prose;
  private @Nullable CodeBlock code;
  private @Nullable MarkdownTable table;

  /** A line with bars in it, which the next line may show to be a table's header. */
  private @Nullable String header;

  private boolean begun;
  private boolean gapDue;
  private String pendingSurrogate = "";

  /** {@code sink} gets each finished row, with no blank ones at either end. */
  public MarkdownStream(
      SyntaxHighlighter highlighter, IntSupplier columns, Consumer<StyledLine> sink) {
    this.highlighter = highlighter;
    this.columns = columns;
    this.sink = sink;
  }

  public void add(String delta) {
    String text = pendingSurrogate + delta;
    boolean split = !text.isEmpty() && Character.isHighSurrogate(text.charAt(text.length() - 1));
    int end = text.length() - (split ? 1 : 0);
    pendingSurrogate = text.substring(end);
    text.substring(0, end).codePoints().forEach(this::add);
  }

  /** Ends the reply, and emits all text that was held back. */
  public void finish() {
    if (prose != null || !line.isEmpty()) {
      endLine();
    }
    if (code != null) {
      code.end();
    }
    endTable();
  }

  /** The rows that may still change. */
  public List<StyledLine> live() {
    List<StyledLine> rows = new ArrayList<>(gapDue ? List.of(StyledLine.EMPTY) : List.of());
    String start = Truncation.head(line, MAX_LIVE_LENGTH);
    if (code != null) {
      rows.addAll(code.live());
      rows.add(StyledLine.of(start).on(Tint.PANEL));
    } else if (table != null) {
      rows.add(TextStyle.DIM.of("table, " + Quantities.count(table.size(), "row") + " so far…"));
    } else if (prose != null) {
      rows.addAll(prose.live());
    } else {
      if (header != null) {
        rows.add(StyledLine.of(Truncation.head(header, MAX_LIVE_LENGTH)));
      }
      if (!start.isBlank()) {
        rows.addAll(new ParagraphLine(start, rows::add, columns).live());
      }
    }
    return rows;
  }

  private void add(int letter) {
    if (letter == '\n') {
      endLine();
    } else if (letter == '\r') {
      return;
    } else if (prose != null) {
      prose.add(letter);
    } else {
      int before = line.length();
      line.appendCodePoint(letter);
      if (before < PROSE_PREFIX_LENGTH && line.length() >= PROSE_PREFIX_LENGTH && isProse()) {
        endTable();
        prose = new ParagraphLine(takeLine(), this::emit, columns);
      }
    }
  }

  private boolean isProse() {
    String start = line.toString().strip();
    return code == null && !start.contains("|") && !start.matches("(```|~~~).*|[-*_ ]*");
  }

  private void endLine() {
    if (prose != null) {
      prose.finish();
      prose = null;
      return;
    }
    String text = PlainText.strip(takeLine());
    if (code != null && code.isClosedBy(text)) {
      code.end();
      code = null;
      gapDue = begun;
    } else if (code != null) {
      code.add(text);
    } else if (header != null && MarkdownTable.isRule(text)) {
      table = new MarkdownTable(header, text);
      header = null;
    } else if (table != null && text.contains("|")) {
      table.add(text);
    } else {
      endTable();
      begin(text);
    }
  }

  private void begin(String text) {
    code = CodeBlock.open(text, highlighter, this::emit);
    if (code != null) {
      gapDue = begun;
      code.begin();
    } else if (text.isBlank()) {
      gapDue = begun;
    } else if (text.contains("|")) {
      header = text;
    } else if (RULE.matcher(text).matches()) {
      emit(TextStyle.DIM.of("─".repeat(Math.min(40, columns.getAsInt()))));
    } else {
      new ParagraphLine(text, this::emit, columns).finish();
    }
  }

  private void endTable() {
    if (table != null) {
      table.layOut(columns.getAsInt()).forEach(this::emit);
    } else if (header != null) {
      new ParagraphLine(header, this::emit, columns).finish();
    }
    table = null;
    header = null;
  }

  private String takeLine() {
    String text = line.toString();
    line.setLength(0);
    return text;
  }

  private void emit(StyledLine row) {
    if (gapDue) {
      sink.accept(StyledLine.EMPTY);
    }
    gapDue = false;
    begun = true;
    sink.accept(row);
  }
}
