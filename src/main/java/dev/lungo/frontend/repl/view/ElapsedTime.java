package dev.lungo.frontend.repl.view;

import dev.lungo.platform.text.Quantities;
import java.time.Duration;

/** A time that is still running. */
public final class ElapsedTime {
  private ElapsedTime() {}

  /** In whole seconds, so that it does not flicker. */
  public static String words(long seconds) {
    return seconds < 10 ? seconds + "s" : Quantities.time(Duration.ofSeconds(seconds));
  }
}
