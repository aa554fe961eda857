package dev.lungo.frontend.repl;

import dev.lungo.agent.Controls;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.frontend.repl.view.ElapsedTime;
import dev.lungo.platform.text.Quantities;

/**
 * The row below the prompt. Its parts are ordered by importance, and any that do not fit are left
 * out.
 */
final class StatusLine {
  private static final String SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
  private static final StyledLine BETWEEN = TextStyle.DIM.of(" · ");
  private static final int NEARLY_FULL = 80;

  private StatusLine() {}

  static StyledLine idle(Controls.Status status, int columns) {
    StyledLine model = TextStyle.DIM.of(status.model()).clip(columns / 2);
    return fit(
        columns,
        model,
        mode(status),
        jobs(status),
        context(status),
        cost(status),
        TextStyle.DIM.of("? keys"));
  }

  static StyledLine working(
      Controls.Status status, long millis, boolean stopping, boolean command, int columns) {
    char spinner = SPINNER.charAt((int) (millis / 100 % SPINNER.length()));
    return fit(
        columns,
        TextStyle.ACCENT.of(spinner + " " + ElapsedTime.format(millis / 1000)),
        stopping ? TextStyle.NOTABLE.of("stopping") : TextStyle.DIM.of("Esc stop"),
        mode(status),
        jobs(status),
        TextStyle.DIM.of(command ? "Ctrl-B background" : ""),
        TextStyle.DIM.of(command ? "Ctrl-O output" : ""),
        context(status),
        cost(status));
  }

  private static StyledLine mode(Controls.Status status) {
    TextStyle style =
        switch (status.mode()) {
          case AUTO -> TextStyle.DIM;
          case BYPASS -> TextStyle.BAD;
          default -> TextStyle.NOTABLE;
        };
    return style.of(status.mode().label());
  }

  private static StyledLine jobs(Controls.Status status) {
    return TextStyle.ACCENT.of(status.jobs() == 0 ? "" : Quantities.count(status.jobs(), "job"));
  }

  private static StyledLine context(Controls.Status status) {
    int percent = status.contextPercent();
    return (percent >= NEARLY_FULL ? TextStyle.NOTABLE : TextStyle.DIM)
        .of("context " + percent + "%");
  }

  private static StyledLine cost(Controls.Status status) {
    Double cost = status.usage().cost();
    return TextStyle.DIM.of(cost == null ? "" : Quantities.money(cost));
  }

  private static StyledLine fit(int columns, StyledLine first, StyledLine... more) {
    StyledLine row = StyledLine.spaces(2).plus(first);
    for (StyledLine part : more) {
      if (!part.isEmpty() && row.width() + BETWEEN.width() + part.width() <= columns) {
        row = row.plus(BETWEEN).plus(part);
      }
    }
    return row;
  }
}
