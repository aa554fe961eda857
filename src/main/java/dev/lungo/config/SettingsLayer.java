package dev.lungo.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.platform.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The settings from one source, such as a file or a flag. */
record SettingsLayer(SettingValue.Source source, String origin, ObjectNode values) {

  Optional<SettingValue> find(String key) {
    JsonNode value = values;
    for (String name : key.split("\\.")) {
      value = value.path(name);
    }
    return value.isMissingNode() || value.isNull()
        ? Optional.empty()
        : Optional.of(new SettingValue(key, value, source, origin));
  }

  /** What each of these layers says of a key. */
  static List<SettingValue> values(List<SettingsLayer> layers, Key<?> key) {
    List<SettingValue> found = new ArrayList<>();
    for (SettingsLayer layer : layers) {
      layer.find(key.name()).ifPresent(found::add);
    }
    return found;
  }

  /** A layer that sets one dotted key. */
  static SettingsLayer of(SettingValue setting) {
    ObjectNode values = Json.object();
    put(values, setting.key(), setting.json());
    return new SettingsLayer(setting.source(), setting.origin(), values);
  }

  static void remove(ObjectNode values, String key) {
    int dot = key.indexOf('.');
    if (dot < 0) {
      values.remove(key);
    } else if (values.get(key.substring(0, dot)) instanceof ObjectNode inner) {
      remove(inner, key.substring(dot + 1));
    }
  }

  static void put(ObjectNode values, String key, JsonNode value) {
    int dot = key.indexOf('.');
    if (dot < 0) {
      values.set(key, value);
    } else {
      String head = key.substring(0, dot);
      ObjectNode inner = values.get(head) instanceof ObjectNode old ? old : values.putObject(head);
      put(inner, key.substring(dot + 1), value);
    }
  }
}
