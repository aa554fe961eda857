package dev.lungo.provider.endpoint;

import dev.lungo.config.Key;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Collects the API keys of all providers, in use or not, so that they can be kept secret. */
public final class ProviderKeys {
  private ProviderKeys() {}

  /** The environment variables that may hold one. */
  public static Set<String> variables(Settings settings) {
    Set<String> variables = new HashSet<>(everywhere(settings, EndpointKeys.API_KEY_ENV));
    for (ProviderPreset preset : ProviderPreset.ALL) {
      variables.addAll(preset.keyVariables());
    }
    for (ProviderProfile profile : ProviderProfile.all(settings).values()) {
      variables.addAll(profile.headerVariables());
    }
    return variables;
  }

  /** The keys themselves. */
  public static Set<String> values(Settings settings) {
    List<String> candidates = everywhere(settings, EndpointKeys.API_KEY);
    candidates.addAll(new SavedKeys(settings).values());
    for (String variable : variables(settings)) {
      candidates.add(settings.environment().getOrDefault(variable, ""));
      candidates.add(settings.dotEnv().getOrDefault(variable, ""));
    }
    for (ProviderProfile profile : ProviderProfile.all(settings).values()) {
      candidates.addAll(profile.headerSecrets());
    }
    Set<String> keys = new HashSet<>();
    for (String candidate : candidates) {
      if (candidate.strip().length() >= Endpoint.ApiKey.SHORTEST_SECRET) {
        keys.add(candidate.strip());
      }
    }
    return keys;
  }

  /** The values of a setting at the top level and in every profile. */
  private static List<String> everywhere(Settings settings, Key<?> key) {
    List<SettingValue> found = new ArrayList<>(settings.values(key));
    for (ProviderProfile profile : ProviderProfile.all(settings).values()) {
      profile.find(key).ifPresent(found::add);
    }
    List<String> texts = new ArrayList<>();
    for (SettingValue setting : found) {
      texts.add(setting.json().asText().strip());
    }
    return texts;
  }
}
