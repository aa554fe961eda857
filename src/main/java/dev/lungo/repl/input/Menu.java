package dev.lungo.repl.input;

import dev.lungo.repl.text.Ink;
import dev.lungo.repl.text.Line;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** The place in a list that the arrows move through. */
public final class Menu {
  private int selected;

  /** The index of the selected item in a list of this size, which is not empty. */
  public int selected(int size) {
    return Math.floorMod(selected, size);
  }

  public void move(boolean up) {
    selected += up ? -1 : 1;
  }

  public void reset() {
    selected = 0;
  }

  /** At most {@code rows} items, among them the selected one. */
  public List<Line> rows(int size, IntFunction<Line> item, int rows) {
    List<Line> lines = new ArrayList<>();
    int first = size == 0 ? 0 : Math.max(0, selected(size) - rows + 1);
    for (int at = first; at < Math.min(size, first + rows); at++) {
      Line line = item.apply(at);
      lines.add(
          at == selected(size)
              ? Line.of("  › ").plus(line).in(Ink.ACCENT)
              : Line.spaces(4).plus(line));
    }
    return lines;
  }
}
