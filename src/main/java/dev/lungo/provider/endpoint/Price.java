package dev.lungo.provider.endpoint;

import dev.lungo.conversation.Usage;

/**
 * US dollars for a million tokens.
 *
 * @param cached the price of input that is read from the provider's cache
 * @param cacheWrite the price of input that is written to it
 */
public record Price(double input, double output, double cached, double cacheWrite) {
  /** In US dollars. */
  public double of(Usage usage) {
    long plain = usage.input() - usage.cached() - usage.cacheWritten();
    return (plain * input
            + usage.cached() * cached
            + usage.cacheWritten() * cacheWrite
            + usage.output() * output)
        / 1e6;
  }
}
