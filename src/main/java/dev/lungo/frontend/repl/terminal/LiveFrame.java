package dev.lungo.frontend.repl.terminal;

import dev.lungo.frontend.repl.text.StyledLine;
import java.util.ArrayList;
import java.util.List;

/**
 * The live zone at one moment.
 *
 * @param cursorRow the row with the cursor, which an input method follows
 * @param cursorIndex how many of that row's characters stand before the cursor
 */
public record LiveFrame(List<StyledLine> rows, int cursorRow, int cursorIndex) {
  public static final LiveFrame EMPTY = of(List.of(StyledLine.EMPTY));

  /**
   * The room for a frame.
   *
   * @param plain whether the screen can only add lines, so that each frame is printed whole
   */
  public record Room(int columns, int rows, boolean plain) {
    /** This room less some rows, but never less than one. */
    public Room less(int taken) {
      return new Room(columns, Math.max(1, rows - taken), plain);
    }
  }

  /** These rows, of which there must be some, with the cursor at their end. */
  public static LiveFrame of(List<StyledLine> rows) {
    return new LiveFrame(rows, rows.size() - 1, rows.get(rows.size() - 1).text().length());
  }

  /** This frame between other rows, of which those that have no room are left out. */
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
