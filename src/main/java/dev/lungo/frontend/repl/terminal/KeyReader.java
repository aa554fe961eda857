package dev.lungo.frontend.repl.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.frontend.repl.terminal.KeyPress.Name;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;

/** Turns a terminal's bytes into keys. It blocks while there are none, and so uses no CPU. */
final class KeyReader {
  private static final int ESCAPE = 0x1b;
  private static final String PASTE_END = "\u001b[201~";

  /** How long the rest of a sequence may take to follow its escape. */
  private static final int SEQUENCE_MILLIS = 40;

  private static final int MAX_SEQUENCE_LENGTH = 32;

  private static final int POLL_MILLIS = 2;

  private final BufferedReader in;
  private final KeyClock clock;
  private boolean typedAhead = true;
  private boolean ended;

  KeyReader(InputStream in, KeyClock clock) {
    this.in = new BufferedReader(new InputStreamReader(in, UTF_8));
    this.clock = clock;
  }

  long now() {
    return clock.millis();
  }

  /** Waits at most this long for input, and returns whether there is some. */
  boolean awaitInput(int millis) throws IOException, InterruptedException {
    long end = now() + millis;
    while (!in.ready() && now() < end) {
      clock.sleep(POLL_MILLIS);
    }
    return in.ready();
  }

  /** The next line of a terminal that is not in raw mode. */
  KeyPress line() throws IOException {
    String line = ended ? null : in.readLine();
    return line == null ? new KeyPress(Name.CLOSED) : new KeyPress(Name.LINE, line);
  }

  /**
   * Makes one paste of a line and all that closely follows it. If nothing does, it stays a line.
   */
  KeyPress withRest(KeyPress line) throws IOException, InterruptedException {
    StringBuilder rest = new StringBuilder();
    while (awaitInput(KeyPress.PASTE_PAUSE_MILLIS)) {
      rest.append((char) in.read());
    }
    if (rest.toString().equals("\u0004") || rest.toString().equals("\0")) {
      ended = true; // This is how Ctrl-D arrives while the terminal does not edit lines.
      return line;
    }
    return rest.isEmpty() ? line : KeyPress.paste(line.text() + "\n" + rest);
  }

  KeyPress key() throws IOException, InterruptedException {
    typedAhead &= in.ready();
    int first = in.read();
    if (first < 0) {
      return new KeyPress(Name.CLOSED);
    } else if (first == ESCAPE) {
      return escaped();
    } else if (first == '\n'
        && typedAhead) { // Before raw mode, the terminal turned Enter into a newline.
      return new KeyPress(Name.ENTER);
    } else if (Character.isISOControl(first)) {
      return new KeyPress(control(first));
    }
    String low = Character.isHighSurrogate((char) first) ? Character.toString(in.read()) : "";
    return new KeyPress(Name.TEXT, (char) first + low);
  }

  private static Name control(int code) {
    return switch (code ^ 0x40) {
      case 'A' -> Name.HOME;
      case 'B' -> Name.CTRL_B;
      case 'C' -> Name.CTRL_C;
      case 'D' -> Name.CTRL_D;
      case 'E' -> Name.END;
      case 'F' -> Name.RIGHT;
      case 'G' -> Name.CTRL_G;
      case 'H', '?' -> Name.BACKSPACE;
      case 'I' -> Name.TAB;
      case 'J' -> Name.NEW_LINE;
      case 'K' -> Name.CUT_TO_END;
      case 'L' -> Name.CTRL_L;
      case 'M' -> Name.ENTER;
      case 'N' -> Name.DOWN;
      case 'O' -> Name.CTRL_O;
      case 'P' -> Name.UP;
      case 'R' -> Name.CTRL_R;
      case 'U' -> Name.CUT_TO_START;
      case 'W' -> Name.CUT_WORD;
      case 'Y' -> Name.YANK;
      case 'Z' -> Name.CTRL_Z;
      default -> Name.UNKNOWN;
    };
  }

  private KeyPress escaped() throws IOException, InterruptedException {
    awaitInput(SEQUENCE_MILLIS);
    in.mark(MAX_SEQUENCE_LENGTH);
    int second = in.ready() ? in.read() : -1;
    if (second == '[' || second == 'O') {
      return sequence();
    } else if (second == ']' && skip("11;")) {
      return backgroundReport();
    }
    Name withAlt =
        switch (second) {
          case '\r', '\n' -> Name.NEW_LINE;
          case 'b' -> Name.WORD_LEFT;
          case 'f' -> Name.WORD_RIGHT;
          case 'd' -> Name.CUT_NEXT_WORD;
          case 0x7f, '\b' -> Name.CUT_WORD;
          default -> Name.ESCAPE;
        };
    if (withAlt == Name.ESCAPE) {
      in.reset();
    }
    return new KeyPress(withAlt);
  }

  /** Reads on for as long as the input matches, and returns whether all of it did. */
  private boolean skip(String expected) throws IOException, InterruptedException {
    for (int at = 0; at < expected.length(); at++) {
      if (!awaitInput(SEQUENCE_MILLIS) || in.read() != expected.charAt(at)) {
        return false;
      }
    }
    return true;
  }

  /** The report ends with a bell, or with an escape and a backslash. */
  private KeyPress backgroundReport() throws IOException {
    StringBuilder colour = new StringBuilder();
    int last = in.read();
    while (last >= ' ' && colour.length() < MAX_SEQUENCE_LENGTH) {
      colour.append((char) last);
      last = in.read();
    }
    if (last == ESCAPE) {
      in.read();
    }
    return new KeyPress(Name.BACKGROUND_REPORT, colour.toString());
  }

  private KeyPress sequence() throws IOException {
    StringBuilder read = new StringBuilder();
    int last = in.read();
    while (last >= ' ' && last < '@' && read.length() < MAX_SEQUENCE_LENGTH) {
      read.append((char) last);
      last = in.read();
    }
    String parameters = read.toString();
    if (last == '~' && parameters.equals("200")) {
      return paste();
    } else if (last == 'R') {
      return new KeyPress(Name.CURSOR_REPORT, parameters);
    }
    return new KeyPress(
        switch (parameters + (char) last) {
          case "A" -> Name.UP;
          case "B" -> Name.DOWN;
          case "C" -> Name.RIGHT;
          case "D" -> Name.LEFT;
          case "1;3C", "1;5C" -> Name.WORD_RIGHT;
          case "1;3D", "1;5D" -> Name.WORD_LEFT;
          case "H", "1~", "7~" -> Name.HOME;
          case "F", "4~", "8~" -> Name.END;
          case "5~" -> Name.PAGE_UP;
          case "6~" -> Name.PAGE_DOWN;
          case "3~" -> Name.DELETE;
          case "201~" -> Name.PASTE_END;
          case "Z" -> Name.SHIFT_TAB;
          case "M" -> Name.ENTER;
          case "13;2u", "27;2;13~" -> Name.NEW_LINE; // Shift-Enter, if the terminal reports it.
          default -> Name.UNKNOWN;
        });
  }

  private KeyPress paste() throws IOException {
    StringBuilder text = new StringBuilder();
    for (int letter = in.read(); letter >= 0; letter = in.read()) {
      int start = text.append((char) letter).length() - PASTE_END.length();
      if (letter == '~' && start >= 0 && text.indexOf(PASTE_END, start) >= 0) {
        text.setLength(start);
        break;
      }
    }
    return KeyPress.paste(text.toString());
  }
}
