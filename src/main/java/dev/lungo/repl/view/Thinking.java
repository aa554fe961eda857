package dev.lungo.repl.view;

import dev.lungo.agent.Summaries;
import dev.lungo.repl.text.Ink;
import dev.lungo.repl.text.Line;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The model's reasoning: its last rows while it streams, then folded into one line. */
final class Thinking {
  private static final int ROWS = 2;

  private final Tail tail = new Tail();
  private final long begun = System.nanoTime();

  void add(String delta) {
    tail.add(delta);
  }

  String text() {
    return tail.text();
  }

  List<Line> live(int columns) {
    List<Line> rows = new ArrayList<>();
    for (String line : tail.last(ROWS)) {
      rows.addAll(Ink.DIM.of(line).in(Ink.ITALIC).hang(Scrollback.INDENT, columns));
    }
    return rows.subList(Math.max(0, rows.size() - ROWS), rows.size());
  }

  Line folded() {
    return Ink.DIM.of(
        "  thought for " + Summaries.time(Duration.ofNanos(System.nanoTime() - begun)));
  }
}
