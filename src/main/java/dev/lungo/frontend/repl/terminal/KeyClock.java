package dev.lungo.frontend.repl.terminal;

/** The time by which keys are told from pastes. Tests replace it, so that they need not wait. */
class KeyClock {
  private final long started = System.nanoTime();

  long millis() {
    return (System.nanoTime() - started) / 1_000_000;
  }

  void sleep(long millis) throws InterruptedException {
    Thread.sleep(millis);
  }
}
