package dev.lungo.frontend.repl.input;

import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** The selected item of a list, which the arrow keys move. */
public final class MenuSelection {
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

  /** At most {@code rows} items, among them the selected one, which is {@code marked} or not. */
  public List<StyledLine> rows(int size, IntFunction<StyledLine> item, int rows, boolean marked) {
    List<StyledLine> lines = new ArrayList<>();
    int first = size == 0 ? 0 : Math.max(0, selected(size) - rows + 1);
    for (int at = first; at < Math.min(size, first + rows); at++) {
      StyledLine line = item.apply(at);
      lines.add(
          marked && at == selected(size)
              ? StyledLine.of("  › ").plus(line).in(TextStyle.ACCENT)
              : StyledLine.spaces(4).plus(line));
    }
    return lines;
  }
}
