package dev.lungo.frontend.repl.terminal;

/**
 * One input from the terminal: a key, a paste, or a report.
 *
 * @param text what was typed or pasted, or the characters that a terminal sends for the key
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
    UP,
    DOWN,
    PAGE_UP,
    PAGE_DOWN,
    CTRL_B,
    CTRL_C,
    CTRL_D,
    CTRL_G,
    CTRL_L,
    CTRL_O,
    CTRL_R,
    CTRL_V,
    CTRL_Z,
    /** Any other key. Only the editor's key maps give it a meaning. */
    EDIT,
    /** The terminal's report of the cursor position, which is in the text. */
    CURSOR_REPORT,
    /** The terminal's report of its background colour, which is in the text. */
    BACKGROUND_REPORT,
    /** No more keys will come. */
    CLOSED
  }

  public KeyPress(Name name) {
    this(name, "");
  }

  public KeyPress(Name name, String text) {
    this(name, text, false);
  }

  /** The key for which a terminal sends these characters, when it uses no extended codes. */
  public static KeyPress of(String sequence) {
    Name name =
        switch (sequence) {
          case "\r", "\033OM" -> Name.ENTER;
          case "\n", "\033\r", "\033\n" -> Name.NEW_LINE;
          case "\t" -> Name.TAB;
          case "\033[Z" -> Name.SHIFT_TAB;
          case "\033" -> Name.ESCAPE;
          case "\b", "\177" -> Name.BACKSPACE;
          case "\033[A", "\033OA", "\020" -> Name.UP;
          case "\033[B", "\033OB", "\016" -> Name.DOWN;
          case "\033[5~" -> Name.PAGE_UP;
          case "\033[6~" -> Name.PAGE_DOWN;
          case "\033[201~" -> Name.PASTE_END;
          case "\002" -> Name.CTRL_B;
          case "\003" -> Name.CTRL_C;
          case "\004" -> Name.CTRL_D;
          case "\007" -> Name.CTRL_G;
          case "\014" -> Name.CTRL_L;
          case "\017" -> Name.CTRL_O;
          case "\022" -> Name.CTRL_R;
          case "\026", "\033v" -> Name.CTRL_V; // Windows Terminal keeps Ctrl-V for itself.
          case "\032" -> Name.CTRL_Z;
          default ->
              sequence.isEmpty() || Character.isISOControl(sequence.charAt(0))
                  ? Name.EDIT
                  : Name.TEXT;
        };
    return new KeyPress(name, sequence);
  }

  public static KeyPress paste(String text) {
    return new KeyPress(Name.PASTE, text.replace("\r\n", "\n").replace('\r', '\n'));
  }

  /** How long ago it was typed. A line is held back, to see whether a paste goes on after it. */
  public int delayMillis() {
    return name == Name.LINE ? PASTE_PAUSE_MILLIS : 0;
  }

  /** Whether it does more than edit the current line. */
  boolean acts() {
    return switch (name) {
      case ENTER, NEW_LINE, TAB, SHIFT_TAB, CTRL_D, CTRL_L, CTRL_R, CTRL_V -> true;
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
