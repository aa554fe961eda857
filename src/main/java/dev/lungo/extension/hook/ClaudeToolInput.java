package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.platform.json.Json;
import dev.lungo.tool.ToolTraits;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Translates a tool's arguments to the fields that hooks written for Claude Code read, and back.
 */
final class ClaudeToolInput {

  private ClaudeToolInput() {}

  /** Claude Code's name for the tool, or else ours. */
  static String name(String tool) {
    return ToolTraits.of(tool).claudeNames().stream().findFirst().orElse(tool);
  }

  /**
   * Translates our arguments. As in Claude Code, a path is absolute and a timeout is in
   * milliseconds.
   */
  static ObjectNode toTheirs(String tool, ObjectNode arguments, Function<String, Path> resolve) {
    ObjectNode input = rename(arguments, ToolTraits.of(tool).claudeArguments());
    if (input.hasNonNull("file_path") && !input.get("file_path").asText().contains("\0")) {
      input.put("file_path", resolve.apply(input.get("file_path").asText()).normalize().toString());
    }
    if (tool.equals("edit_file")
        && input.get("edits") instanceof ArrayNode edits
        && !edits.isEmpty()) {
      showEveryEdit(input, edits);
    }
    if (tool.equals("run_command") && input.hasNonNull("timeout")) {
      input.put("timeout", input.get("timeout").asLong() * 1000);
    }
    return input;
  }

  /**
   * Most hooks only know edits with one change, so its two fields get the text of all the changes.
   */
  private static void showEveryEdit(ObjectNode input, ArrayNode edits) {
    if (!input.path("old_string").asText("").isEmpty()) {
      edits.insert(0, input.deepCopy().retain("old_string", "new_string", "replace_all"));
    }
    for (String field : List.of("old_string", "new_string")) {
      input.put(field, String.join("\n", edits.findValuesAsText(field)));
    }
  }

  static ObjectNode toOurs(String tool, ObjectNode input) {
    Map<String, String> back = new HashMap<>();
    ToolTraits.of(tool).claudeArguments().forEach((ours, theirs) -> back.put(theirs, ours));
    ObjectNode arguments = rename(input, back);
    if (tool.equals("edit_file") && !arguments.path("edits").isEmpty()) {
      arguments.remove(List.of("old_text", "new_text", "replace_all"));
    } else if (tool.equals("run_command") && arguments.hasNonNull("timeout")) {
      arguments.put("timeout", Math.max(1, arguments.get("timeout").asLong() / 1000));
    }
    return arguments;
  }

  private static ObjectNode rename(ObjectNode fields, Map<String, String> names) {
    ObjectNode renamed = Json.object();
    for (Map.Entry<String, JsonNode> field : fields.properties()) {
      JsonNode value = field.getValue();
      if (value.isArray()) {
        ArrayNode items = Json.array();
        value.forEach(
            item -> items.add(item instanceof ObjectNode inner ? rename(inner, names) : item));
        value = items;
      }
      renamed.set(names.getOrDefault(field.getKey(), field.getKey()), value);
    }
    return renamed;
  }
}
