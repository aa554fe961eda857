package dev.lungo.provider.endpoint;

import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The endpoint that one source of settings names, by a provider's name, a URL or both.
 *
 * @param source null for what the user picks while lungo runs, which overrides every source
 * @param provider a preset or profile; empty if the source names none
 * @param origin the flag, variable or file that named it, for messages
 */
public record EndpointChoice(
    SettingValue.@Nullable Source source, String provider, @Nullable BaseUrl url, String origin) {

  /** The choice of the strongest source that names an endpoint; OpenAI if none does. */
  public static EndpointChoice strongest(Settings settings) {
    for (SettingValue.Source source : SettingValue.Source.values()) {
      Optional<EndpointChoice> choice = by(settings, source);
      if (choice.isPresent()) {
        return choice.get().completed(settings);
      }
    }
    return new EndpointChoice(SettingValue.Source.DOTENV, ProviderPreset.OPENAI.name(), null, "");
  }

  /** A choice that the user makes while lungo runs. The provider or the URL may be empty. */
  public static EndpointChoice picked(Settings settings, String provider, String url) {
    EndpointChoice picked =
        new EndpointChoice(
            null,
            provider,
            url.isEmpty() ? null : BaseUrl.parse(url, "The address"),
            "your choice");
    EndpointChoice usual = strongest(settings);
    return picked.namesSameEndpoint(usual) ? usual : picked.completed(settings);
  }

  public static Optional<EndpointChoice> by(Settings settings, SettingValue.Source source) {
    Optional<SettingValue> provider = from(settings.values(EndpointKeys.PROVIDER), source);
    Optional<SettingValue> url = from(settings.values(EndpointKeys.BASE_URL), source);
    if (url.isEmpty()) {
      url = settings.variable("OPENAI_BASE_URL", source);
    }
    if (provider.isEmpty() && url.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new EndpointChoice(
            source,
            provider.isEmpty() ? "" : provider.get().text(),
            url.isEmpty() ? null : BaseUrl.parse(url.get().text(), url.get().describe()),
            (provider.isEmpty() ? url : provider).get().origin()));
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
  boolean namesSameEndpoint(EndpointChoice other) {
    BaseUrl theirs = other.url;
    return (provider.equalsIgnoreCase(other.provider) || (provider.isEmpty() && url != null))
        && (url == null || (theirs != null && url.isSameAs(theirs)));
  }

  /** Fills in a missing provider or URL from a settings file that names the same endpoint. */
  private EndpointChoice completed(Settings settings) {
    for (SettingValue.Source file :
        List.of(SettingValue.Source.PROJECT, SettingValue.Source.USER)) {
      Optional<EndpointChoice> other = outranks(file) ? by(settings, file) : Optional.empty();
      if (other.isPresent() && namesSameEndpoint(other.get())) {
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
