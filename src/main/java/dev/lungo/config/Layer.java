package dev.lungo.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.json.Json;
import java.util.Optional;

/** The settings from one place. */
record Layer(Setting.Source source, String origin, ObjectNode values) {

  Optional<Setting> find(String key) {
    JsonNode value = values;
    for (String name : key.split("\\.")) {
      value = value.path(name);
    }
    return value.isMissingNode() || value.isNull()
        ? Optional.empty()
        : Optional.of(new Setting(key, value, source, origin));
  }

  /** A layer that sets one dotted key. */
  static Layer of(Setting setting) {
    ObjectNode values = Json.object();
    put(values, setting.key(), setting.json());
    return new Layer(setting.source(), setting.origin(), values);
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
