package dev.lungo.provider.endpoint;

import static dev.lungo.config.SettingValue.Source.DOTENV;
import static dev.lungo.config.SettingValue.Source.ENVIRONMENT;

import dev.lungo.config.SettingValue;
import dev.lungo.conversation.UsageException;
import dev.lungo.provider.endpoint.EndpointSettings.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Finds the API key that was set for an endpoint. It never returns a key that was set for another
 * endpoint.
 */
public final class ApiKeySearch {
  private static final String OPENAI_KEY = "OPENAI_API_KEY";

  private final EndpointSettings endpoint;

  ApiKeySearch(EndpointSettings endpoint) {
    this.endpoint = endpoint;
  }

  /**
   * Whether a key is known to be needed. For a server without a preset, only its error would tell.
   */
  boolean isNeeded() {
    return keyVariable().isPresent()
        || (ProviderPreset.at(endpoint.url).isHosted() && !endpoint.profile.hasHeaders());
  }

  Endpoint.ApiKey find() {
    Optional<SettingValue> variable = keyVariable();
    List<String> variables =
        variable.isPresent() ? List.of(variable.get().text()) : usualVariables();
    Optional<SettingValue> key;
    if (endpoint.choice.isFromDotEnv()) {
      key = first(variables, DOTENV);
    } else if (variable.isPresent()) {
      key = first(variables, ENVIRONMENT).or(() -> first(variables, DOTENV));
    } else {
      key = ownKey().or(this::openAiKey);
    }
    if (key.isPresent()) {
      return checked(key.get().json().asText(), key.get().describe());
    }
    String place = variables.isEmpty() ? "--api-key-env VAR" : variables.get(0);
    return new Endpoint.ApiKey(
        "", endpoint.choice.isFromDotEnv() ? place + " beside the URL in .env" : place);
  }

  /** Checks that a key is valid in an HTTP header, and removes quotes that were pasted with it. */
  public static Endpoint.ApiKey checked(String written, String origin) {
    String key = written.strip();
    key =
        key.length() > 2 && key.startsWith("\"") && key.endsWith("\"")
            ? key.substring(1, key.length() - 1)
            : key;
    for (int at = 0; at < key.length(); at++) {
      if (key.charAt(at) <= ' ' || key.charAt(at) > '~') {
        throw new UsageException(
            "The key from "
                + origin
                + " has a space or another character that no key has, at position "
                + (at + 1)
                + ". Copy it again.");
      }
    }
    return new Endpoint.ApiKey(key, origin);
  }

  /**
   * The key set for this endpoint. A provider's environment variable overrides a saved key only at
   * that provider's own URL.
   */
  private Optional<SettingValue> ownKey() {
    Optional<SettingValue> saved =
        endpoint.topLevelValue(EndpointKeys.API_KEY, Scope.THIS_ENDPOINT).or(this::savedKey);
    if (saved.isPresent()
        && (saved.get().source() == SettingValue.Source.FLAG
            || !ProviderPreset.at(endpoint.url).isHosted())) {
      return saved;
    }
    List<String> variables = endpoint.preset.keyVariables();
    return first(variables, ENVIRONMENT)
        .or(() -> saved)
        .or(() -> variables.contains(OPENAI_KEY) ? Optional.empty() : first(variables, DOTENV));
  }

  private Optional<SettingValue> savedKey() {
    return endpoint
        .profile
        .find(EndpointKeys.API_KEY)
        .or(() -> new SavedKeys(endpoint.settings).find(endpoint));
  }

  private Optional<SettingValue> openAiKey() {
    return !acceptsUnscopedKeys()
        ? Optional.empty()
        : first(List.of(OPENAI_KEY), ENVIRONMENT)
            .or(() -> endpoint.topLevelValue(EndpointKeys.API_KEY, Scope.NO_ENDPOINT))
            .or(() -> first(List.of(OPENAI_KEY), DOTENV));
  }

  /** The {@code apiKeyEnv} setting, unless a stronger source gives the key itself. */
  private Optional<SettingValue> keyVariable() {
    Optional<SettingValue> key = endpoint.topLevelValue(EndpointKeys.API_KEY, Scope.THIS_ENDPOINT);
    Optional<SettingValue> variable =
        endpoint.topLevelValue(EndpointKeys.API_KEY_ENV, Scope.THIS_ENDPOINT);
    if (key.isPresent()
        && (variable.isEmpty() || key.get().source().compareTo(variable.get().source()) < 0)) {
      return Optional.empty();
    }
    variable = variable.or(() -> endpoint.profile.find(EndpointKeys.API_KEY_ENV));
    if (variable.isEmpty() && acceptsUnscopedKeys() && savedKey().isEmpty()) {
      variable = endpoint.topLevelValue(EndpointKeys.API_KEY_ENV, Scope.NO_ENDPOINT);
    }
    if (variable.isPresent() && !variable.get().text().matches("[A-Za-z_]\\w*")) {
      throw new UsageException(
          variable.get().describe() + " must be the name of a variable, not the key itself.");
    }
    return variable;
  }

  private List<String> usualVariables() {
    List<String> variables = new ArrayList<>(endpoint.preset.keyVariables());
    if (endpoint.isNamedByUrlOnly() && !variables.contains(OPENAI_KEY)) {
      variables.add(OPENAI_KEY);
    }
    return variables;
  }

  private Optional<SettingValue> first(List<String> variables, SettingValue.Source source) {
    for (String name : variables) {
      Optional<SettingValue> value = endpoint.settings.variable(name, source);
      // If a source sets OPENAI_BASE_URL, its OPENAI_API_KEY belongs to that URL.
      if (value.isPresent()
          && (endpoint.isNamedByUrlOnly()
              || !name.equals(OPENAI_KEY)
              || endpoint.scope(source) != Scope.OTHER_ENDPOINT)) {
        return value;
      }
    }
    return Optional.empty();
  }

  /**
   * A key whose source names no endpoint is assumed to be OpenAI's, like {@code OPENAI_API_KEY}.
   */
  private boolean acceptsUnscopedKeys() {
    return usualVariables().contains(OPENAI_KEY);
  }
}
