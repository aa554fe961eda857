package dev.lungo.provider.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.json.LenientJson;
import dev.lungo.provider.endpoint.Quirk;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Converts tool names and schemas to the forms that servers accept. */
final class ToolEncoding {
  static final int MAX_TOOLS = 128;

  private static final int MAX_NAME_LENGTH = 64;

  /** JSON Schema keywords whose value maps arbitrary names to schemas. */
  private static final List<String> SCHEMA_MAPS = List.of("properties", "$defs", "definitions");

  private static final List<String> NESTED =
      List.of("items", "prefixItems", "anyOf", "oneOf", "allOf", "not");

  private ToolEncoding() {}

  /** The name, description and parameters of each tool. */
  static List<ObjectNode> functions(List<ToolSpec> tools, RequestDialect dialect) {
    List<ObjectNode> functions = new ArrayList<>();
    for (ToolSpec tool : tools) {
      ObjectNode schema = LenientJson.object(tool.schema());
      schema.remove("$schema");
      schema.putIfAbsent("type", schema.textNode("object"));
      schema.putIfAbsent("properties", Json.object());
      if (dialect.has(Quirk.PLAIN_SCHEMAS)) {
        simplify(schema);
      }
      functions.add(
          Json.object()
              .put("name", name(tool.name()))
              .put("description", tool.description())
              .set("parameters", schema));
    }
    return dialect.has(Quirk.FEW_TOOLS) && tools.size() > MAX_TOOLS
        ? functions.subList(0, MAX_TOOLS)
        : functions;
  }

  /** A name that every server accepts. A hash keeps it distinct from the names of other tools. */
  static String name(String name) {
    if (isPlain(name, MAX_NAME_LENGTH)) {
      return name;
    }
    String plain = name.replaceAll("[^A-Za-z0-9_-]", "_");
    return plain.substring(0, Math.min(plain.length(), MAX_NAME_LENGTH - 10)) + "_" + digest(name);
  }

  /** Finds the tool by the name under which it was sent to the model. */
  static Optional<ToolSpec> find(List<ToolSpec> tools, String called) {
    for (ToolSpec tool : tools) {
      if (name(tool.name()).equals(called)) {
        return Optional.of(tool);
      }
    }
    return Optional.empty();
  }

  static boolean isPlain(String word, int maxLength) {
    boolean plain = !word.isEmpty() && word.length() <= maxLength;
    for (int at = 0; plain && at < word.length(); at++) {
      char letter = word.charAt(at);
      plain = letter < 128 && (Character.isLetterOrDigit(letter) || letter == '_' || letter == '-');
    }
    return plain;
  }

  /** A hash of the text, as nine letters and digits. */
  static String digest(String text) {
    long hash = 0;
    for (int at = 0; at < text.length(); at++) {
      hash = (hash + text.charAt(at)) * 0x9e3779b97f4a7c15L;
      hash ^= hash >>> 32;
    }
    return Long.toString(hash >>> 1 | 1L << 62, 36).substring(4);
  }

  private static void simplify(JsonNode schema) {
    if (schema instanceof ObjectNode object) {
      object.remove(List.of("$schema", "additionalProperties"));
      if (object.has("const")) {
        object.putArray("enum").add(object.remove("const"));
      }
      SCHEMA_MAPS.forEach(keyword -> object.path(keyword).forEach(ToolEncoding::simplify));
      NESTED.forEach(keyword -> simplify(object.path(keyword)));
    } else {
      schema.forEach(ToolEncoding::simplify);
    }
  }
}
