package dev.lungo.jobs;

import java.util.function.Consumer;

/** Shows the user what a command prints from now on. In a flood, most of it is passed over. */
final class Progress {
  private final Log log;
  private final Consumer<String> screen;
  private long shown;

  Progress(Log log, long from, Consumer<String> screen) {
    this.log = log;
    this.shown = from;
    this.screen = screen;
  }

  void update() {
    shown = log.relay(shown, screen);
  }
}
