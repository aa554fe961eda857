package dev.lungo.builtin.shell;

import java.util.function.Consumer;

/** Shows the user what a command prints from now on. In a flood, most of it is passed over. */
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
