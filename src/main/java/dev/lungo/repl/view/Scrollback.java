package dev.lungo.repl.view;

import dev.lungo.repl.input.Composer;
import dev.lungo.repl.text.Ink;
import dev.lungo.repl.text.Line;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntSupplier;

/** The finished lines, and the spacing between them. */
public final class Scrollback {
  static final Line INDENT = Line.spaces(2);

  private final Consumer<Line> out;
  private final IntSupplier columns;
  private Line gathered = Line.EMPTY;
  private String gatheredVerb = "";
  private boolean afterGap;

  public Scrollback(Consumer<Line> out, IntSupplier columns) {
    this.out = out;
    this.columns = columns;
  }

  public int columns() {
    return columns.getAsInt();
  }

  /** Prints a line as it is. If it is too long, the terminal wraps it. */
  public void print(Line line) {
    flush();
    out.accept(line);
    afterGap = line.isEmpty();
  }

  public void print(List<Line> lines) {
    lines.forEach(this::print);
  }

  /** Prints lungo's own words, indented and wrapped. Each line keeps its own indent. */
  public void say(String text, Ink ink) {
    for (Line line : Line.split(text, ink)) {
      int margin = line.text().length() - line.text().stripLeading().length();
      Line words = line.part(margin, line.text().length());
      print(
          words.isEmpty()
              ? List.of(words)
              : words.hang(INDENT.plus(line.part(0, margin)), columns()));
    }
  }

  /** Prints a message of the user's. */
  public void echo(String message) {
    gap();
    Line lead = Composer.PROMPT;
    for (Line line : Line.split(message, Ink.BOLD)) {
      print(line.hang(lead, columns()));
      lead = INDENT;
    }
  }

  /** Leaves a blank line, unless there is one. */
  public void gap() {
    flush();
    if (!afterGap) {
      print(Line.EMPTY);
    }
  }

  /** Adds a brief call to a line that others may share. It stays live until something follows. */
  void gather(String verb, Line what) {
    Line more = Ink.DIM.of(" · " + (verb.equals(gatheredVerb) ? "" : verb + " ")).plus(what);
    if (gathered.isEmpty() || gathered.width() + more.width() > columns()) {
      flush();
      gathered = Calls.lead(verb, Ink.DIM).plus(what);
    } else {
      gathered = gathered.plus(more);
    }
    gatheredVerb = verb;
  }

  List<Line> live() {
    return gathered.isEmpty() ? List.of() : List.of(gathered);
  }

  private void flush() {
    if (!gathered.isEmpty()) {
      out.accept(gathered);
      gathered = Line.EMPTY;
      afterGap = false;
    }
  }
}
