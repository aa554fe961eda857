package dev.lungo.tool;

import static dev.lungo.tool.ToolTraits.fold;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.json.LenientJson;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Fits a call's arguments to its tool's JSON Schema, where their meaning is clear: a name in
 * another spelling, a number in quotes, a list sent as text, a blank for an optional argument. What
 * fits already is never changed, and what cannot be made to fit is left for the tool to refuse.
 */
final class SchemaFit {
  private static final int MAX_BRANCHES = 100;
  private static final int MAX_DEPTH = 50;
  private static final Set<String> WRAPPERS = Set.of("arguments", "args", "parameters", "input");
  private static final Set<String> BLANKS = Set.of("", "null", "none", "undefined");

  private final JsonNode root;

  /** Null unless the tool's arguments are a record. Another tool may take unlisted arguments. */
  private final @Nullable ToolTraits traits;

  private int depth;

  private SchemaFit(JsonNode root, @Nullable ToolTraits traits) {
    this.root = root;
    this.traits = traits;
  }

  static ObjectNode fit(JsonNode schema, ObjectNode arguments, @Nullable ToolTraits traits) {
    SchemaFit fit = new SchemaFit(schema, traits);
    String only = arguments.size() == 1 ? arguments.fieldNames().next() : "";
    boolean wrapped =
        WRAPPERS.contains(only)
            && !schema.path("properties").isEmpty()
            && !takesAnyName(schema)
            && !schema.path("properties").has(only);
    return fit.object(
        schema,
        wrapped && unquote(arguments.get(only)) instanceof ObjectNode inner ? inner : arguments);
  }

  /** The list or object that a text holds, as JSON or with Python's quotes. Else the same value. */
  static JsonNode unquote(JsonNode value) {
    if (!looksQuoted(value)) {
      return value;
    }
    JsonFactory lenient =
        JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
            .build();
    try (JsonParser parser = lenient.createParser(value.asText())) {
      parser.nextToken();
      JsonNode inner = Json.read(parser);
      return parser.nextToken() == null ? inner : value;
    } catch (IOException plainText) {
      return value;
    }
  }

  private static boolean looksQuoted(JsonNode value) {
    String text = value.isTextual() ? value.asText().stripLeading() : "";
    return text.startsWith("[") || text.startsWith("{");
  }

  private ObjectNode object(JsonNode schema, JsonNode given) {
    JsonNode properties = schema.path("properties");
    ObjectNode fitted = Json.object();
    for (Map.Entry<String, JsonNode> field : given.properties()) {
      String name = name(schema, field.getKey());
      JsonNode value = field.getValue();
      String rewritten = traits == null ? "" : traits.rewritten(name, value);
      String[] meant = rewritten.split("=");
      if (meant.length == 2
          && properties.has(meant[0])
          && !isChoice(properties.path(name), value)) {
        name = meant[0];
        value = TextNode.valueOf(meant[1]);
      }
      boolean known = properties.has(name);
      value = known ? value(properties.get(name), value) : value;
      if ((traits != null && traits.ignores(name, value, known))
          || (known ? isUnused(schema, name, value) : traits != null && isFiller(value))) {
        continue;
      }

      JsonNode other = name.equals(field.getKey()) ? null : given.get(name);
      other = other == null || isFiller(other) ? fitted.get(name) : other;
      if (other == null || isFiller(other)) {
        fitted.set(name, value);
      } else if (!isFiller(value)
          && !value.equals(value(properties.path(name), other))
          && (traits == null || !traits.ignores(field.getKey(), value, false))) {
        fitted.set(field.getKey(), field.getValue()); // Two names for one argument disagree.
      }
    }
    return fitted;
  }

  /** The schema's name for an argument, or the given one if it has none. */
  private String name(JsonNode schema, String given) {
    JsonNode properties = schema.path("properties");
    if (properties.has(given) || takesAnyName(schema)) {
      return given;
    }
    List<String> same = new ArrayList<>();
    properties.fieldNames().forEachRemaining(same::add);
    same.removeIf(name -> !fold(name).equals(fold(given)));
    if (same.size() == 1) {
      return same.get(0);
    }
    String ours = traits == null ? given : traits.argumentFor(given);
    return properties.has(ours) ? ours : given;
  }

  private static boolean isChoice(JsonNode schema, JsonNode value) {
    return schema.has("enum") && fits(schema, value);
  }

  private static boolean takesAnyName(JsonNode schema) {
    JsonNode others = schema.path("additionalProperties");
    return others.isObject() || others.asBoolean() || schema.has("patternProperties");
  }

  /** Whether an optional argument has a value that it cannot take, and that stands for "none". */
  private boolean isUnused(JsonNode schema, String name, JsonNode value) {
    if (!value.isNull() && !isFiller(value) && !(value.isTextual() && isBlank(value.asText()))) {
      return false;
    }
    for (JsonNode required : schema.path("required")) {
      if (required.asText().equals(name)) {
        return false;
      }
    }
    for (JsonNode branch : branches(schema.path("properties").path(name))) {
      boolean tooSmall =
          value.isNumber()
              ? branch.path("minimum").asDouble() > 0
                  || branch.path("exclusiveMinimum").asInt(-1) == 0
              : value.asText().isEmpty()
                  && (branch.path("minLength").asInt() > 0 || branch.has("format"));
      if (fits(branch, value) && (value.isNull() || !tooSmall)) {
        return false;
      }
    }
    return true;
  }

