package dev.lungo.platform.text;

import java.time.Duration;
import java.util.Locale;

/** Formats counts, durations and prices for people to read. */
public final class Quantities {
  private Quantities() {}

  /** Such as "1 step" or "3 steps". */
  public static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  /** Such as "0.4s", "41s" or "2m 5s". */
  public static String time(Duration took) {
    long seconds = took.toSeconds();
    if (seconds < 10) {
      return seconds + "." + took.toMillisPart() / 100 + "s";
    }
    return seconds < 60 ? seconds + "s" : seconds / 60 + "m " + seconds % 60 + "s";
  }

  /** Such as "950", "1.2k", "12k" or "1.5M". */
  public static String tokens(long count) {
    if (count < 1000) {
      return Long.toString(count);
    }
    long unit = count < 1_000_000 ? 1000 : 1_000_000;
    String tenths = count < 10 * unit ? "." + count % unit * 10 / unit : "";
    return count / unit + tenths + (unit == 1000 ? "k" : "M");
  }

  /** Such as "$0.0042" or "$1.20". */
  public static String money(double dollars) {
    return String.format(Locale.ROOT, dollars < 0.1 ? "$%.4f" : "$%.2f", dollars);
  }
}
