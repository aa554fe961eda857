package dev.lungo.provider;

import dev.lungo.config.Directories;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.endpoint.EndpointChoice;
import dev.lungo.provider.endpoint.ProviderProfile;
import dev.lungo.provider.http.NetworkSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Turns the settings that hold for every endpoint into clients and a meter. */
public final class Clients {
  private static final int RETRIES = 7;
  private static final Duration RETRY_DELAY = Duration.ofMillis(500);
  private static final Duration SILENCE = Duration.ofMinutes(5);
  private static final Duration LONGEST = Duration.ofDays(1);

  private Clients() {}

  public static ModelClient open(
      Settings settings, Endpoint endpoint, CostMeter meter, Consumer<String> notices) {
    Path memory = settings.directories().cache().resolve("endpoints");
    return new ModelClient(endpoint, network(settings), memory, meter, notices);
  }

  public static NetworkSettings network(Settings settings) {
    return new NetworkSettings(
        settings.environment(),
        caFile(settings).map(file -> path(file, settings)).orElse(null),
        time(settings, "http.timeout", SILENCE),
        settings.find("http.retries").map(retries -> (int) retries.number()).orElse(RETRIES),
        time(settings, "http.retryDelay", RETRY_DELAY));
  }

  public static CostMeter meter(Settings settings) {
    Map<String, CostMeter.Price> prices = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (SettingValue table : settings.every("prices")) {
      ProviderProfile.entries(table)
          .forEach((model, price) -> prices.putIfAbsent(model, price(price)));
    }
    Optional<SettingValue> limit = settings.find("maxCost");
    return new CostMeter(
        prices, limit.isEmpty() ? OptionalDouble.empty() : OptionalDouble.of(limit.get().number()));
  }

  /** The setting, or else a variable by which other programs are given the same file. */
  public static Optional<SettingValue> caFile(Settings settings) {
    Optional<SettingValue> file = settings.find("caFile");
    for (String variable : List.of("NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE")) {
      if (file.isEmpty()) {
        file =
            EndpointChoice.variable(settings, variable, SettingValue.Source.ENVIRONMENT)
                .filter(named -> Files.isRegularFile(path(named, settings)));
      }
    }
    return file;
  }

  private static CostMeter.Price price(SettingValue price) {
    Map<String, SettingValue> parts = ProviderProfile.entries(price);
    SettingValue input = parts.get("input");
    SettingValue output = parts.get("output");
    if (input == null
        || output == null
        || !Set.of("input", "output", "cached").containsAll(parts.keySet())) {
      throw price.invalid(
          "dollars for a million tokens, as {\"input\": 1.25, \"output\": 10, \"cached\": 0.125}");
    }
    return new CostMeter.Price(
        input.number(), output.number(), parts.getOrDefault("cached", input).number());
  }

  /** OkHttp takes whole milliseconds that fit an int. */
  private static Duration time(Settings settings, String key, Duration otherwise) {
    Duration time = settings.find(key).map(SettingValue::duration).orElse(otherwise);
    return time.compareTo(LONGEST) > 0 ? LONGEST : Duration.ofMillis(Math.max(1, time.toMillis()));
  }

  private static Path path(SettingValue file, Settings settings) {
    Directories own = settings.directories();
    return own.resolve(
        file.source() == SettingValue.Source.USER ? own.config() : settings.workspace(),
        file.text());
  }
}
