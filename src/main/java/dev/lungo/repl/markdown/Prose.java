package dev.lungo.repl.markdown;

import dev.lungo.repl.text.Ink;
import dev.lungo.repl.text.Line;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One source line of a paragraph, heading, quote or list. Its text is settled piece by piece, each
 * ending between words with no mark open, so the rows of a long line come out as they fill.
 */
final class Prose {
  private static final Pattern START =
      Pattern.compile(
          "(?<indent>[ \\t]*+)(?<quotes>(?:> ?){0,8}+)"
              + "(?:(?<heading>#{1,6}) +|(?<bullet>[-*+]) +|(?<number>\\d{1,9}[.)]) +)?");
  private static final int PIECE = 40;

  /** A mark that stays open for this many characters is taken as plain text. */
  private static final int LONGEST_SPAN = 1000;

  private final Consumer<Line> out;
  private final IntSupplier columns;
  private final Ink ink;
  private final Line laterLead;
  private final StringBuilder unsettled = new StringBuilder();
  private Line lead;
  private Line row = Line.EMPTY;
  private int nextTry = PIECE;

  /** {@code start} is enough of the line to hold whatever marks its kind. */
  Prose(String start, Consumer<Line> out, IntSupplier columns) {
    this.out = out;
    this.columns = columns;
    Matcher marks = START.matcher(start);
    marks.lookingAt();
    int indent = Math.min(Line.of(marks.group("indent")).width(), columns.getAsInt() / 2);
    int quotes = marks.group("quotes").replace(" ", "").length();
    Line margin = Line.spaces(indent).plus(Ink.DIM.of("│ ".repeat(quotes)));
    String label = marks.group("bullet") == null ? marks.group("number") : "•";
    lead = label == null ? margin : margin.plus(label + " ");
    laterLead = margin.plus(Line.spaces(lead.width() - margin.width()));
    ink = marks.group("heading") == null ? Ink.PLAIN : Ink.BOLD;
    start.substring(marks.end()).codePoints().forEach(this::add);
  }

  void add(int letter) {
    int length = unsettled.length();
    if (length >= LONGEST_SPAN) {
      settle(new Inlines(unsettled.toString()));
    } else if (length >= nextTry && mayEndBefore(letter)) {
      Inlines piece = new Inlines(unsettled.toString());
      nextTry = length + PIECE;
      if (!piece.isOpen()) {
        settle(piece);
      }
    }
    unsettled.appendCodePoint(letter);
  }

  void finish() {
    settle(new Inlines(unsettled.toString()));
    out.accept(lead.plus(row));
  }

  /** The rows that are not final yet. */
  List<Line> live() {
    List<Line> rows = new ArrayList<>();
    for (Line next : wrap(new Inlines(unsettled.toString()))) {
      rows.add((rows.isEmpty() ? lead : laterLead).plus(next));
    }
    return rows;
  }

  private boolean mayEndBefore(int letter) {
    int last = unsettled.codePointBefore(unsettled.length());
    return Line.canBreak(last, letter) && (last == ' ' || Line.width(last) == Line.width(letter));
  }

  private void settle(Inlines piece) {
    List<Line> rows = wrap(piece);
    for (Line full : rows.subList(0, rows.size() - 1)) {
      out.accept(lead.plus(full));
      lead = laterLead;
    }
    row = rows.get(rows.size() - 1);
    unsettled.setLength(0);
    nextTry = PIECE;
  }

  private List<Line> wrap(Inlines piece) {
    return row.plus(piece.line().in(ink)).wrap(columns.getAsInt() - lead.width());
  }
}
