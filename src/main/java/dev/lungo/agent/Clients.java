package dev.lungo.agent;

import dev.lungo.config.Directories;
import dev.lungo.config.Setting;
import dev.lungo.config.Settings;
import dev.lungo.provider.Client;
import dev.lungo.provider.Endpoint;
import dev.lungo.provider.Meter;
import dev.lungo.provider.Network;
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
final class Clients {
  private static final int RETRIES = 7;
  private static final Duration RETRY_DELAY = Duration.ofMillis(500);
  private static final Duration SILENCE = Duration.ofMinutes(5);
  private static final Duration LONGEST = Duration.ofDays(1);

  private Clients() {}

  static Client open(Settings settings, Endpoint endpoint, Meter meter, Consumer<String> notices) {
    Path memory = settings.directories().cache().resolve("endpoints");
    return new Client(endpoint, network(settings), memory, meter, notices);
  }

  static Network network(Settings settings) {
    return new Network(
        settings.environment(),
        caFile(settings).map(file -> path(file, settings)).orElse(null),
        time(settings, "http.timeout", SILENCE),
        settings.find("http.retries").map(retries -> (int) retries.number()).orElse(RETRIES),
        time(settings, "http.retryDelay", RETRY_DELAY));
  }

  static Meter meter(Settings settings) {
    Map<String, Meter.Price> prices = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Setting table : settings.every("prices")) {
      Profile.entries(table).forEach((model, price) -> prices.putIfAbsent(model, price(price)));
    }
    Optional<Setting> limit = settings.find("maxCost");
    return new Meter(
        prices, limit.isEmpty() ? OptionalDouble.empty() : OptionalDouble.of(limit.get().number()));
  }

  /** The setting, or else a variable by which other programs are given the same file. */
  static Optional<Setting> caFile(Settings settings) {
    Optional<Setting> file = settings.find("caFile");
    for (String variable : List.of("NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE")) {
      if (file.isEmpty()) {
        file =
            Naming.variable(settings, variable, Setting.Source.ENVIRONMENT)
                .filter(named -> Files.isRegularFile(path(named, settings)));
      }
    }
    return file;
  }

  private static Meter.Price price(Setting price) {
    Map<String, Setting> parts = Profile.entries(price);
    Setting input = parts.get("input");
    Setting output = parts.get("output");
    if (input == null
        || output == null
        || !Set.of("input", "output", "cached").containsAll(parts.keySet())) {
      throw price.invalid(
          "dollars for a million tokens, as {\"input\": 1.25, \"output\": 10, \"cached\": 0.125}");
    }
    return new Meter.Price(
        input.number(), output.number(), parts.getOrDefault("cached", input).number());
  }

  /** OkHttp takes whole milliseconds that fit an int. */
  private static Duration time(Settings settings, String key, Duration otherwise) {
    Duration time = settings.find(key).map(Setting::duration).orElse(otherwise);
    return time.compareTo(LONGEST) > 0 ? LONGEST : Duration.ofMillis(Math.max(1, time.toMillis()));
  }

  private static Path path(Setting file, Settings settings) {
    Directories own = settings.directories();
    return own.resolve(
        file.source() == Setting.Source.USER ? own.config() : settings.workspace(), file.text());
  }
}
