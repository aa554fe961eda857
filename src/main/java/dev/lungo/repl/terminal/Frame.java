package dev.lungo.repl.terminal;

import dev.lungo.repl.text.Line;
import java.util.ArrayList;
import java.util.List;

/**
 * The live zone at one moment.
 *
 * @param cursorRow the row with the cursor, which an input method follows
 * @param cursorIndex how many of that row's characters stand before the cursor
 */
public record Frame(List<Line> rows, int cursorRow, int cursorIndex) {
  public static final Frame EMPTY = of(List.of(Line.EMPTY));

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
  public static Frame of(List<Line> rows) {
    return new Frame(rows, rows.size() - 1, rows.get(rows.size() - 1).text().length());
  }

  /** This frame between other rows, of which those that have no room are left out. */
  public Frame between(List<Line> above, List<Line> below, Room room) {
    int free = Math.max(0, room.rows() - rows.size());
    int under = Math.min(below.size(), free);
    int over = Math.min(above.size(), free - under);
    List<Line> all = new ArrayList<>(above.subList(above.size() - over, above.size()));
    all.addAll(rows);
    all.addAll(below.subList(0, under));
    return new Frame(all, cursorRow + over, cursorIndex);
  }

  Line beforeCursor() {
    return rows.get(cursorRow).part(0, cursorIndex);
  }

  Frame clip(int columns) {
    List<Line> clipped = new ArrayList<>();
    for (Line row : rows) {
      clipped.add(row.clip(columns));
    }
    return new Frame(
        clipped, cursorRow, Math.min(cursorIndex, clipped.get(cursorRow).text().length()));
  }
}
