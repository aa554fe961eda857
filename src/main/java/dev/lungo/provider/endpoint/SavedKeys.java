package dev.lungo.provider.endpoint;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.config.SettingsFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The keys that the user has typed in. They are in lungo's data folder and not in the settings,
 * which people share and keep in a repository of dotfiles. Each is saved with its endpoint's name
 * and server, and is used for no other.
 */
public final class SavedKeys {
  private final Path file;

  public SavedKeys(Settings settings) {
    file = settings.directories().data().resolve("keys.json");
  }

  /** Replaces the endpoint's key, and returns the file. */
  public Path save(EndpointSettings endpoint, String key) throws IOException {
    SettingsFile.update(
        file, saved -> saved.put("version", 1).withObjectProperty("keys").put(id(endpoint), key));
    return file;
  }

  /** Returns whether there was a key to delete. */
  public boolean delete(EndpointSettings endpoint) throws IOException {
    boolean found = find(endpoint).isPresent();
    if (found) {
      SettingsFile.update(file, saved -> saved.withObjectProperty("keys").remove(id(endpoint)));
    }
    return found;
  }

  Optional<SettingValue> find(EndpointSettings endpoint) {
    return Optional.ofNullable(keys().get(id(endpoint)))
        .map(key -> new SettingValue("the entry", key, SettingValue.Source.USER, file.toString()));
  }

  List<String> values() {
    List<String> values = new ArrayList<>();
    for (JsonNode key : keys()) {
      values.add(key.asText());
    }
    return values;
  }

  private JsonNode keys() {
    return SettingsFile.read(file).path("keys");
  }

  private static String id(EndpointSettings endpoint) {
    String scheme = endpoint.url.isHttps() ? "https://" : "http://";
    return endpoint.name().toLowerCase(Locale.ROOT) + " at " + scheme + endpoint.url.server();
  }
}
