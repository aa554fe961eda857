package dev.lungo.frontend.repl.terminal;

/**
 * One input from the terminal: a key, a paste, or a report.
 *
 * @param text what was typed or pasted; empty for other keys
 * @param inBurst whether a key that {@link #acts} came together with others, so that it may be part
 *     of a paste
 */
public record KeyPress(Name name, String text, boolean inBurst) {
  /** How long a slow link may pause in the middle of a paste. */
  static final int PASTE_PAUSE_MILLIS = 400;

  /** What a key means. */
  public enum Name {
    TEXT,
    PASTE,
    /** The mark that ends a paste, where none has begun. The paste itself held one. */
    PASTE_END,
    /** Removes the text just typed, which has turned out to be the start of a paste. */
    TAKE_BACK,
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
    PAGE_UP,
    PAGE_DOWN,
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
    /** The terminal's report of its background colour, which is in the text. */
    BACKGROUND_REPORT,
    /** No more keys will come. */
    CLOSED,
    UNKNOWN
  }

  public KeyPress(Name name) {
    this(name, "");
  }

  public KeyPress(Name name, String text) {
    this(name, text, false);
  }

  static KeyPress paste(String text) {
    return new KeyPress(Name.PASTE, text.replace("\r\n", "\n").replace('\r', '\n'));
  }

  /** How long ago it was typed. A line is held back, to see whether a paste goes on after it. */
  public int delayMillis() {
    return name == Name.LINE ? PASTE_PAUSE_MILLIS : 0;
  }

  /** Whether it does more than edit the current line. */
  boolean acts() {
    return switch (name) {
      case ENTER, NEW_LINE, TAB, SHIFT_TAB, CTRL_D, CTRL_L, CTRL_R -> true;
      default -> cancels() || mayStartProgram();
    };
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
