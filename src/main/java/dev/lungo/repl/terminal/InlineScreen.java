package dev.lungo.repl.terminal;

import dev.lungo.repl.text.Line;
import java.util.ArrayList;
import java.util.List;

/**
 * Draws the live zone at the cursor, with relative moves alone. JLine's own line reader and status
 * bar leave copies of the prompt behind when a terminal re-wraps its rows, so this class keeps what
 * it drew and works out where that has gone.
 */
final class InlineScreen implements Screen {
  private static final String CSI = "\u001b[";
  private static final String ERASE_ROW = "\r" + CSI + "2K";

  /** From the second column: tmux takes an erase from the corner as a page to keep in history. */
  private static final String ERASE_DOWN = ERASE_ROW + CSI + "C" + CSI + "J\r";

  private static final int MOST_LIVE_ROWS = 12;

  private final boolean colour;
  private final boolean rewraps;
  private int columns;
  private int rows;
  private Frame drawn = Frame.EMPTY;

  /** How many of the screen's rows lay above the cursor after the last resize. */
  private int reach = Integer.MAX_VALUE;

  /** Live rows that re-wrapping pushed off the top. They are erased if they come back in reach. */
  private List<Line> stranded = List.of();

  InlineScreen(int columns, int rows, boolean colour, boolean rewraps) {
    this.columns = columns;
    this.rows = rows;
    this.colour = colour;
    this.rewraps = rewraps;
  }

  /** The last column stays free, as terminals differ in what follows a write to it. */
  @Override
  public Frame.Room room() {
    return new Frame.Room(columns - 1, Math.max(2, Math.min(MOST_LIVE_ROWS, rows / 2)), false);
  }

  @Override
  public String show(List<Line> finished, Frame live) {
    Frame next = live.clip(columns - 1);
    boolean sameShape = finished.isEmpty() && next.rows().size() == drawn.rows().size();
    if (sameShape
        && next.rows().equals(drawn.rows())
        && next.cursorRow() == drawn.cursorRow()
        && next.cursorIndex() == drawn.cursorIndex()) {
      return "";
    }
    StringBuilder out = new StringBuilder(CSI + "?2026h" + CSI + "?25l"); // No flicker.
    int row = sameShape ? patch(next, out) : redraw(finished, next, out);
    // Writing the text before the cursor again puts it right even where widths are disputed.
    Line beforeCursor = next.rows().get(next.cursorRow()).part(0, next.cursorIndex());
    out.append(move(next.cursorRow() - row)).append('\r').append(ansi(beforeCursor));
    drawn = next;
    return out.append(CSI + "?7h" + CSI + "?25h" + CSI + "?2026l").toString();
  }

  /** Rewrites changed rows. With wrapping off, a resize not yet heard of cannot add any. */
  private int patch(Frame next, StringBuilder out) {
    out.append(CSI + "?7l");
    int row = drawn.cursorRow();
    for (int at = 0; at < next.rows().size(); at++) {
      if (!next.rows().get(at).equals(drawn.rows().get(at))) {
        out.append(move(at - row)).append(ERASE_ROW).append(ansi(next.rows().get(at)));
        row = at;
      }
    }
    return row;
  }

  private int redraw(List<Line> finished, Frame next, StringBuilder out) {
    out.append(move(-drawn.cursorRow())).append(ERASE_DOWN);
    for (Line line : finished) {
      out.append(ansi(line)).append("\r\n");
      stranded = List.of();
    }
    for (int at = 0; at < next.rows().size(); at++) {
      out.append(at == 0 ? "" : "\r\n").append(ansi(next.rows().get(at)));
    }
    return next.rows().size() - 1;
  }

  /**
   * Learns the terminal's new size and where that has left the cursor. Returns whether all of the
   * live zone is still on the screen.
   */
  boolean resized(int newColumns, int newRows, Cursor cursor) {
    columns = newColumns;
    rows = newRows;
    reach = cursor.row();
    int next = drawn.cursorRow() + 1;
    boolean atEnd = drawn.cursorIndex() == drawn.rows().get(next - 1).text().length();
    if (cursor.row() == 0 && cursor.column() == 0 && atEnd && next < drawn.rows().size()) {
      // Its own row has gone off the top, so tmux has left it in the corner, on a later one.
      drawn = new Frame(drawn.rows(), next, 0);
    }
    return rowsUp() <= reach;
  }

  /** Erases what can be reached of the live zone, as the terminal has re-wrapped it. */
  String eraseResized() {
    int up = rowsUp();
    List<Line> above = upToCursor();
    stranded = new ArrayList<>();
    for (int at = 0, lost = up - reach; lost > 0; at++) {
      List<Line> pieces = rewrap(above.get(at));
      stranded.add(Line.join(Line.EMPTY, pieces.subList(0, Math.min(lost, pieces.size()))));
      lost -= pieces.size();
    }
    drawn = Frame.EMPTY;
    return move(-up) + ERASE_DOWN;
  }

  private int rowsUp() {
    return upToCursor().stream().mapToInt(line -> rewrap(line).size()).sum() - 1;
  }

  private List<Line> upToCursor() {
    List<Line> above = new ArrayList<>(stranded);
    above.addAll(drawn.rows().subList(0, drawn.cursorRow()));
    Line current = drawn.rows().get(drawn.cursorRow());
    above.add(current.part(0, Math.min(drawn.cursorIndex() + 1, current.text().length())));
    return above;
  }

  /** Scrolls all that is shown out of sight. The live zone must be empty. */
  String scrollAway() {
    stranded = List.of();
    return "\n".repeat(rows - 1) + CSI + "H";
  }

  private List<Line> rewrap(Line line) {
    return rewraps ? line.fold(columns) : List.of(line);
  }

  private String ansi(Line line) {
    return (colour ? line : line.withoutColour()).ansi();
  }

  private static String move(int down) {
    return down == 0 ? "" : CSI + Math.abs(down) + (down < 0 ? "A" : "B");
  }
}
