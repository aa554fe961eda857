package dev.lungo.frontend.repl.markdown;

import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Renders one source line of a paragraph, heading, quote or list. Its text becomes final piece by
 * piece, wherever a word ends and no markup is open, so the rows of a long line are emitted as they
 * fill.
 */
final class ParagraphLine {
  private static final Pattern START =
      Pattern.compile(
          "(?<indent>[ \\t]*+)(?<quotes>(?:> ?){0,8}+)"
              + "(?:(?<heading>#{1,6}) +|(?<bullet>[-*+]) +|(?<number>\\d{1,9}[.)]) +)?");
  private static final int PIECE = 40;

  /** A mark that stays open for this many characters is taken as plain text. */
  private static final int MAX_SPAN_LENGTH = 1000;

  private final Consumer<StyledLine> out;
  private final IntSupplier columns;
  private final TextStyle style;
  private final StyledLine laterLead;
  private final StringBuilder unsettled = new StringBuilder();
  private StyledLine lead;
  private StyledLine row = StyledLine.EMPTY;
  private int nextTry = PIECE;

  /**
   * {@code start} must be long enough to hold the line's prefix, such as a bullet or a {@code #}.
   */
  ParagraphLine(String start, Consumer<StyledLine> out, IntSupplier columns) {
    this.out = out;
    this.columns = columns;
    Matcher marks = START.matcher(start);
    marks.lookingAt();
    int indent = Math.min(StyledLine.of(marks.group("indent")).width(), columns.getAsInt() / 2);
    int quotes = marks.group("quotes").replace(" ", "").length();
    StyledLine margin = StyledLine.spaces(indent).plus(TextStyle.DIM.of("│ ".repeat(quotes)));
    String label = marks.group("bullet") == null ? marks.group("number") : "•";
    lead = label == null ? margin : margin.plus(label + " ");
    laterLead = margin.plus(StyledLine.spaces(lead.width() - margin.width()));
    style = marks.group("heading") == null ? TextStyle.PLAIN : TextStyle.BOLD;
    start.substring(marks.end()).codePoints().forEach(this::add);
  }

  void add(int letter) {
    int length = unsettled.length();
    if (length >= MAX_SPAN_LENGTH) {
      settle(new InlineMarkup(unsettled.toString()));
    } else if (length >= nextTry && mayEndBefore(letter)) {
      InlineMarkup piece = new InlineMarkup(unsettled.toString());
      nextTry = length + PIECE;
      if (!piece.isOpen()) {
        settle(piece);
      }
    }
    unsettled.appendCodePoint(letter);
  }

  void finish() {
    settle(new InlineMarkup(unsettled.toString()));
    out.accept(lead.plus(row));
  }

  /** The rows that are not final yet. */
  List<StyledLine> live() {
    List<StyledLine> rows = new ArrayList<>();
    for (StyledLine next : wrap(new InlineMarkup(unsettled.toString()))) {
      rows.add((rows.isEmpty() ? lead : laterLead).plus(next));
    }
    return rows;
  }

  private boolean mayEndBefore(int letter) {
    int last = unsettled.codePointBefore(unsettled.length());
    return StyledLine.canBreak(last, letter)
        && (last == ' ' || StyledLine.width(last) == StyledLine.width(letter));
  }

  private void settle(InlineMarkup piece) {
    List<StyledLine> rows = wrap(piece);
    for (StyledLine full : rows.subList(0, rows.size() - 1)) {
      out.accept(lead.plus(full));
      lead = laterLead;
    }
    row = rows.get(rows.size() - 1);
    unsettled.setLength(0);
    nextTry = PIECE;
  }

  private List<StyledLine> wrap(InlineMarkup piece) {
    return row.plus(piece.line().in(style)).wrap(columns.getAsInt() - lead.width());
  }
}
