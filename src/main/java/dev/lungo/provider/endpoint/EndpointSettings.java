package dev.lungo.provider.endpoint;

import static dev.lungo.config.SettingValue.Source.DOTENV;
import static dev.lungo.config.SettingValue.Source.ENVIRONMENT;

import dev.lungo.config.Key;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.UsageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Works out an endpoint from the settings. The sources are ranked, with flags as the strongest, and
 * the strongest one that names an endpoint decides. A weaker source may name another endpoint, and
 * then its key, model and context window belong to that one: see {@link Scope}.
 */
public final class EndpointSettings {

  public final EndpointChoice choice;
  final ProviderProfile profile;
  final ProviderPreset preset;
  public final BaseUrl url;
  final Settings settings;

  /** Which endpoint a value outside any profile was set for. This depends on the value's source. */
  enum Scope {
    /** The source names this endpoint, or is stronger than the source that does. */
    THIS_ENDPOINT,
    /** The source is weaker and names no endpoint, so the value is only a fallback. */
    NO_ENDPOINT,
    /** The source names another endpoint, so its key must not be sent to this one. */
    OTHER_ENDPOINT
  }

  public EndpointSettings(Settings settings, EndpointChoice choice) {
    this.settings = settings;
    this.choice = choice;
    Map<String, ProviderProfile> profiles = ProviderProfile.all(settings);
    Optional<ProviderPreset> named = ProviderPreset.named(choice.provider());
    BaseUrl given = choice.url();
    if (choice.provider().isEmpty()) {
      profile =
          choice.isFromDotEnv()
              ? ProviderProfile.NONE
              : profileAt(Objects.requireNonNull(given), profiles);
    } else {
      profile =
          profiles.getOrDefault(
              named.map(ProviderPreset::name).orElse(choice.provider()), ProviderProfile.NONE);
      if (named.isEmpty() && profile.name.isEmpty()) {
        throw new UsageException(
            "There is no provider \""
                + choice.provider()
                + "\" ("
                + choice.origin()
                + "). Use one of "
                + String.join(", ", providerNames(settings))
                + ", or --base-url.");
      }
    }
    Optional<ProviderPreset> base = profile.name.isEmpty() ? named : profile.preset();
    BaseUrl address = given != null ? given : profile.url().orElseGet(() -> usualUrl(base));
    preset = base.orElse(ProviderPreset.at(address));
    url = preset.complete(address);
  }

  /** The endpoint that flags, variables and files name. */
  public static EndpointSettings configured(Settings settings) {
    return new EndpointSettings(settings, EndpointChoice.strongest(settings));
  }

  /** The names of the user's profiles, then those of the presets. */
  public static List<String> providerNames(Settings settings) {
    return Stream.concat(
            ProviderProfile.all(settings).keySet().stream(),
            ProviderPreset.ALL.stream().map(ProviderPreset::name))
        .distinct()
        .toList();
  }

  /** The endpoint with the given model and key, whether or not they are usable. */
  public Endpoint endpoint(String model, Endpoint.ApiKey key) {
    Endpoint.Tuning tuning =
        new Endpoint.Tuning(
            EndpointKeys.CONTEXT_WINDOW.parse(own(EndpointKeys.CONTEXT_WINDOW)),
            preferred(EndpointKeys.REASONING),
            preferred(EndpointKeys.TEMPERATURE).orElse(null),
            preferred(EndpointKeys.MAX_TOKENS),
            profile.body(),
            profile.quirks());
    return new Endpoint(name(), preset, url, key, profile.headers(settings), model, tuning);
  }

  /** Empty if none is set. */
  public String model() {
    return EndpointKeys.MODEL.parse(own(EndpointKeys.MODEL));
  }

  /** What the user must still set in order to ask that model; empty if nothing. */
  public String missing(String model) {
    List<String> missing = new ArrayList<>();
    if (lacksKey()) {
      String where = choice.isFromDotEnv() ? "." : " in the environment or in .env.";
      missing.add("There is no key for " + name() + ": set " + key().origin() + where);
    }
    if (model.isEmpty()) {
      String example = preset.suggestedModel().isEmpty() ? "NAME" : preset.suggestedModel();
      missing.add("No model is set: pass --model " + example + ", or set OPENAI_MODEL.");
    }
    if (choice.isDefault() && lacksKey()) {
      missing.add(otherProviders());
    }
    return String.join(" ", missing);
  }

  /** The name of the profile, the preset or else the server. */
  public String name() {
    return !profile.name.isEmpty()
        ? profile.name
        : isNamedByUrlOnly() ? url.server() : preset.name();
  }

  public Endpoint.ApiKey key() {
    return new ApiKeySearch(this).find();
  }

