package dev.lungo.frontend.repl.terminal;

import java.io.IOException;
import org.jline.terminal.Size;
import org.jline.utils.Signals;

/** The modes, size and signals of a terminal. */
public interface TerminalDevice {
  /** How the terminal treats what is typed. */
  enum Input {
    /** The terminal's original modes. */
    ORIGINAL,
    /** The original modes, but without echo. */
    HIDDEN,
    /** The current modes, but the terminal does not wait for the end of a line. */
    UNBUFFERED,
    /** Raw mode: each key arrives at once, with no echo and no signals. */
    RAW
  }

  /** Whether what lungo prints goes to this terminal, and may hold escape codes. */
  boolean showsOutput() throws IOException;

  void set(Input input) throws IOException;

  /** The terminal's size, or zero by zero if it is not known. */
  Size size() throws IOException;

  /** Runs {@code handler}, on another thread, at each signal of a name such as {@code INT}. */
  default void on(String signal, Runnable handler) {
    Signals.register(signal, handler);
  }
}
