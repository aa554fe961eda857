package dev.lungo.frontend.repl.input;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.Writer;
import org.jline.terminal.Attributes;
import org.jline.terminal.Size;
import org.jline.terminal.impl.AbstractTerminal;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;
import org.jline.utils.NonBlockingReader;
import org.jspecify.annotations.Nullable;

/**
 * The terminal that JLine's line reader is given. It has no input and shows nothing, as the console
 * reads the keys and draws. JLine's own stand-in would run {@code infocmp}.
 */
final class SilentTerminal extends AbstractTerminal {
  SilentTerminal() throws IOException {
    super("lungo", "xterm");
  }

  @Override
  public @Nullable NonBlockingReader reader() {
    return null;
  }

  @Override
  public PrintWriter writer() {
    return new PrintWriter(Writer.nullWriter());
  }

  @Override
  public InputStream input() {
    return InputStream.nullInputStream();
  }

  @Override
  public OutputStream output() {
    return OutputStream.nullOutputStream();
  }

  @Override
  public Attributes getAttributes() {
    return new Attributes();
  }

  @Override
  public void setAttributes(Attributes attributes) {}

  @Override
  public Size getSize() {
    return new Size(80, 24);
  }

  @Override
  public void setSize(Size size) {}

  @Override
  public @Nullable TerminalProvider getProvider() {
    return null;
  }

  @Override
  public @Nullable SystemStream getSystemStream() {
    return null;
  }
}
