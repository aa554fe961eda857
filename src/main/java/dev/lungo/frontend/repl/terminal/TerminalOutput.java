package dev.lungo.frontend.repl.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.frontend.repl.text.Palette;
import dev.lungo.frontend.repl.text.StyledLine;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jline.terminal.Size;

/**
 * Does all writing to the terminal, and sets its modes. The methods are synchronized so that a
 * shutdown hook can {@link #close} it in the middle of a frame.
 */
final class TerminalOutput {
  private final TerminalDevice device;
  private final OutputStream out;
  private final Screen screen;
  private final String extendedKeysOn;
  private final List<StyledLine> finished = new ArrayList<>();
  private Size size = new Size(80, 24);
  private Palette palette;
  private boolean resizing;
  private boolean held;
  private boolean lent;
  private boolean typingHidden;
  private boolean closed;

  TerminalOutput(TerminalDevice device, OutputStream out, Map<String, String> environment)
      throws IOException {
    this.device = device;
    this.out = out;
    this.extendedKeysOn = ExtendedKeys.on(environment);
    this.palette = Palette.of(environment);
    measure();
    if (device.showsOutput() && !environment.getOrDefault("TERM", "dumb").equals("dumb")) {
      // Of the terminals in use, only xterm itself cuts rows off instead of re-wrapping them.
      boolean rewraps =
          !environment.containsKey("XTERM_VERSION")
              || !environment.getOrDefault("TERM", "").startsWith("xterm");
      screen = new InlineScreen(columns(), size.getRows(), line -> palette().ansi(line), rewraps);
    } else {
      screen = new PlainScreen(columns());
    }
  }

  synchronized LiveFrame.Room room() {
    return screen.room();
  }

  synchronized Size size() {
    return size;
  }

  synchronized Palette palette() {
    return palette;
  }

  /** Asks for the background colour. The reply, if any, comes among the keys. */
  synchronized void askBackground() throws IOException {
    if (palette.canTint()) {
      control(Palette.BACKGROUND_QUERY);
    }
  }

  synchronized void setBackground(String reply) {
    palette = palette.withBackground(reply);
  }

  /** Asks for the cursor position. The reply, if any, comes among the keys. */
  synchronized void askCursor() throws IOException {
    control("\u001b[6n");
  }

  /** Takes control of the terminal, and turns on raw mode, bracketed paste and extended keys. */
  synchronized void acquire() throws IOException {
    held = !closed;
    if (held && screen instanceof InlineScreen) {
      device.set(TerminalDevice.Input.RAW);
      control("\u001b[?2004h" + extendedKeysOn);
    }
  }

  /** Restores the terminal, and leaves the cursor below the last finished line. */
  synchronized void release() throws IOException {
    if (held) {
      try {
        eraseResized();
        write(screen.show(finished, LiveFrame.EMPTY));
        finished.clear();
        control(ExtendedKeys.OFF + "\u001b[?2004l");
      } finally {
        held = false;
        device.set(TerminalDevice.Input.ORIGINAL);
      }
    }
  }

  /** Stops drawing, and opens a terminal whose output goes to this one unchanged. */
  synchronized Optional<PseudoTerminal> lend() throws IOException {
    Optional<PseudoTerminal> opened =
        held && screen instanceof InlineScreen
            ? device.openPseudoTerminal(size, out)
            : Optional.empty();
    if (opened.isPresent()) {
      release();
      device.set(TerminalDevice.Input.PASS_THROUGH);
      lent = true;
    }
    return opened;
  }

  /**
   * Draws again after {@link #lend}, with the text style reset. A row of spaces wraps only if the
   * command has left the cursor within a line, which is then kept.
   */
  synchronized void takeBack(PseudoTerminal from) throws IOException {
    lent = false;
    acquire();
    measureScreen();
    control(
        (from.leftAlternateScreen() ? "\u001b[?1049l" : "")
            + "\u001b[0m"
            + " ".repeat(size.getColumns())
            + "\r");
  }

  /** Takes the terminal's size, which may have changed while another program was drawing. */
  synchronized void measureScreen() throws IOException {
    measure();
    if (screen instanceof InlineScreen inline) {
      inline.resized(size, CursorPosition.UNKNOWN);
    }
  }

  synchronized void close() {
    closed = true;
    try {
      release();
      if (lent) {
        device.set(TerminalDevice.Input.ORIGINAL);
      }
    } catch (IOException hungUp) {
      // There is no terminal left to restore.
    }
  }

  synchronized void print(StyledLine line) {
    finished.add(line);
  }

  synchronized void show(LiveFrame live) throws IOException {
    if (held && !(resizing && screen instanceof InlineScreen)) {
      write(screen.show(finished, live));
      finished.clear();
    }
  }

  /** Stops drawing, and asks the terminal where the resize has left the cursor. */
  synchronized void beginResize() throws IOException {
    resizing = true;
    locate(CursorPosition.UNKNOWN);
    askCursor();
  }

  /** Takes the reported cursor position. Returns whether all of the old frame can be erased. */
  synchronized boolean locate(CursorPosition cursor) throws IOException {
    measure();
    return resizing && screen instanceof InlineScreen inline && inline.resized(size, cursor);
  }

  /** Resumes drawing, if the terminal is wide enough. */
  synchronized void endResize() throws IOException {
    if (size.getColumns() >= InlineScreen.MIN_COLUMNS) {
      eraseResized();
    }
  }

  synchronized boolean hasNewLines() {
    return !finished.isEmpty();
  }

  synchronized void scrollAway() throws IOException {
    if (screen instanceof InlineScreen inline) {
      show(LiveFrame.EMPTY);
      write(inline.scrollAway());
    }
  }

  synchronized void lineEntered() {
    if (screen instanceof PlainScreen plain) {
      plain.lineEntered();
    }
  }

  /** Stops or resumes the echo of a terminal that shows what is typed by itself. */
  synchronized void hideTyping(boolean hidden) throws IOException {
    if (held && screen instanceof PlainScreen) {
      device.set(hidden ? TerminalDevice.Input.HIDDEN : TerminalDevice.Input.ORIGINAL);
      typingHidden = hidden;
      write(hidden ? "" : "\n");
    }
  }

  /** Stops or resumes a plain terminal's own editing of lines. */
  synchronized void editLines(boolean on) throws IOException {
    if (held) {
      device.set(on ? TerminalDevice.Input.ORIGINAL : TerminalDevice.Input.UNBUFFERED);
      if (on && typingHidden) {
        device.set(TerminalDevice.Input.HIDDEN);
      }
    }
  }

  /** Writes a control sequence, unless the screen is plain. */
  synchronized void control(String sequence) throws IOException {
    if (held && screen instanceof InlineScreen) {
      write(sequence);
    }
  }

  private void eraseResized() throws IOException {
    if (resizing && screen instanceof InlineScreen inline) {
      write(inline.eraseResized());
    }
    resizing = false;
  }

  private void measure() throws IOException {
    Size now = device.size();
    if (now.getColumns() > 0 && now.getRows() > 0) {
      size = now;
    }
  }

  private int columns() {
    return Math.max(InlineScreen.MIN_COLUMNS, size.getColumns());
  }

  private void write(String text) throws IOException {
    out.write(text.getBytes(UTF_8));
    out.flush();
  }
}
