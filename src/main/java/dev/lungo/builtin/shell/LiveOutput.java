package dev.lungo.builtin.shell;

import java.util.function.Consumer;

/**
 * Streams a running command's output to the user. If output comes too fast, most of it is skipped.
 */
final class LiveOutput {
  private final OutputLog log;
  private final Consumer<String> screen;
  private long shown;

  LiveOutput(OutputLog log, long from, Consumer<String> screen) {
    this.log = log;
    this.shown = from;
    this.screen = screen;
  }

  void update() {
    shown = log.relay(shown, screen);
  }
}
