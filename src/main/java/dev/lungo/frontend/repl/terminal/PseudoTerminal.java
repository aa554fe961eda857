package dev.lungo.frontend.repl.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.text.PlainText;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.StringJoiner;
import org.jline.nativ.CLibrary;
import org.jline.nativ.JLineLibrary;
import org.jline.terminal.Size;

/**
 * A terminal for one command of the user's. The user's keys go in, and what the command prints goes
 * to the real terminal. That way the command can be interactive, and lungo still learns its output.
 */
public final class PseudoTerminal {
  private static final int KEPT_BYTES = 128 * 1024;

  /** What the command has left running may keep the terminal open, so its end is not awaited. */
  private static final int DRAIN_MILLIS = 1000;

  private final String device;
  private final int slave;
  private final FileDescriptor masterFile;
  private final ByteArrayOutputStream head = new ByteArrayOutputStream();
  private final ByteArrayOutputStream tail = new ByteArrayOutputStream();
  private final Thread copier;
  private boolean dropped;
  private boolean finished;
  private String unread = "";

  /** Opens one with these modes, and begins to copy what is printed on it to {@code screen}. */
  PseudoTerminal(CLibrary.Termios modes, Size size, OutputStream screen) throws IOException {
    int[] master = new int[1];
    int[] opened = new int[1];
    byte[] name = new byte[128];
    if (CLibrary.openpty(master, opened, name, modes, window(size)) != 0) {
      throw new IOException("No pseudo-terminal is available.");
    }
    device = new String(name, UTF_8).replace("\0", "");
    slave = opened[0];
    masterFile = JLineLibrary.newFileDescriptor(master[0]);
    copier = BackgroundThreads.run("terminal", () -> copyTo(screen));
  }

  /** The file that a command opens to get this terminal. */
  public String device() {
    return device;
  }

  void type(byte[] keys, int offset, int length) {
    try {
      new FileOutputStream(masterFile).write(keys, offset, length);
    } catch (IOException ended) {
      // The command has just ended.
    }
  }

  /** Whether keys such as Ctrl-C are signals. A program such as vim reads them as keys. */
  boolean makesSignals() {
    return NativeDevice.makesSignals(slave);
  }

  void resize(Size size) {
    CLibrary.ioctl(slave, CLibrary.TIOCSWINSZ, window(size));
  }

  private static CLibrary.WinSize window(Size size) {
    return new CLibrary.WinSize((short) size.getRows(), (short) size.getColumns());
  }

  private void copyTo(OutputStream screen) {
    byte[] bytes = new byte[8192];
    try (InputStream master = new FileInputStream(masterFile)) {
      for (int count = master.read(bytes); count > 0; count = master.read(bytes)) {
        synchronized (this) {
          if (!finished) {
            screen.write(bytes, 0, count);
            screen.flush();
            keep(bytes, count);
          }
        }
      }
    } catch (IOException closed) {
      // This is how Linux says that no process has the terminal open any more.
    }
  }

  private void keep(byte[] bytes, int count) {
    if (tail.size() > 2 * KEPT_BYTES) {
      byte[] old = tail.toByteArray();
      tail.reset();
      tail.write(old, old.length - KEPT_BYTES, KEPT_BYTES);
      dropped = true;
    }
    (head.size() < KEPT_BYTES ? head : tail).write(bytes, 0, count);
  }

  /** Call it when the command has ended, and no more keys are given to it. */
  void finish() {
    try (InputStream keys = new FileInputStream(JLineLibrary.newFileDescriptor(slave))) {
      NativeDevice.stopEditingLines(slave);
      byte[] typed = new byte[keys.available()];
      unread = PlainText.strip(new String(typed, 0, Math.max(0, keys.read(typed)), UTF_8));
    } catch (IOException hungUp) {
      // On macOS the terminal is gone with its session, and so are the keys.
    }
    try {
      copier.join(DRAIN_MILLIS);
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
    }
    synchronized (this) {
      finished = true;
    }
  }

  /** What the user typed and the command did not read. */
  public String unread() {
    return unread;
  }

  /** What stayed on the screen, as plain text. */
  public synchronized String printed() {
    StringJoiner lines = new StringJoiner("\n");
    for (String line :
        raw().replaceAll("(?s)\033\\[\\?1049h.*?(\033\\[\\?1049l|$)", "").split("\n", -1)) {
      // A progress bar writes its line again after each carriage return.
      String shown = "";
      for (String version : line.split("\r", -1)) {
        String plain = PlainText.strip(version);
        shown = plain.isEmpty() ? shown : plain;
      }
      lines.add(shown);
    }
    return lines.toString();
  }

  /** Whether the command has left the terminal on the alternate screen, as a killed editor does. */
  synchronized boolean leftAlternateScreen() {
    return raw().lastIndexOf("\033[?1049h") > raw().lastIndexOf("\033[?1049l");
  }

  private String raw() {
    if (!dropped) {
      ByteArrayOutputStream all = new ByteArrayOutputStream();
      all.writeBytes(head.toByteArray());
      all.writeBytes(tail.toByteArray());
      return all.toString(UTF_8);
    }
    return head.toString(UTF_8) + "\n[…]\n" + tail.toString(UTF_8);
  }
}
