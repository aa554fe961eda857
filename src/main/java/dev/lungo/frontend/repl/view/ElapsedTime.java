package dev.lungo.frontend.repl.view;

import dev.lungo.platform.text.Quantities;
import java.time.Duration;

/** Formats the time that something has been running. */
public final class ElapsedTime {
  private ElapsedTime() {}

  /** Uses whole seconds, so that the text does not flicker. */
  public static String format(long seconds) {
    return seconds < 10 ? seconds + "s" : Quantities.time(Duration.ofSeconds(seconds));
  }
}
