package dev.lungo.provider;

import dev.lungo.config.Key;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.Usage;
import dev.lungo.model.Model;
import dev.lungo.model.ModelDecorator;
import dev.lungo.model.ModelException;
import dev.lungo.model.Request;
import dev.lungo.platform.text.Quantities;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.endpoint.ModelTable;
import dev.lungo.provider.endpoint.Price;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Counts what a session spends, over all its models, and stops it at a limit. */
public final class CostMeter implements ModelDecorator {
  static final Key<List<SettingValue>> PRICES = Key.table("prices");
  static final Key<Optional<Double>> MAX_COST =
      Key.optional("maxCost", SettingValue::number)
          .flag("--max-cost USD", "Stop when the session has cost this much.");

  /** The providers that charge for a write to their cache take this multiple of the input price. */
  private static final double CACHE_WRITE_FACTOR = 1.25;

  private final Map<String, Price> prices;
  private final OptionalDouble limit;
  private final Map<String, Usage> byModel = new LinkedHashMap<>();
  private Usage total = Usage.NONE;
  private volatile boolean usedListPrice;

  /** {@code prices} are by model, and {@code limit} is in US dollars. */
  public CostMeter(Map<String, Price> prices, OptionalDouble limit) {
    this.prices = prices;
    this.limit = limit;
  }

  static CostMeter of(Settings settings) {
    Map<String, Price> prices = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (SettingValue table : settings.get(PRICES)) {
      table.entries().forEach((model, price) -> prices.putIfAbsent(model, price(price)));
    }
    Optional<Double> limit = settings.get(MAX_COST);
    return new CostMeter(
        prices, limit.isEmpty() ? OptionalDouble.empty() : OptionalDouble.of(limit.get()));
  }

  private static Price price(SettingValue price) {
    Map<String, SettingValue> parts =
        price.fields(
            List.of("input", "output", "cached", "cacheWrite"), "dollars for a million tokens");
    SettingValue input = parts.get("input");
    SettingValue output = parts.get("output");
    if (input == null || output == null) {
      throw price.invalid(
          "dollars for a million tokens, as {\"input\": 1.25, \"output\": 10, \"cached\": 0.125}");
    }
    SettingValue cacheWrite = parts.get("cacheWrite");
    return new Price(
        input.number(),
        output.number(),
        parts.getOrDefault("cached", input).number(),
        cacheWrite == null ? input.number() * CACHE_WRITE_FACTOR : cacheWrite.number());
  }

  /** Adds the cost at the model's list price, unless the server or the user gives one. */
  Usage withListPrice(Endpoint endpoint, Usage usage) {
    if (usage.cost() != null || prices.containsKey(endpoint.model())) {
      return usage;
    }
    Optional<ModelTable.Entry> listed = ModelTable.find(endpoint);
    if (listed.isEmpty()) {
      return usage;
    }
    usedListPrice = true;
    return usage.withCost(listed.get().cost(usage));
  }

  /** Prices and counts the reply. Once the limit is reached it stops the turn and sends nothing. */
  @Override
  public Message.Assistant reply(Request request, Turn turn, Model model)
      throws ModelException, InterruptedException {
    Optional<String> reasonToStop = reasonToStop(model.name());
    if (reasonToStop.isPresent()) {
      turn.root().cancellation().cancel(new Outcome.Stopped(reasonToStop.get()));
      throw new InterruptedException();
    }
    Message.Assistant reply = model.reply(request, turn);
    Usage priced = count(model.name(), reply.usage());
    if (limit.isPresent() && priced.cost() == null && reply.calls().isEmpty()) {
      turn.notice(unpriced(model.name()));
    }
    return new Message.Assistant(reply.text(), reply.calls(), reply.replay(), priced);
  }

  /** Adds to the session's usage, and returns the same with its cost if that is known. */
  synchronized Usage count(String model, Usage usage) {
    Price price = prices.get(model);
    Usage priced = usage.cost() != null || price == null ? usage : usage.withCost(price.of(usage));
    byModel.put(model, byModel.getOrDefault(model, Usage.NONE).plus(priced));
    total = total.plus(priced);
    return priced;
  }

  synchronized Usage total() {
    return total;
  }

  /** The session's usage in words, and each model's share of this run if there were several. */
  synchronized String report() {
    StringJoiner lines = new StringJoiner("\n").add("Session: " + describe(total));
    if (byModel.size() > 1) {
      byModel.forEach((model, usage) -> lines.add("  " + model + ": " + describe(usage)));
    }
    if (usedListPrice) {
      lines.add(
          "At the list prices of "
              + ModelTable.date()
              + ". The setting \"prices\" overrides them.");
    }
    limit.ifPresent(amount -> lines.add("Limit: " + Quantities.money(amount)));
    byModel.forEach(
        (model, usage) -> {
          if (usage.cost() == null) {
            lines.add("No price is known for " + model + ". " + howToPrice(model));
          }
        });
    return lines.toString();
  }

  /** Restarts the count from what a resumed session had already spent. */
  synchronized void restart(Usage spent) {
    byModel.clear();
    total = spent;
  }

  static String describe(Usage usage) {
    Double cost = usage.cost();
    return String.format(
            Locale.ROOT,
            "%,d tokens in (%,d cached%s), %,d out",
            usage.input(),
            usage.cached(),
            usage.cacheWritten() == 0
                ? ""
                : String.format(Locale.ROOT, ", %,d written to the cache", usage.cacheWritten()),
            usage.output())
        + (cost == null ? "" : ", " + Quantities.money(cost));
  }

  /**
   * Why no more requests may be sent. Only a first reply shows whether a provider reports its cost,
   * so a model without a price gets one request.
   */
  private synchronized Optional<String> reasonToStop(String model) {
    Double cost = total.cost();
    if (limit.isEmpty()) {
      return Optional.empty();
    } else if (cost != null && cost > 0 && cost >= limit.getAsDouble()) {
      return Optional.of(
          "The session has cost "
              + Quantities.money(cost)
              + ", and --max-cost is "
              + Quantities.money(limit.getAsDouble())
              + ".");
    }
    Usage usage = byModel.get(model);
    return usage != null && usage.cost() == null ? Optional.of(unpriced(model)) : Optional.empty();
  }

  private static String unpriced(String model) {
    return "--max-cost cannot be kept, because no price is known for "
        + model
        + ". "
        + howToPrice(model);
  }

  private static String howToPrice(String model) {
    return "In your settings, give dollars for a million tokens: \"prices\": {\""
        + model
        + "\": {\"input\": 1.25, \"output\": 10}}";
  }
}
