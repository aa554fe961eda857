package dev.lungo.provider.endpoint;

import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.platform.json.Json;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one source of settings says about which endpoint to use.
 *
 * @param source null for what the user picks while lungo runs, which outranks every source
 * @param provider a preset or profile; empty if it names none
 * @param origin what named it, for messages
 */
public record EndpointChoice(
    SettingValue.@Nullable Source source, String provider, @Nullable BaseUrl url, String origin) {

  /** The strongest source that names an endpoint; OpenAI if none does. */
  public static EndpointChoice strongest(Settings settings) {
    for (SettingValue.Source source : SettingValue.Source.values()) {
      Optional<EndpointChoice> naming = by(settings, source);
      if (naming.isPresent()) {
        return naming.get().completed(settings);
      }
    }
    return new EndpointChoice(SettingValue.Source.DOTENV, ProviderPreset.OPENAI.name(), null, "");
  }

  /** An empty provider or URL is not named. */
  public static EndpointChoice picked(Settings settings, String provider, String url) {
    EndpointChoice picked =
        new EndpointChoice(
            null,
            provider,
            url.isEmpty() ? null : BaseUrl.parse(url, "The address"),
            "your choice");
    EndpointChoice usual = strongest(settings);
    return picked.agrees(usual) ? usual : picked.completed(settings);
  }

  public static Optional<EndpointChoice> by(Settings settings, SettingValue.Source source) {
    Optional<SettingValue> provider = from(settings.every("provider"), source);
    Optional<SettingValue> url = from(settings.every("baseUrl"), source);
    if (url.isEmpty()) {
      url = variable(settings, "OPENAI_BASE_URL", source);
    }
    if (provider.isEmpty() && url.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new EndpointChoice(
            source,
            provider.isEmpty() ? "" : provider.get().text(),
            url.isEmpty() ? null : BaseUrl.parse(url.get().text(), describe(url.get())),
            (provider.isEmpty() ? url : provider).get().origin()));
  }

  /** A variable as one source has it, even where the environment hides that of {@code .env}. */
  public static Optional<SettingValue> variable(
      Settings settings, String name, SettingValue.Source source) {
    String value =
        source == SettingValue.Source.DOTENV ? settings.dotEnv().getOrDefault(name, "") : "";
    if (!value.isBlank()) {
      return Optional.of(
          new SettingValue(name, Json.object().textNode(value), source, name + " in .env"));
    }
    return source == SettingValue.Source.ENVIRONMENT
        ? from(settings.variable(name).map(List::of).orElse(List.of()), source)
        : Optional.empty();
  }

  /** The flag, variable, or key and file of a setting. */
  static String describe(SettingValue setting) {
    boolean file =
        setting.source() == SettingValue.Source.PROJECT
            || setting.source() == SettingValue.Source.USER;
    return file ? setting.key() + " in " + setting.origin() : setting.origin();
  }

  boolean outranks(SettingValue.Source other) {
    return source == null || source.compareTo(other) < 0;
  }

  public boolean isFromDotEnv() {
    return source == SettingValue.Source.DOTENV && !isDefault();
  }

  public boolean isDefault() {
    return origin.isEmpty();
  }

  /** Whether {@code other} names the same endpoint, perhaps more fully. */
  boolean agrees(EndpointChoice other) {
    BaseUrl theirs = other.url;
    return (provider.equalsIgnoreCase(other.provider) || (provider.isEmpty() && url != null))
        && (url == null || (theirs != null && url.isSameAs(theirs)));
  }

  /** Takes what is left unsaid from a settings file that names the same endpoint. */
  private EndpointChoice completed(Settings settings) {
    for (SettingValue.Source file :
        List.of(SettingValue.Source.PROJECT, SettingValue.Source.USER)) {
      Optional<EndpointChoice> other = outranks(file) ? by(settings, file) : Optional.empty();
      if (other.isPresent() && agrees(other.get())) {
        return new EndpointChoice(source, other.get().provider, other.get().url, origin);
      }
    }
    return this;
  }

  private static Optional<SettingValue> from(
      List<SettingValue> values, SettingValue.Source source) {
    for (SettingValue value : values) {
      if (value.source() == source && !value.text().isEmpty()) {
        return Optional.of(value);
      }
    }
    return Optional.empty();
  }
}
