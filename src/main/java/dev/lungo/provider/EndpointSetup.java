package dev.lungo.provider;

import dev.lungo.config.Settings;
import dev.lungo.conversation.Cancellation;
import dev.lungo.model.ModelException;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import dev.lungo.provider.endpoint.ApiKeySearch;
import dev.lungo.provider.endpoint.BaseUrl;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.endpoint.EndpointChoice;
import dev.lungo.provider.endpoint.EndpointSettings;
import dev.lungo.provider.endpoint.ProviderPreset;
import dev.lungo.provider.endpoint.SavedKeys;
import dev.lungo.provider.http.HttpPreloader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Helps a front end to set up an endpoint, on first use or for {@code /login}: it lists the presets
 * and an endpoint's models, and saves the user's choice.
 */
public final class EndpointSetup {
  private static final int MAX_LISTED = 10;

  private final Settings settings;

  /**
   * A preset, as the set-up shows it.
   *
   * @param needsUrl whether each customer has their own URL
   * @param suggestedModel empty if the preset suggests none
   */
  public record Provider(
      String name, String title, boolean needsKey, boolean needsUrl, String suggestedModel) {}

  /**
   * What the user has picked.
   *
   * @param provider empty for a bare URL
   * @param baseUrl empty for the provider's own
   * @param key empty for the one that the environment or the settings hold
   */
  public record Choice(String provider, String baseUrl, String key) {
    public static Choice of(String providerOrUrl) {
      String text = providerOrUrl.strip();
      return text.contains("/") ? new Choice("", text, "") : new Choice(text, "", "");
    }

    @Override
    public String toString() {
      return provider.isEmpty() ? baseUrl : provider;
    }
  }

  public EndpointSetup(Settings settings) {
    this.settings = settings;
  }

  /** Loads the HTTP stack, on another thread, so that a first request need not. */
  public static void preload() {
    BackgroundThreads.run("preload", HttpPreloader::run);
  }

  public static List<Provider> presets() {
    return ProviderPreset.ALL.stream()
        .map(
            preset ->
                new Provider(
                    preset.name(),
                    preset.title(),
                    preset.isHosted(),
                    preset.url().isEmpty(),
                    preset.suggestedModel()))
        .toList();
  }

  /** What the user must still set; empty if there is a key and a model. It may ask the endpoint. */
  public Optional<String> missing() {
    EndpointSettings named = EndpointSettings.configured(settings);
    try {
      model(named, "");
      return Optional.empty();
    } catch (IOException missing) {
      return Optional.of(ErrorMessages.describe(missing));
    }
  }

  /**
   * The model to ask at an endpoint: {@code chosen} unless that is empty, or else the one that the
   * settings name, or else the only one that the server offers.
   *
   * @throws IOException that says what to set, if the key is missing or there is no such model
   */
  String model(EndpointSettings endpoint, String chosen) throws IOException {
    String model = chosen.isEmpty() ? endpoint.model() : chosen;
    String missing = endpoint.missing(model);
    if (missing.isEmpty()) {
      return model;
    } else if (endpoint.lacksKey() || ProviderPreset.at(endpoint.url).isHosted()) {
      throw new IOException(missing); // Every hosted provider offers many models.
    }
    List<String> offered;
    try {
      offered = models(endpoint.endpoint("", endpoint.key()));
    } catch (IOException unlisted) {
      throw new IOException(
          missing + " The server's own list cannot be had: " + unlisted.getMessage(), unlisted);
    }
    if (offered.size() == 1) {
      return offered.get(0);
    }
    List<String> some = offered.stream().limit(MAX_LISTED).toList();
    throw new IOException(
        missing
            + " The server offers "
            + (some.isEmpty() ? "none" : PlainText.strip(String.join(", ", some)))
            + (offered.size() > MAX_LISTED ? " and more." : "."));
  }

  /** The provider or URL that flags, variables or settings name already. */
  public Optional<String> named() {
    EndpointChoice choice = EndpointChoice.strongest(settings);
    BaseUrl url = choice.url();
    return choice.isDefault()
        ? Optional.empty()
        : Optional.of(choice.provider().isEmpty() && url != null ? url.whole() : choice.provider());
  }

  /** Whether the user must be asked for a key. */
  public boolean lacksKey(Choice choice) {
    return choice.key().isBlank() && resolve(choice).lacksKey();
  }

  /** Asks the endpoint for its models. The exception's message is fit to show. */
  public List<String> models(Choice choice) throws IOException {
    EndpointSettings chosen = resolve(choice);
    return models(chosen.endpoint("", choice.key().isBlank() ? chosen.key() : typedKey(choice)));
  }

  private List<String> models(Endpoint endpoint) throws IOException {
    try (ModelClient client =
        ConnectionSettings.open(settings, endpoint, CostMeter.of(settings), notice -> {})) {
      return client.models(new Cancellation());
    } catch (ModelException | InterruptedException failure) {
      throw new IOException(failure.getMessage(), failure);
    }
  }

  /** Saves the choice as the user's default, and returns the settings file. */
  public Path save(Choice choice, String model) throws IOException {
    EndpointSettings chosen = resolve(choice);
    String key = typedKey(choice).value();
    if (!key.isEmpty()) {
      new SavedKeys(settings).save(chosen, key);
    }
    return new SavedDefaults(settings).endpoint(chosen, !key.isEmpty(), model.strip());
  }

  /** The names of the user's profiles, then those of the presets. */
  public List<String> providers() {
    return EndpointSettings.providerNames(settings);
  }

  /** Whether a key is set for the endpoint already. */
  public boolean hasKey(Choice choice) {
    return !resolve(choice).key().value().isEmpty();
  }

  /** The model that the settings name for the endpoint; empty if none. */
  public String usualModel(Choice choice) {
    return resolve(choice).model();
  }

  EndpointSettings resolve(Choice choice) {
    return new EndpointSettings(
        settings, EndpointChoice.picked(settings, choice.provider(), choice.baseUrl()));
  }

  static Endpoint.ApiKey typedKey(Choice choice) {
    return ApiKeySearch.checked(choice.key(), "what you typed");
  }
}
