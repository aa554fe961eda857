package dev.lungo.repl.terminal;

import java.io.IOException;
import java.util.EnumSet;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jline.terminal.Attributes;
import org.jline.terminal.Attributes.ControlChar;
import org.jline.terminal.Attributes.InputFlag;
import org.jline.terminal.Attributes.LocalFlag;
import org.jline.terminal.Size;
import org.jline.terminal.impl.exec.ExecTerminalProvider;
import org.jline.terminal.impl.jni.JniTerminalProvider;
import org.jline.terminal.spi.Pty;
import org.jline.terminal.spi.SystemStream;
import org.jline.utils.Signals;

/**
 * The terminal on this process's standard input. It uses JLine's layer below {@code Terminal},
 * which would run {@code infocmp} at each start and poll for keys ten times a second.
 */
public final class Tty implements Device {
  /** Held here because a logger that nobody holds forgets its level. */
  private static final Logger JLINE_LOG = Logger.getLogger("org.jline");

  private final Pty pty;
  private final boolean showsOutput;
  private final Attributes original;

  private Tty(Pty pty, boolean showsOutput) throws IOException {
    this.pty = pty;
    this.showsOutput = showsOutput;
    this.original = pty.getAttr();
  }

  /** Uses JLine's native library, or {@code stty} where that cannot be unpacked or loaded. */
  public static Tty open() throws IOException {
    JLINE_LOG.setLevel(Level.OFF);
    try {
      JniTerminalProvider jni = new JniTerminalProvider();
      return new Tty(jni.current(SystemStream.Output), jni.isSystemStream(SystemStream.Output));
    } catch (IOException | RuntimeException | LinkageError unavailable) {
      ExecTerminalProvider stty = new ExecTerminalProvider();
      return new Tty(stty.current(SystemStream.Output), stty.isSystemStream(SystemStream.Output));
    }
  }

  /** Loads what {@link #open} needs, and changes nothing. There need be no terminal. */
  public static void load() {
    try {
      Tty tty = open();
      tty.size();
      tty.on("WINCH", () -> {});
    } catch (IOException | RuntimeException noTerminal) {
      // Most of it has been loaded all the same.
    }
  }

  @Override
  public boolean showsOutput() {
    return showsOutput;
  }

  @Override
  public void set(Input input) throws IOException {
    Attributes wanted = new Attributes(original);
    if (input != Input.ORIGINAL) {
      wanted.setLocalFlag(LocalFlag.ECHO, false);
    }
    if (input == Input.RAW) {
      wanted.setLocalFlags(EnumSet.of(LocalFlag.ICANON, LocalFlag.IEXTEN, LocalFlag.ISIG), false);
      wanted.setInputFlags(EnumSet.of(InputFlag.IXON, InputFlag.ICRNL, InputFlag.INLCR), false);
      wanted.setControlChar(ControlChar.VMIN, 1);
      wanted.setControlChar(ControlChar.VTIME, 0);
    }
    pty.setAttr(wanted);
  }

  @Override
  public Size size() throws IOException {
    return pty.getSize();
  }

  @Override
  public void on(String signal, Runnable handler) {
    Signals.register(signal, handler);
  }
}
