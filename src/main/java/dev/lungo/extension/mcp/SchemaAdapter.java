package dev.lungo.extension.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.platform.json.Json;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Adapts a tool's input schema to what providers accept: a plain object at the top. One schema that
 * a provider refuses would fail every request. The server still checks the arguments itself.
 */
final class SchemaAdapter {
  private static final List<String> COMBINATIONS = List.of("allOf", "anyOf", "oneOf");
  private static final List<String> UNWANTED =
      List.of(
          "$schema", "$id", "$ref", "allOf", "anyOf", "oneOf", "not", "enum", "const", "if", "then",
          "else");
  private static final int MAX_PARTS = 200;

  private final JsonNode whole;
  private int parts;

  private SchemaAdapter(JsonNode whole) {
    this.whole = whole;
  }

  /** Empty if the tool takes something other than an object. */
  static Optional<ObjectNode> adapt(JsonNode given) {
    ObjectNode schema = given instanceof ObjectNode object ? object.deepCopy() : Json.object();
    if (schema.path("type").isTextual() && !schema.path("type").asText().equals("object")) {
      return Optional.empty();
    }
    ObjectNode properties = Json.object();
    Set<String> required = new SchemaAdapter(given).gather(given, properties);
    if (schema.has("$ref") || COMBINATIONS.stream().anyMatch(schema::has)) {
      schema.remove("additionalProperties");
    }
    schema
        .remove(UNWANTED)
        .put("type", "object")
        .<ObjectNode>set("properties", properties)
        .remove("required");
    required.removeIf(name -> !properties.has(name));
    if (!required.isEmpty()) {
      required.forEach(schema.putArray("required")::add);
    }
    giveArraysItems(schema);
    return Optional.of(schema);
  }

  /** Adds the properties of every branch, and returns those that all branches require. */
  private Set<String> gather(JsonNode schema, ObjectNode properties) {
    Set<String> required = new LinkedHashSet<>();
    if (!schema.isObject() || parts++ > MAX_PARTS) {
      return required;
    }
    schema.path("properties").forEachEntry((name, one) -> merge(name, one, properties));
    schema.path("required").forEach(name -> required.add(name.asText()));
    String reference = schema.path("$ref").asText();
    required.addAll(
        gather(
            reference.startsWith("#/")
                ? whole.at(reference.substring(1))
                : MissingNode.getInstance(),
            properties));
    for (String combination : COMBINATIONS) {
      List<Set<String>> branches =
          schema.path(combination).valueStream().map(branch -> gather(branch, properties)).toList();
      branches.stream()
          .flatMap(Set::stream)
          .filter(
              name ->
                  combination.equals("allOf")
                      || branches.stream().allMatch(other -> other.contains(name)))
          .forEach(required::add);
    }
    return required;
  }

  /** Adds a property. If branches define it differently, any of their definitions is accepted. */
  private static void merge(String name, JsonNode given, ObjectNode properties) {
    JsonNode form = given.isObject() ? given.deepCopy() : Json.object();
    JsonNode known = properties.get(name);
    if (known == null) {
      properties.set(name, form);
    } else if (known.size() == 1 && known.get("anyOf") instanceof ArrayNode forms) {
      forms.add(form);
    } else if (!known.equals(form)) {
      properties.putObject(name).putArray("anyOf").add(known).add(form);
    }
  }

  private static void giveArraysItems(JsonNode node) {
    if (node instanceof ObjectNode schema && !schema.has("items")) {
      JsonNode type = schema.path("type");
      if (type.asText().equals("array")
          || (type.isArray() && type.valueStream().anyMatch(one -> one.asText().equals("array")))) {
        schema.putObject("items");
      }
    }
    node.forEachEntry(
        (key, value) -> {
          boolean sample = Set.of("default", "const", "enum", "examples").contains(key);
          if (key.equals("properties") || (value.isArray() && !sample)) {
            value.forEach(SchemaAdapter::giveArraysItems);
          } else if (!sample) {
            giveArraysItems(value);
          }
        });
  }
}
