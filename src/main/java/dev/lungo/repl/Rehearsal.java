package dev.lungo.repl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.config.Settings;
import dev.lungo.repl.terminal.Console;
import dev.lungo.repl.terminal.Device;
import dev.lungo.repl.terminal.Tty;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import org.jline.terminal.Size;

/** Runs the REPL with no terminal, so that the start-up archive can learn its classes. */
public final class Rehearsal implements Device {
  private static final String KEYS =
      "/help\r\u001b[200~a\nb\u001b[201~ @a\u007f\u001b[D\u001b[F**go**\r";

  private Rehearsal() {}

  /** Types a command and one message to the endpoint that the settings name, then leaves. */
  public static void run(Settings settings) throws IOException, InterruptedException {
    try {
      Tty.open().size();
    } catch (IOException noTerminal) {
      // Its classes have been loaded all the same.
    }
    Console console =
        new Console(
            new Rehearsal(),
            new ByteArrayInputStream(KEYS.getBytes(UTF_8)),
            OutputStream.nullOutputStream(),
            Map.of("TERM", "xterm"));
    try (Repl repl = new Repl(console)) {
      repl.run(() -> settings, "");
    }
  }

  @Override
  public boolean showsOutput() {
    return true;
  }

  @Override
  public void set(Input input) {}

  @Override
  public Size size() {
    return new Size(80, 24);
  }

  @Override
  public void on(String signal, Runnable handler) {
    Device.super.on("WINCH", () -> {}); // Harmless, and it loads what any signal needs.
  }
}
