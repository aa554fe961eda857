package dev.lungo.frontend.repl.terminal;

/** Where a terminal says that its cursor is, counted from 0 at the top left. */
record CursorPosition(int row, int column) {
  /**
   * Used when the terminal does not answer. Every drawn row is then assumed to be on the screen.
   */
  static final CursorPosition UNKNOWN = new CursorPosition(Integer.MAX_VALUE, 0);

  /** Reads the "row;column" of a {@link KeyPress.Name#CURSOR_REPORT}. */
  static CursorPosition parse(String report) {
    if (!report.matches("[0-9]{1,5};[0-9]{1,5}")) {
      return UNKNOWN;
    }
    String[] parts = report.split(";");
    return new CursorPosition(Integer.parseInt(parts[0]) - 1, Integer.parseInt(parts[1]) - 1);
  }
}
