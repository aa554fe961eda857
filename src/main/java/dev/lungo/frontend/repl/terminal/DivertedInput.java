package dev.lungo.frontend.repl.terminal;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * The terminal's input. While a command has the terminal, its reader waits and the command gets it.
 */
final class DivertedInput extends FilterInputStream {
  private static final byte CTRL_C = 0x03;
  private static final byte CTRL_BACKSLASH = 0x1c;

  private volatile @Nullable PseudoTerminal target;

  DivertedInput(InputStream in) {
    super(in);
  }

  void divertTo(@Nullable PseudoTerminal command) {
    target = command;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    while (true) {
      int count = in.read(bytes, offset, length);
      PseudoTerminal command = target;
      if (command == null || count <= 0) {
        return count;
      } else if (count == 1 && bytes[offset] == CTRL_BACKSLASH && command.makesSignals()) {
        bytes[offset] = CTRL_C; // A child of the JVM has SIGQUIT blocked, so lungo must end it.
        return count;
      }
      command.type(bytes, offset, count);
    }
  }
}
