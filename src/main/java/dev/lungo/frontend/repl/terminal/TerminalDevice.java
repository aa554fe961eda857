package dev.lungo.frontend.repl.terminal;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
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
    RAW,
    /**
     * Raw mode in which output is not changed either, for a command that has a terminal of its own.
     */
    PASS_THROUGH
  }

  /** Whether what lungo prints goes to this terminal, and may hold escape codes. */
  boolean showsOutput() throws IOException;

  void set(Input input) throws IOException;

  /** The terminal's size, or zero by zero if it is not known. */
  Size size() throws IOException;

  /** Opens a terminal for a command, with the original modes, if this machine has the means. */
  default Optional<PseudoTerminal> openPseudoTerminal(Size size, OutputStream screen) {
    return Optional.empty();
  }

  /** Runs {@code handler}, on another thread, at each signal of a name such as {@code INT}. */
  default void on(String signal, Runnable handler) {
    Signals.register(signal, handler);
  }
}
