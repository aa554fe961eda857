package dev.lungo.frontend.repl.terminal;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import java.util.Set;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jline.nativ.CLibrary;
import org.jline.terminal.Size;

/**
 * Controls the terminal on standard input through JLine's native library. JLine's own {@code
 * Terminal} would run {@code infocmp} at each start, poll for keys ten times a second, and lose the
 * baud rate when it restores the modes.
 */
public final class NativeDevice implements TerminalDevice {
  private static final int STDIN = 0;
  private static final int STDOUT = 1;

  // From termios.h. Linux differs from macOS and the BSDs, which agree.
  private static final boolean LINUX = System.getProperty("os.name").equals("Linux");
  private static final int ECHO = 0x8;
  private static final int ISIG = LINUX ? 0x1 : 0x80;
  private static final int ICANON = LINUX ? 0x2 : 0x100;
  private static final int IEXTEN = LINUX ? 0x8000 : 0x400;
  private static final int OPOST = 0x1;
  private static final int INLCR = 0x40;
  private static final int ICRNL = 0x100;
  private static final int IXON = LINUX ? 0x400 : 0x200;
  private static final int VMIN = LINUX ? 6 : 16;
  private static final int VTIME = LINUX ? 5 : 17;

  /** Kept in a field, because a logger that is garbage collected loses its level. */
  private static final Logger JLINE_LOG = Logger.getLogger("org.jline");

  private final CLibrary.Termios original = new CLibrary.Termios();

  private NativeDevice() throws IOException {
    check(CLibrary.tcgetattr(STDIN, original));
  }

  /** Opens this process's terminal in the best way that the machine supports. */
  public static TerminalDevice open() throws IOException {
    JLINE_LOG.setLevel(Level.OFF);
    if (File.separatorChar != '/') {
      return new DumbDevice();
    }
    try {
      boolean usualFlags =
          Set.of("amd64", "x86_64", "aarch64").contains(System.getProperty("os.arch"));
      return usualFlags ? new NativeDevice() : new SttyDevice();
    } catch (LinkageError noLibrary) {
      return new SttyDevice();
    }
  }

  @Override
  public boolean showsOutput() {
    return CLibrary.isatty(STDOUT) == 1;
  }

  @Override
  public void set(Input input) throws IOException {
    CLibrary.Termios wanted = original;
    if (input != Input.ORIGINAL) {
      wanted = new CLibrary.Termios();
      check(CLibrary.tcgetattr(STDIN, wanted));
    }
    boolean raw = input == Input.RAW || input == Input.PASS_THROUGH;
    if (input == Input.HIDDEN || raw) {
      wanted.c_lflag &= ~ECHO;
    }
    if (input == Input.UNBUFFERED || raw) {
      stopEditingLines(wanted);
    }
    if (raw) {
      wanted.c_lflag &= ~(IEXTEN | ISIG);
      wanted.c_iflag &= ~(IXON | ICRNL | INLCR);
      wanted.c_oflag = input == Input.RAW ? original.c_oflag : original.c_oflag & ~OPOST;
    }
    check(CLibrary.tcsetattr(STDIN, CLibrary.TCSANOW, wanted));
  }

  @Override
  public Size size() {
    CLibrary.WinSize size = new CLibrary.WinSize();
    CLibrary.ioctl(STDIN, CLibrary.TIOCGWINSZ, size);
    return new Size(size.ws_col, size.ws_row);
  }

  @Override
  public Optional<PseudoTerminal> openPseudoTerminal(Size size, OutputStream screen) {
    try {
      return Optional.of(new PseudoTerminal(original, size, screen));
    } catch (IOException unavailable) {
      return Optional.empty();
    }
  }

  static boolean makesSignals(int descriptor) {
    CLibrary.Termios modes = new CLibrary.Termios();
    return CLibrary.tcgetattr(descriptor, modes) == 0 && (modes.c_lflag & ISIG) != 0;
  }

  /** Makes a line that has no end yet readable from a terminal's file descriptor. */
  static void stopEditingLines(int descriptor) {
    CLibrary.Termios modes = new CLibrary.Termios();
    if (CLibrary.tcgetattr(descriptor, modes) == 0) {
      stopEditingLines(modes);
      CLibrary.tcsetattr(descriptor, CLibrary.TCSANOW, modes);
    }
  }

  private static void stopEditingLines(CLibrary.Termios modes) {
    modes.c_lflag &= ~ICANON;
    modes.c_cc[VMIN] = 1;
    modes.c_cc[VTIME] = 0;
  }

  private static void check(int result) throws IOException {
    if (result != 0) {
      throw new IOException("Standard input is not a terminal. Give a task with --task.");
    }
  }
}
