package dev.lungo.frontend.repl.terminal;

/**
 * One input from the terminal: a key, a paste, or a report.
 *
 * @param text what was typed or pasted; empty for other keys
 */
public record KeyPress(Name name, String text) {
  /** What a key means. */
  public enum Name {
    TEXT,
    PASTE,
    /** A whole line, from a terminal that does its own editing. */
    LINE,
    ENTER,
    NEW_LINE,
    TAB,
    SHIFT_TAB,
    ESCAPE,
    BACKSPACE,
    DELETE,
    LEFT,
    RIGHT,
    UP,
    DOWN,
    HOME,
    END,
    WORD_LEFT,
    WORD_RIGHT,
    CUT_WORD,
    CUT_NEXT_WORD,
    CUT_TO_START,
    CUT_TO_END,
    YANK,
    CTRL_B,
    CTRL_C,
    CTRL_D,
    CTRL_G,
    CTRL_L,
    CTRL_O,
    CTRL_R,
    CTRL_Z,
    /** The terminal's report of the cursor position, which is in the text. */
    CURSOR_REPORT,
    /** No more keys will come. */
    CLOSED,
    UNKNOWN
  }

  public KeyPress(Name name) {
    this(name, "");
  }

  /** Whether it asks to stop or dismiss something. */
  public boolean cancels() {
    return name == Name.ESCAPE || name == Name.CTRL_C;
  }

  /**
   * Whether the key may hand the terminal to another program, which must then get the next keys.
   */
  boolean mayStartProgram() {
    return name == Name.CTRL_G || name == Name.CTRL_O || name == Name.CTRL_Z;
  }
}
