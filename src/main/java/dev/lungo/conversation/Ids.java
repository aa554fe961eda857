package dev.lungo.conversation;

import java.util.concurrent.ThreadLocalRandom;

/** Makes the ids of turns, sessions and records. They are unique, not secret. */
public final class Ids {
  private Ids() {}

  /** Twelve hexadecimal digits. {@code UUID} would start the security providers, which is slow. */
  public static String next() {
    return Long.toHexString(ThreadLocalRandom.current().nextLong() >>> 16 | 1L << 48).substring(1);
  }
}
