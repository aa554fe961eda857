package dev.lungo.provider;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.config.Key;
import dev.lungo.config.SettingValue;
import dev.lungo.config.SettingValue.Source;
import dev.lungo.config.Settings;
import dev.lungo.config.SettingsFile;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.text.Spelling;
import dev.lungo.provider.endpoint.BaseUrl;
import dev.lungo.provider.endpoint.EndpointChoice;
import dev.lungo.provider.endpoint.EndpointKeys;
import dev.lungo.provider.endpoint.EndpointSettings;
import dev.lungo.provider.endpoint.ProviderPreset;
import dev.lungo.provider.endpoint.ProviderProfile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes an endpoint, model or level of reasoning into the user's settings file. A key there always
 * stays with the endpoint that it was set for.
 *
 * @param settings as they are on disk now
 */
record SavedDefaults(Settings settings) {
  /** Top-level settings that apply only to the endpoint that the same file names. */
  private static final List<String> ENDPOINT_FIELDS =
      List.of("baseUrl", "model", "apiKey", "apiKeyEnv", "contextWindow");

  /**
   * Makes an endpoint the default. The model goes into a profile, so that it is kept while another
   * provider is used.
   *
   * @param newKey whether a key was just saved, which those in this file must not override
   */
  Path endpoint(EndpointSettings chosen, boolean newKey, String model) throws IOException {
    BaseUrl url = chosen.choice.url();
    if (url == null && definedByProject(chosen)) {
      throw new UsageException(
          "This project's settings define "
              + chosen.name()
              + ", so it cannot be your default everywhere. Give its URL instead.");
    }
    return update(
        values -> {
          moveFormerIntoProfile(values);
          ObjectNode profile = profile(values, chosen.name(), url).put("model", model);
          if (newKey) {
            profile.remove(List.of("apiKey", "apiKeyEnv"));
          }
          if (url != null && chosen.choice.provider().isEmpty() && !chosen.choice.isFromDotEnv()) {
            values.put("baseUrl", url.whole());
          } else if (!chosen.choice.isFromDotEnv() || newKey) {
            values.put("provider", chosen.name());
          } else {
            values.put("model", model); // The URL and its key stay in .env.
          }
        });
  }

  /** Saves a model, and its endpoint too if that was chosen for this run alone. */
  Path model(EndpointSettings chosen, String model) throws IOException {
    Source source = chosen.choice.source();
    if ((source == null || source == Source.FLAG) && !chosen.isUsersDefault()) {
      return endpoint(chosen, false, model);
    }
    return update(
        values -> {
          boolean atTop =
              chosen.choice.isFromDotEnv()
                  || (values.has("model")
                      && (chosen.isUsersDefault() || chosen.choice.isDefault()));
          (atTop ? values : profile(values, chosen.name(), chosen.choice.url()))
              .put("model", model);
        });
  }

  /** Saves a level for every endpoint, or in this one's profile if that has its own. */
  Path reasoning(EndpointSettings chosen, String level) throws IOException {
    boolean own = sourceInProfile(chosen, EndpointKeys.REASONING).equals(Optional.of(Source.USER));
    return update(
        values -> {
          ObjectNode holder = own ? profile(values, chosen.name(), null) : values;
          if (level.isEmpty()) {
            holder.remove("reasoning");
          } else {
            holder.put("reasoning", level);
          }
        });
  }

  private boolean definedByProject(EndpointSettings chosen) {
    return sourceInProfile(chosen, EndpointKeys.BASE_URL).equals(Optional.of(Source.PROJECT));
  }

  private Optional<Source> sourceInProfile(EndpointSettings chosen, Key<?> key) {
    return known(chosen.name()).find(key).map(SettingValue::source);
  }

  private ProviderProfile known(String name) {
    return ProviderProfile.all(settings).getOrDefault(name, ProviderProfile.NONE);
  }

  private Path update(Consumer<ObjectNode> change) throws IOException {
    Path file = settings.directories().settingsFile();
    SettingsFile.update(file, values -> change.accept(respelt(values)));
    return file;
  }

  /**
   * Moves the previous endpoint's top-level settings into its profile, so that its key is not sent
   * to the new endpoint.
   */
  private void moveFormerIntoProfile(ObjectNode values) {
    Optional<EndpointChoice> former = EndpointChoice.by(settings, Source.USER);
    ObjectNode fields = values.deepCopy().retain(ENDPOINT_FIELDS);
    if (!fields.isEmpty()) {
      BaseUrl url = former.map(EndpointChoice::url).orElse(null);
      String name = former.map(EndpointChoice::provider).orElse(ProviderPreset.OPENAI.name());
      profile(values, name.isEmpty() && url != null ? url.server() : name, url).setAll(fields);
    }
    values.remove(ENDPOINT_FIELDS).remove("provider");
  }

  /**
   * Finds or creates a profile. If its server changes, its credentials are removed, so that they
   * are not sent to the new server.
   */
  private ObjectNode profile(ObjectNode values, String name, @Nullable BaseUrl url) {
    ObjectNode profiles = values.withObjectProperty("providers");
    String written =
        profiles
            .propertyStream()
            .map(Map.Entry::getKey)
            .filter(name::equalsIgnoreCase)
            .findFirst()
            .orElse(name);
    ObjectNode profile = respelt(profiles.withObjectProperty(written));
    if (url != null) {
      Optional<BaseUrl> before = known(name).url();
      if (before.isPresent() && !before.get().server().equals(url.server())) {
        profile.remove(List.of("apiKey", "apiKeyEnv", "headers"));
      }
      profile.put("baseUrl", url.whole());
    }
    return profile;
  }

  /**
   * A file may spell a setting otherwise, as in {@code api_key}. This gives each its usual name.
   */
  private static ObjectNode respelt(ObjectNode values) {
    List<String> names =
        Stream.concat(
                ENDPOINT_FIELDS.stream(),
                Stream.of("provider", "providers", "reasoning", "headers"))
            .toList();
    for (String written : values.propertyStream().map(Map.Entry::getKey).toList()) {
      Spelling.same(written, names)
          .filter(name -> !name.equals(written))
          .ifPresent(name -> values.putIfAbsent(name, values.remove(written)));
    }
    return values;
  }
}
