package dev.lungo.platform.files;

import java.util.concurrent.TimeUnit;

/** Tells when a file's timestamp can be relied on to show its next change. */
public final class Timestamps {
  private Timestamps() {}

  /**
   * Whether the file system's clock has advanced since a time, given in nanoseconds. A round value
   * suggests a file system with a coarse clock, which needs a longer wait.
   */
  public static boolean isSettled(long changed) {
    long second = TimeUnit.SECONDS.toNanos(1);
    long tick = changed % (second / 100) == 0 ? 2 * second : second / 50;
    return Math.abs(System.currentTimeMillis() * 1_000_000 - changed) > tick;
  }
}
