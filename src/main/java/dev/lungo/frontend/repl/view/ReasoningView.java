package dev.lungo.frontend.repl.view;

import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.platform.text.Quantities;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Shows the last rows of the model's reasoning while it streams, then collapses it into one line.
 */
final class ReasoningView {
  private static final int ROWS = 2;

  private final TextTail tail = new TextTail();
  private final long begun = System.nanoTime();

  void add(String delta) {
    tail.add(delta);
  }

  String text() {
    return tail.text();
  }

  List<StyledLine> live(int columns) {
    List<StyledLine> rows = new ArrayList<>();
    for (String line : tail.last(ROWS)) {
      rows.addAll(TextStyle.DIM.of(line).in(TextStyle.ITALIC).hang(Scrollback.INDENT, columns));
    }
    return rows.subList(Math.max(0, rows.size() - ROWS), rows.size());
  }

  StyledLine collapsed() {
    return TextStyle.DIM.of(
        "  thought for " + Quantities.time(Duration.ofNanos(System.nanoTime() - begun)));
  }
}
