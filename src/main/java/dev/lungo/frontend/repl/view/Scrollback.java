package dev.lungo.frontend.repl.view;

import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.frontend.repl.text.Tint;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntSupplier;

/** Prints finished lines, and manages the blank lines between them. */
public final class Scrollback {
  static final StyledLine INDENT = StyledLine.spaces(2);
  private static final String DOT = " · ";

  private final Consumer<StyledLine> out;
  private final IntSupplier columns;
  private StyledLine gathered = StyledLine.EMPTY;
  private String gatheredVerb = "";
  private boolean afterGap;

  public Scrollback(Consumer<StyledLine> out, IntSupplier columns) {
    this.out = out;
    this.columns = columns;
  }

  public int columns() {
    return columns.getAsInt();
  }

  /** Prints a line as it is. If it is too long, the terminal wraps it. */
  public void print(StyledLine line) {
    flush();
    out.accept(line);
    afterGap = line.isEmpty();
  }

  public void print(List<StyledLine> lines) {
    lines.forEach(this::print);
  }

  /**
   * Prints a message from lungo itself, indented and wrapped. Each line keeps its indent or its
   * column.
   */
  public void say(String text, TextStyle style) {
    for (StyledLine line : StyledLine.split(text, style)) {
      int margin = margin(line.text());
      StyledLine words = line.part(margin, line.text().length());
      print(
          words.isEmpty()
              ? List.of(words)
              : words.hang(INDENT.plus(line.part(0, margin)), columns()));
    }
  }

  /**
   * Where a line's later rows begin: after the last gap of a table in its first half, or its
   * indent.
   */
  private int margin(String text) {
    int gap = text.lastIndexOf("  ", columns() / 2 - INDENT.width());
    String rest = gap < 0 ? text : text.substring(gap);
    return text.length() - rest.stripLeading().length();
  }

  /** Prints facts that stand between dots, after {@code lead}. A row ends between two if it can. */
  void printFacts(StyledLine lead, StyledLine facts) {
    String text = facts.text();
    StyledLine margin = lead;
    for (int start = 0, end; start < text.length(); start = end + DOT.length()) {
      end = text.length();
      while (lead.width() + facts.part(start, end).width() > columns()
          && text.lastIndexOf(DOT, end - DOT.length()) > start) {
        end = text.lastIndexOf(DOT, end - DOT.length());
      }
      print(facts.part(start, end).hang(margin, columns()));
      margin = StyledLine.spaces(lead.width());
    }
    if (facts.isEmpty()) {
      print(lead);
    }
  }

  /** Prints a message of the user's. */
  public void echo(String message) {
    gap();
    StyledLine lead = TextStyle.ACCENT.of("> ").in(TextStyle.BOLD);
    for (StyledLine line : StyledLine.split(message, TextStyle.BOLD)) {
      line.hang(lead, columns()).forEach(row -> print(row.on(Tint.PANEL)));
      lead = INDENT;
    }
    gap();
  }

  /** Leaves a blank line, unless there is one. */
  public void gap() {
    flush();
    if (!afterGap) {
      print(StyledLine.EMPTY);
    }
  }

  /**
   * Adds a short call to a line that several calls share. The line stays live until another
   * follows.
   */
  void gather(String verb, StyledLine what) {
    StyledLine more =
        TextStyle.DIM.of(" · " + (verb.equals(gatheredVerb) ? "" : verb + " ")).plus(what);
    if (gathered.isEmpty() || gathered.width() + more.width() > columns()) {
      flush();
      gathered = ToolCallView.lead(verb, TextStyle.DIM).plus(what);
    } else {
      gathered = gathered.plus(more);
    }
    gatheredVerb = verb;
  }

  List<StyledLine> live() {
    return gathered.isEmpty() ? List.of() : List.of(gathered);
  }

  private void flush() {
    if (!gathered.isEmpty()) {
      out.accept(gathered);
      gathered = StyledLine.EMPTY;
      afterGap = false;
    }
  }
}
