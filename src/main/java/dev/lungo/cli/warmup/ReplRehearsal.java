package dev.lungo.cli.warmup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.config.Settings;
import dev.lungo.frontend.repl.Repl;
import dev.lungo.frontend.repl.terminal.Console;
import dev.lungo.frontend.repl.terminal.NativeDevice;
import dev.lungo.frontend.repl.terminal.TerminalDevice;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import org.jline.terminal.Size;

/** Runs the REPL with no terminal, so that the launcher can archive the classes that it loads. */
final class ReplRehearsal implements TerminalDevice {
  /** The report of the background colour, a paste, a mention, keys that edit, and a message. */
  private static final String KEYS =
      "\033]11;rgb:00/00/00\007\033[200~a\nb\033[201~ @a\177\033[D\033[F\027\037\033[32;2u**go**\r";

  private ReplRehearsal() {}

  /** Runs a command, types one message to the endpoint that the settings name, then leaves. */
  static void run(Settings settings) throws IOException, InterruptedException {
    try {
      NativeDevice.open().size();
    } catch (IOException noTerminal) {
      // Its classes have been loaded all the same.
    }
    Console console =
        new Console(
            new ReplRehearsal(),
            new ByteArrayInputStream(KEYS.getBytes(UTF_8)),
            OutputStream.nullOutputStream(),
            Map.of("TERM", "xterm-256color"));
    try (Repl repl = new Repl(console)) {
      repl.run(() -> settings, "/help");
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
    TerminalDevice.super.on("WINCH", () -> {}); // Harmless, and it loads what any signal needs.
  }
}
