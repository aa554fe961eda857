package dev.lungo.repl.view;

import dev.lungo.agent.Summaries;
import java.time.Duration;

/** A time that is still running. */
public final class Timer {
  private Timer() {}

  /** In whole seconds, so that it does not flicker. */
  public static String words(long seconds) {
    return seconds < 10 ? seconds + "s" : Summaries.time(Duration.ofSeconds(seconds));
  }
}