  private static boolean isBlank(String text) {
    return text.length() < 12 && BLANKS.contains(fold(text));
  }

  /** What a model sends for an argument that it does not mean to use. False can mean something. */
  static boolean isFiller(JsonNode value) {
    return value.isNull()
        || (value.isContainerNode() && value.isEmpty())
        || (value.isTextual() && value.asText().isEmpty())
        || (value.isNumber() && value.asDouble() == 0);
  }

  /** A schema may contain itself, so the depth is limited. */
  private JsonNode value(JsonNode schema, JsonNode given) {
    JsonNode fitted = ++depth > MAX_DEPTH ? given : fitValue(schema, given);
    depth--;
    return fitted;
  }

  private JsonNode fitValue(JsonNode schema, JsonNode given) {
    List<JsonNode> branches = branches(schema);
    JsonNode value = given;
    for (int at = 0; at < branches.size() && fitting(branches, value).isEmpty(); at++) {
      JsonNode converted = convert(branches.get(at), given);
      value = fits(branches.get(at), converted) ? converted : given;
    }

    List<JsonNode> fitting = fitting(branches, value);
    if (fitting.size() != 1 || !value.isContainerNode()) {
      return value;
    } else if (value.isObject()) {
      return object(fitting.get(0), value);
    }
    ArrayNode items = Json.array();
    for (JsonNode item : value) {
      items.add(value(fitting.get(0).path("items"), item));
    }
    return items;
  }

  /** The alternatives that a schema allows, with references followed. */
  private List<JsonNode> branches(JsonNode schema) {
    List<JsonNode> open = new ArrayList<>(List.of(schema));
    List<JsonNode> branches = new ArrayList<>();
    for (int at = 0; at < open.size(); at++) {
      JsonNode next = open.get(at);
      String reference = next.path("$ref").asText();
      if (at > MAX_BRANCHES) {
        return List.of(MissingNode.getInstance()); // It takes anything.
      } else if (reference.startsWith("#/")) {
        open.add(root.at(reference.substring(1)));
      } else if (!next.has("type") && (next.has("anyOf") || next.has("oneOf"))) {
        next.path(next.has("anyOf") ? "anyOf" : "oneOf").forEach(open::add);
      } else if (!next.has("type") && next.path("allOf").size() == 1) {
        open.add(next.path("allOf").path(0));
      } else {
        branches.add(next);
      }
    }
    return branches;
  }

  private static List<JsonNode> fitting(List<JsonNode> branches, JsonNode value) {
    List<JsonNode> fitting = new ArrayList<>(branches);
    fitting.removeIf(branch -> !fits(branch, value));
    return fitting;
  }

  private static boolean fits(JsonNode branch, JsonNode value) {
    if (value.isNull() && branch.path("nullable").asBoolean()) {
      return true;
    } else if (branch.has("enum")) {
      return branch.get("enum").valueStream().anyMatch(value::equals);
    }
    return !branch.has("type")
        || switch (value.getNodeType()) {
          case NUMBER ->
              takes(branch, "number") || (value.isIntegralNumber() && takes(branch, "integer"));
          case STRING -> takes(branch, "string");
          case BOOLEAN -> takes(branch, "boolean");
          case ARRAY -> takes(branch, "array");
          case OBJECT -> takes(branch, "object");
          default -> takes(branch, "null");
        };
  }

  private static boolean takes(JsonNode branch, String type) {
    JsonNode types = branch.path("type");
    return types.isArray()
        ? types.valueStream().anyMatch(one -> one.asText().equals(type))
        : types.asText().equals(type);
  }

  /** The value as the type that a branch wants, if it can be read so. */
  private JsonNode convert(JsonNode branch, JsonNode value) {
    String text = value.isValueNode() ? value.asText().strip() : "";
    if (value.isNull() || (value.isTextual() && isBlank(text) && !branch.has("enum"))) {
      return NullNode.getInstance();
    } else if (branch.has("enum")) {
      List<JsonNode> same =
          branch
              .get("enum")
              .valueStream()
              .filter(one -> fold(one.asText()).equals(fold(text)))
              .toList();
      return same.size() == 1 && value.isValueNode() ? same.get(0) : value;
    } else if (takes(branch, "array")) {
      JsonNode inner = unquote(value);
      boolean mayBeSeveral = looksQuoted(inner) || (traits == null && text.contains(","));
      return inner.isArray() || mayBeSeveral ? inner : Json.array().add(inner);
    } else if (takes(branch, "object")) {
      return unquote(value);
    } else if (takes(branch, "string") && value.isValueNode()) {
      return TextNode.valueOf(value.asText());
    } else if (takes(branch, "string") && value.isObject() && traits == null) {
      return TextNode.valueOf(Json.write(value)); // A server has parsed the JSON in a string.
    } else if (takes(branch, "boolean") && text.matches("(?i)true|yes|1|false|no|0")) {
      return BooleanNode.valueOf(text.matches("(?i)true|yes|1"));
    } else if (text.matches("[-+]?\\d{1,18}(\\.0*)?")) {
      return LongNode.valueOf(Long.parseLong(text.replaceFirst("\\..*", "")));
    }
    return text.matches("-?[\\d.]+([eE][-+]?\\d\\d?)?") && LenientJson.value(text).isNumber()
        ? LenientJson.value(text)
        : value;
  }
}
