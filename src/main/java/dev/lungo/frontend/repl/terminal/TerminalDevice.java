package dev.lungo.frontend.repl.terminal;

import java.io.IOException;
import org.jline.terminal.Size;
import org.jline.utils.Signals;

/** The modes, size and signals of a terminal. */
public interface TerminalDevice {
  /** How the terminal treats what is typed. */
  enum Input {
    /** As it was found. */
    ORIGINAL,
    /** As it was found, but showing nothing. */
    HIDDEN,
    /** Each key at once, unshown, with no signals. */
    RAW
  }

  /** Whether what lungo prints goes to this terminal, and may hold escape codes. */
  boolean showsOutput() throws IOException;

  void set(Input input) throws IOException;

  /** Zero by zero if it is not known. */
  Size size() throws IOException;

  /** Runs {@code handler}, on another thread, at each signal of a name such as {@code INT}. */
  default void on(String signal, Runnable handler) {
    Signals.register(signal, handler);
  }
}
