package dev.lungo.frontend.repl.view;

import dev.lungo.frontend.repl.terminal.LiveFrame;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import java.util.List;
import java.util.function.Function;

/**
 * Sets the input apart, with a rule above and below. It has no sides, so a draft copies cleanly.
 */
public final class InputFrame {
  /** With fewer rows than this, all of them go to the input. */
  private static final int MIN_ROWS = 4;

  private InputFrame() {}

  /** {@code input} draws itself in the room that the rules leave. */
  public static LiveFrame around(LiveFrame.Room room, Function<LiveFrame.Room, LiveFrame> input) {
    if (room.plain() || room.rows() < MIN_ROWS) {
      return input.apply(room);
    }
    List<StyledLine> rule = List.of(rule(room));
    return input.apply(room.less(2)).between(rule, rule, room);
  }

  public static StyledLine rule(LiveFrame.Room room) {
    return TextStyle.DIM.of("─".repeat(room.columns()));
  }
}
