package dev.lungo.frontend.repl.terminal;

import dev.lungo.frontend.repl.text.StyledLine;
import java.util.ArrayList;
import java.util.List;

/**
 * One frame of the live rows: those at the bottom of the screen, which can still be redrawn.
 *
 * @param cursorRow the row with the cursor, which an input method follows
 * @param cursorIndex how many of that row's characters stand before the cursor
 */
public record LiveFrame(List<StyledLine> rows, int cursorRow, int cursorIndex) {
  public static final LiveFrame EMPTY = of(List.of(StyledLine.EMPTY));

  /**
   * The space that is available for a frame.
   *
   * @param plain whether the screen can only add lines, so that each frame is printed whole
   */
  public record Room(int columns, int rows, boolean plain) {
    /** This space minus some rows. At least one row remains. */
    public Room less(int taken) {
      return new Room(columns, Math.max(1, rows - taken), plain);
    }
  }

  /** Makes a frame with the cursor at its end. There must be at least one row. */
  public static LiveFrame of(List<StyledLine> rows) {
    return new LiveFrame(rows, rows.size() - 1, rows.get(rows.size() - 1).text().length());
  }

  /** Adds rows above and below this frame, and leaves out those that do not fit. */
  public LiveFrame between(List<StyledLine> above, List<StyledLine> below, Room room) {
    int free = Math.max(0, room.rows() - rows.size());
    int under = Math.min(below.size(), free);
    int over = Math.min(above.size(), free - under);
    List<StyledLine> all = new ArrayList<>(above.subList(above.size() - over, above.size()));
    all.addAll(rows);
    all.addAll(below.subList(0, under));
    return new LiveFrame(all, cursorRow + over, cursorIndex);
  }

  StyledLine beforeCursor() {
    return rows.get(cursorRow).part(0, cursorIndex);
  }

  LiveFrame clip(int columns) {
    List<StyledLine> clipped = new ArrayList<>();
    for (StyledLine row : rows) {
      clipped.add(row.clip(columns));
    }
    return new LiveFrame(
        clipped, cursorRow, Math.min(cursorIndex, clipped.get(cursorRow).text().length()));
  }
}
