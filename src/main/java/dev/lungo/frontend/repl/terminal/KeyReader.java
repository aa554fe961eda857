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

  /** The same, once the start of a sequence has arrived. */
  private static final int SLOW_SEQUENCE_MILLIS = 1000;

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
      return KeyPress.of("\r");
    }
    return KeyPress.of(character(first));
  }

  private String character(int first) throws IOException {
    return (char) first + (Character.isHighSurrogate((char) first) ? "" + (char) in.read() : "");
  }

  /** An escape is the Esc key, or Alt with the next key, or the start of a longer sequence. */
  private KeyPress escaped() throws IOException, InterruptedException {
    awaitInput(SEQUENCE_MILLIS);
    in.mark(MAX_SEQUENCE_LENGTH);
    int second = in.ready() ? in.read() : -1;
    if ((second == '[' || second == 'O') && awaitInput(SLOW_SEQUENCE_MILLIS)) {
      return sequence((char) second);
    } else if (second == ']' && skip("11;")) {
      return backgroundReport();
    }
    in.reset();
    if (second < 0 || Character.isSurrogate((char) second)) {
      return KeyPress.of("\033");
    }
    in.read();
    if (second == ESCAPE && in.ready() && skip("[") && awaitInput(SEQUENCE_MILLIS)) {
      int arrow = in.read();
      if (arrow == 'C' || arrow == 'D') { // This is how macOS sends Alt with an arrow.
        return KeyPress.of("\033[1;3" + (char) arrow);
      }
    } else if ("bfd\r\n\b\177".indexOf(second) >= 0 || (second >= ' ' && !textFollows())) {
      return KeyPress.of("\033" + (char) second);
    }
    in.reset();
    return KeyPress.of("\033");
  }

  /** A script may send Esc and a line of text together. Its first letter is not meant with Alt. */
  private boolean textFollows() throws IOException {
    if (!in.ready() || in.read() == ESCAPE) {
      in.reset();
      in.read();
      return false;
    }
    return true;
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

  private KeyPress sequence(char kind) throws IOException {
    StringBuilder read = new StringBuilder();
    int last = in.read();
    while (last >= ' ' && last < '@' && read.length() < MAX_SEQUENCE_LENGTH) {
      read.append((char) last);
      last = in.read();
    }
    String parameters = read.toString();
    if (last == '~' && parameters.equals("200")) {
      return paste();
    } else if (last == 'R' && kind == '[') {
      return new KeyPress(Name.CURSOR_REPORT, parameters);
    }
    return KeyPress.of(
        kind == '['
            ? ExtendedKeys.classic(parameters, (char) last)
            : "\033O" + parameters + (char) last);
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
