package dev.lungo.conversation;

import org.jspecify.annotations.Nullable;

/**
 * Tokens and money spent.
 *
 * @param cached the part of {@code input} that came from the provider's cache
 * @param cacheWritten the part of {@code input} that was written to that cache, at a higher price
 * @param cost in US dollars, if the provider reports it or a price is known
 */
public record Usage(
    long input, long output, long cached, long cacheWritten, @Nullable Double cost) {
  public static final Usage NONE = new Usage(0, 0, 0, null);

  public Usage(long input, long output, long cached, @Nullable Double cost) {
    this(input, output, cached, 0, cost);
  }

  public Usage withCost(double dollars) {
    return new Usage(input, output, cached, cacheWritten, dollars);
  }

  public Usage plus(Usage other) {
    Double sum = cost;
    if (other.cost != null) {
      sum = cost == null ? other.cost : Double.valueOf(cost + other.cost);
    }
    return new Usage(
        input + other.input,
        output + other.output,
        cached + other.cached,
        cacheWritten + other.cacheWritten,
        sum);
  }
}
