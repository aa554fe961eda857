package dev.lungo.provider;

import dev.lungo.config.Directories;
import dev.lungo.config.Key;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.http.NetworkSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The settings that hold for every connection: certificates, timeouts and retries. */
final class ConnectionSettings {
  private static final Duration MAX_DURATION = Duration.ofDays(1);

  static final Key<String> CA_FILE = Key.text("caFile");
  static final Key<Duration> TIMEOUT =
      Key.of("http.timeout", ConnectionSettings::time, Duration.ofMinutes(5));
  static final Key<Integer> RETRIES = Key.of("http.retries", value -> (int) value.number(), 7);
  static final Key<Duration> RETRY_DELAY =
      Key.of("http.retryDelay", ConnectionSettings::time, Duration.ofMillis(500));

  private ConnectionSettings() {}

  static ModelClient open(
      Settings settings, Endpoint endpoint, CostMeter meter, Consumer<String> notices) {
    Path quirkCache = settings.directories().cache().resolve("endpoints");
    return new ModelClient(endpoint, network(settings), quirkCache, meter, notices);
  }

  static NetworkSettings network(Settings settings) {
    return new NetworkSettings(
        settings.environment(),
        caFile(settings).map(file -> path(file, settings)).orElse(null),
        settings.get(TIMEOUT),
        settings.get(RETRIES),
        settings.get(RETRY_DELAY));
  }

  /** The {@code caFile} setting, or else an environment variable that other programs use for it. */
  static Optional<SettingValue> caFile(Settings settings) {
    Optional<SettingValue> file = settings.strongest(CA_FILE);
    for (String variable : List.of("NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE")) {
      if (file.isEmpty()) {
        file =
            settings
                .variable(variable, SettingValue.Source.ENVIRONMENT)
                .filter(named -> Files.isRegularFile(path(named, settings)));
      }
    }
    return file;
  }

  /** OkHttp takes whole milliseconds that fit an int. */
  private static Duration time(SettingValue value) {
    Duration time = value.duration();
    return time.compareTo(MAX_DURATION) > 0
        ? MAX_DURATION
        : Duration.ofMillis(Math.max(1, time.toMillis()));
  }

  private static Path path(SettingValue file, Settings settings) {
    Directories directories = settings.directories();
    return directories.resolve(
        file.source() == SettingValue.Source.USER ? directories.config() : settings.workspace(),
        file.text());
  }
}
