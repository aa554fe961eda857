package dev.lungo.frontend.repl.terminal;

import dev.lungo.frontend.repl.text.StyledLine;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jline.terminal.Size;

/**
 * Draws the live rows at the cursor, using only relative cursor moves. JLine's own line reader and
 * status bar leave copies of the prompt behind when a terminal re-wraps its rows, so this class
 * remembers what it drew and works out where that has moved.
 */
final class InlineScreen implements Screen {
  /** Narrower than this, nothing is drawn until the terminal grows again. */
  static final int MIN_COLUMNS = 12;

  private static final String CSI = "\u001b[";
  private static final String SAVE_CURSOR = "\u001b7";
  private static final String RESTORE_CURSOR = "\u001b8";
  private static final String NO_WRAP = CSI + "?7l";

  /** A frame is shown all at once and without the cursor, so that nothing flickers. */
  private static final String BEGIN_FRAME = CSI + "?2026h" + CSI + "?25l";

  private static final String END_FRAME = CSI + "?7h" + CSI + "?25h" + CSI + "?2026l";
  private static final String ERASE_ROW = "\r" + CSI + "2K";

  /**
   * Erases downwards from the second column. After an erase from the top left corner, tmux would
   * copy the whole screen into its history.
   */
  private static final String ERASE_DOWN = ERASE_ROW + CSI + "C" + CSI + "J\r";

  private static final int MAX_LIVE_ROWS = 12;

  private final Function<StyledLine, String> ansi;
  private final boolean rewraps;
  private int columns;
  private int rows;
  private LiveFrame drawn = LiveFrame.EMPTY;

  /** How many of the screen's rows lay above the cursor after the last resize. */
  private int reachableRows = Integer.MAX_VALUE;

  /** How many of the screen's rows lie below the live ones; zero if that is not known. */
  private int blankRows;

  /** Live rows that re-wrapping pushed off the top. They are erased if they come back on screen. */
  private List<StyledLine> scrolledOff = List.of();

  InlineScreen(int columns, int rows, Function<StyledLine, String> ansi, boolean rewraps) {
    this.columns = columns;
    this.rows = rows;
    this.ansi = ansi;
    this.rewraps = rewraps;
  }

  /** The last column stays free, as terminals differ in what follows a write to it. */
  @Override
  public LiveFrame.Room room() {
    return new LiveFrame.Room(columns - 1, Math.max(2, Math.min(MAX_LIVE_ROWS, rows / 2)), false);
  }

  @Override
  public String show(List<StyledLine> finished, LiveFrame live) {
    LiveFrame next = live.clip(columns - 1);
    StringBuilder out = new StringBuilder();
    if (finished.isEmpty() && next.rows().size() == drawn.rows().size()) {
      patch(next, out);
    } else {
      redraw(finished, next, out);
    }
    drawn = next;
    return out.isEmpty() ? "" : BEGIN_FRAME + out + END_FRAME;
  }

  /** Redraws only the changed rows. Wrapping is off, as the terminal may just have been resized. */
  private void patch(LiveFrame next, StringBuilder out) {
    int row = drawn.cursorRow();
    for (int at = 0; at < next.rows().size(); at++) {
      if (!next.rows().get(at).equals(drawn.rows().get(at))) {
        out.append(SAVE_CURSOR).append(move(at - row)).append(ERASE_ROW).append(NO_WRAP);
        out.append(ansi(next.rows().get(at))).append(RESTORE_CURSOR);
      }
    }
    if (next.cursorRow() != row || !next.beforeCursor().equals(drawn.beforeCursor())) {
      placeCursor(next, row, out);
    }
  }

  /**
   * Places the cursor by writing the text before it again. That works even if the terminal
   * disagrees with us about the widths of characters.
   */
  private void placeCursor(LiveFrame frame, int fromRow, StringBuilder out) {
    out.append(move(frame.cursorRow() - fromRow)).append('\r').append(ansi(frame.beforeCursor()));
  }

  private void redraw(List<StyledLine> finished, LiveFrame next, StringBuilder out) {
    out.append(move(-drawn.cursorRow())).append(ERASE_DOWN);
    blankRows = 0;
    for (StyledLine line : finished) {
      out.append(ansi(line)).append("\r\n");
      scrolledOff = List.of();
    }
    for (int at = 0; at < next.rows().size(); at++) {
      out.append(at == 0 ? "" : "\r\n").append(ansi(next.rows().get(at)));
    }
    placeCursor(next, next.rows().size() - 1, out);
  }

  /**
   * Takes the terminal's new size and cursor position. Returns whether all live rows are still on
   * the screen.
   */
  boolean resized(Size size, CursorPosition cursor) {
    columns = Math.max(MIN_COLUMNS, size.getColumns());
    rows = size.getRows();
    reachableRows = cursor.row();
    int next = drawn.cursorRow() + 1;
    boolean atEnd = drawn.cursorIndex() == drawn.rows().get(next - 1).text().length();
    if (cursor.row() == 0 && cursor.column() == 0) {
      // The cursor's row has scrolled off the top, so tmux put it in the corner, on a later row.
      int row = Math.max(atEnd ? next : 0, firstRowOnScreen(size));
      if (row >= next && row < drawn.rows().size()) {
        drawn = new LiveFrame(drawn.rows(), row, 0);
      }
    } else if (!cursor.equals(CursorPosition.UNKNOWN)) {
      blankRows = rows - 1 - cursor.row();
      for (StyledLine below : drawn.rows().subList(next, drawn.rows().size())) {
        blankRows -= rewrap(below).size();
      }
    }
    return rowsUp() <= reachableRows;
  }

  /** The live rows before this one cannot be on the screen, as the later ones fill it. */
  private int firstRowOnScreen(Size size) {
    int row = drawn.rows().size();
    for (int filled = Math.max(0, blankRows); row > 0 && filled < size.getRows(); ) {
      filled += drawn.rows().get(--row).fold(size.getColumns()).size();
    }
    return row;
  }

  /** Erases the live rows that are still on the screen, as the terminal has re-wrapped them. */
  String eraseResized() {
    int up = rowsUp();
    List<StyledLine> above = upToCursor();
    scrolledOff = new ArrayList<>();
    for (int at = 0, lost = up - reachableRows; lost > 0; at++) {
      List<StyledLine> pieces = rewrap(above.get(at));
      scrolledOff.add(
          StyledLine.join(StyledLine.EMPTY, pieces.subList(0, Math.min(lost, pieces.size()))));
      lost -= pieces.size();
    }
    drawn = LiveFrame.EMPTY;
    return move(-up) + ERASE_DOWN;
  }

  private int rowsUp() {
    return upToCursor().stream().mapToInt(line -> rewrap(line).size()).sum() - 1;
  }

  private List<StyledLine> upToCursor() {
    List<StyledLine> above = new ArrayList<>(scrolledOff);
    above.addAll(drawn.rows().subList(0, drawn.cursorRow()));
    StyledLine current = drawn.rows().get(drawn.cursorRow());
    above.add(current.part(0, Math.min(drawn.cursorIndex() + 1, current.text().length())));
    return above;
  }

  /** Scrolls everything out of sight. There must be no live rows. */
  String scrollAway() {
    scrolledOff = List.of();
    return "\n".repeat(rows - 1) + CSI + "H";
  }

  private List<StyledLine> rewrap(StyledLine line) {
    return rewraps ? line.fold(columns) : List.of(line);
  }

  private String ansi(StyledLine line) {
    return ansi.apply(line);
  }

  private static String move(int down) {
    return down == 0 ? "" : CSI + Math.abs(down) + (down < 0 ? "A" : "B");
  }
}
