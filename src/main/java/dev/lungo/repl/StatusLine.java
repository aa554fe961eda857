package dev.lungo.repl;

import dev.lungo.agent.Controls;
import dev.lungo.agent.Summaries;
import dev.lungo.repl.text.Ink;
import dev.lungo.repl.text.Line;
import dev.lungo.repl.view.Timer;

/** The row below the prompt. Its parts come in order of worth; those with no room are left out. */
final class StatusLine {
  private static final String SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
  private static final Line BETWEEN = Ink.DIM.of(" · ");
  private static final int NEARLY_FULL = 80;

  private StatusLine() {}

  static Line idle(Controls.Status status, int columns) {
    Line model = Ink.DIM.of(status.model()).clip(columns / 2);
    return fit(
        columns,
        model,
        mode(status),
        jobs(status),
        context(status),
        cost(status),
        Ink.DIM.of("? keys"));
  }

  static Line working(
      Controls.Status status, long millis, boolean stopping, boolean command, int columns) {
    char spinner = SPINNER.charAt((int) (millis / 100 % SPINNER.length()));
    return fit(
        columns,
        Ink.ACCENT.of(spinner + " " + Timer.words(millis / 1000)),
        stopping ? Ink.NOTABLE.of("stopping") : Ink.DIM.of("Esc stop"),
        mode(status),
        jobs(status),
        Ink.DIM.of(command ? "Ctrl-B background" : ""),
        Ink.DIM.of(command ? "Ctrl-O output" : ""),
        context(status),
        cost(status));
  }

  private static Line mode(Controls.Status status) {
    Ink ink =
        switch (status.mode()) {
          case AUTO -> Ink.DIM;
          case BYPASS -> Ink.BAD;
          default -> Ink.NOTABLE;
        };
    return ink.of(status.mode().label());
  }

  private static Line jobs(Controls.Status status) {
    return Ink.ACCENT.of(status.jobs() == 0 ? "" : Summaries.count(status.jobs(), "job"));
  }

  private static Line context(Controls.Status status) {
    int percent = status.contextPercent();
    return (percent >= NEARLY_FULL ? Ink.NOTABLE : Ink.DIM).of("context " + percent + "%");
  }

  private static Line cost(Controls.Status status) {
    Double cost = status.usage().cost();
    return Ink.DIM.of(cost == null ? "" : Summaries.money(cost));
  }

  private static Line fit(int columns, Line first, Line... more) {
    Line row = Line.spaces(2).plus(first);
    for (Line part : more) {
      if (!part.isEmpty() && row.width() + BETWEEN.width() + part.width() <= columns) {
        row = row.plus(BETWEEN).plus(part);
      }
    }
    return row;
  }
}
