package dev.lungo.frontend.repl.terminal;

import java.io.IOException;
import org.jline.terminal.Size;
import org.jline.utils.ExecHelper;

/**
 * Controls the terminal by running {@code stty}. This is slower, and is used only where the native
 * library is not available.
 */
final class SttyDevice implements TerminalDevice {
  private final String original = stty("-g");

  SttyDevice() throws IOException {}

  @Override
  public boolean showsOutput() throws IOException {
    Process test = new ProcessBuilder("sh", "-c", "test -t 1").inheritIO().start();
    return test.onExit().join().exitValue() == 0;
  }

  @Override
  public void set(Input input) throws IOException {
    stty(
        switch (input) {
          case ORIGINAL -> original;
          case HIDDEN -> "-echo";
          case UNBUFFERED -> "-icanon min 1 time 0";
          case RAW, PASS_THROUGH -> "-echo -icanon -iexten -isig -ixon -icrnl -inlcr min 1 time 0";
        });
  }

  @Override
  public Size size() throws IOException {
    String[] size = stty("size").split(" ");
    return new Size(Integer.parseInt(size[1]), Integer.parseInt(size[0]));
  }

  private static String stty(String arguments) throws IOException {
    return ExecHelper.exec(true, ("stty " + arguments).split(" ")).strip();
  }
}
