package dev.lungo.builtin.compiler.build;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One step of {@code mvn test}, as the probe reported it. A parameter's value is text, or a list of
 * pairs of an element's name and its value.
 */
record MavenMojo(JsonNode report) {
  /** Such as {@code maven-compiler-plugin:compile}. */
  String name() {
    return report.path("name").asText();
  }

  boolean isAtLeast(int major, int minor) {
    String[] parts = (report.path("version").asText() + ".0").split("\\D+");
    int own = BuildReports.number(parts[0], 0);
    return own > major || (own == major && BuildReports.number(parts[1], 0) >= minor);
  }

  JsonNode value(String parameter) {
    return report.path("values").path(parameter);
  }

  /** The first of some parameters that has a value, or an empty string. */
  String text(String... parameters) {
    for (String parameter : parameters) {
      if (!value(parameter).asText().isBlank()) {
        return value(parameter).asText().strip();
      }
    }
    return "";
  }

  boolean isOn(String parameter) {
    return text(parameter).equalsIgnoreCase("true");
  }

  boolean isOff(String parameter) {
    return text(parameter).equalsIgnoreCase("false");
  }

  List<String> list(String parameter) {
    return list(value(parameter));
  }

  /** The parameters that do not have their default value. */
  List<String> changed() {
    return BuildReports.texts(report.path("changed"));
  }

  /** The texts in a list, which may also be given as one text with commas. */
  static List<String> list(JsonNode value) {
    List<String> texts = new ArrayList<>();
    value.forEach(pair -> texts.add(pair.path(1).asText().strip()));
    for (String part : value.asText().split(",")) {
      texts.add(part.strip());
    }
    texts.removeIf(String::isEmpty);
    return texts;
  }

  static JsonNode member(JsonNode value, String name) {
    for (JsonNode pair : value) {
      if (pair.path(0).asText().equals(name)) {
        return pair.path(1);
      }
    }
    return value.path(name);
  }

  /** A map, or properties that are each given as a name and a value. */
  Map<String, String> map(String parameter) {
    Map<String, String> map = new LinkedHashMap<>();
    for (JsonNode pair : value(parameter)) {
      JsonNode name = member(pair.path(1), "name");
      if (name.isTextual()) {
        map.put(name.asText(), member(pair.path(1), "value").asText());
      } else {
        map.put(pair.path(0).asText(), pair.path(1).asText());
      }
    }
    return map;
  }
}