  /** Whether a key is known to be needed, and none is set. */
  public boolean lacksKey() {
    return new ApiKeySearch(this).isNeeded() && key().value().isEmpty();
  }

  /** The value of a setting that is specific to one endpoint, such as the model. */
  public Optional<SettingValue> own(Key<?> key) {
    return topLevelValue(key, Scope.THIS_ENDPOINT)
        .or(() -> profile.find(key))
        .or(() -> topLevelValue(key, Scope.NO_ENDPOINT))
        .or(() -> isNamedByUrlOnly() ? topLevelValue(key, Scope.OTHER_ENDPOINT) : Optional.empty());
  }

  /** The value of a setting that applies to every endpoint, unless a profile overrides it. */
  public Optional<SettingValue> preference(Key<?> key) {
    Optional<SettingValue> general = settings.strongest(key);
    return general.isPresent() && general.get().source() == SettingValue.Source.FLAG
        ? general
        : profile.find(key).or(() -> general);
  }

  private <T> T preferred(Key<T> key) {
    return key.parse(preference(key));
  }

  /** The strongest value outside any profile that has this scope. */
  Optional<SettingValue> topLevelValue(Key<?> key, Scope scope) {
    List<SettingValue> values = new ArrayList<>(settings.values(key));
    if (key == EndpointKeys.MODEL) {
      settings.variable("OPENAI_MODEL", ENVIRONMENT).ifPresent(values::add);
      settings.variable("OPENAI_MODEL", DOTENV).ifPresent(values::add);
    }
    SettingValue best = null;
    for (SettingValue value : values) {
      boolean stronger = best == null || value.source().compareTo(best.source()) < 0;
      if (stronger
          && !(value.json().isTextual() && value.text().isEmpty())
          && scope(value.source()) == scope) {
        best = value;
      }
    }
    return Optional.ofNullable(best);
  }

  Scope scope(SettingValue.Source source) {
    if (!choice.outranks(source)) {
      return Scope.THIS_ENDPOINT;
    }
    Optional<EndpointChoice> named = EndpointChoice.by(settings, source);
    if (named.isEmpty()) {
      return Scope.NO_ENDPOINT;
    }
    BaseUrl address = named.get().url();
    boolean same =
        address == null
            ? named.get().provider().equalsIgnoreCase(name()) && choice.url() == null
            : preset.complete(address).isSameAs(url);
    return same ? Scope.THIS_ENDPOINT : Scope.OTHER_ENDPOINT;
  }

  /** Whether the user's own settings file names this endpoint. */
  public boolean isUsersDefault() {
    return EndpointChoice.by(settings, SettingValue.Source.USER).isPresent()
        && (choice.source() == SettingValue.Source.USER
            || (choice.outranks(SettingValue.Source.USER)
                && scope(SettingValue.Source.USER) == Scope.THIS_ENDPOINT));
  }

  boolean isNamedByUrlOnly() {
    return choice.provider().isEmpty();
  }

  /** The profile that has this URL, if any does. */
  private static ProviderProfile profileAt(BaseUrl url, Map<String, ProviderProfile> profiles) {
    ProviderPreset preset = ProviderPreset.at(url);
    for (ProviderProfile profile : profiles.values()) {
      Optional<BaseUrl> address = profile.url();
      if (address.isPresent()
          ? preset.complete(address.get()).isSameAs(preset.complete(url))
          : preset.isHosted() && profile.name.equals(preset.name())) {
        return profile;
      }
    }
    return ProviderProfile.NONE;
  }

  private BaseUrl usualUrl(Optional<ProviderPreset> base) {
    if (base.isEmpty()) {
      throw new UsageException(
          "The profile " + choice.provider() + " needs a baseUrl or a preset.");
    }
    String variable = base.get().name().toUpperCase(Locale.ROOT) + "_OPENAI_ENDPOINT";
    return BaseUrl.parse(
        base.get()
            .url()
            .or(() -> settings.variable(variable, ENVIRONMENT).map(SettingValue::text))
            .orElseThrow(
                () ->
                    new UsageException(
                        base.get().title()
                            + " needs your resource's address: pass --base-url"
                            + " https://RESOURCE.openai.azure.com, or export "
                            + variable
                            + ".")),
        variable);
  }

  private String otherProviders() {
    for (ProviderPreset other : ProviderPreset.ALL) {
      for (String variable : other.keyVariables()) {
        if (settings.variable(variable).isPresent()) {
          return "To use your " + variable + ", pass --provider " + other.name() + ".";
        }
      }
    }
    return "For another provider, pass --provider NAME or --base-url URL. `lungo` alone asks for all this.";
  }
}
