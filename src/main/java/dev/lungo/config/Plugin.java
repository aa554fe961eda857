package dev.lungo.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.UsageException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A plugin that the user has installed with Claude Code: a folder of skills, commands, subagents,
 * hooks and MCP servers. Each feature takes its own part.
 *
 * @param id such as {@code formatter@my-marketplace}
 * @param data the folder in which it may keep state
 * @param manifest its {@code plugin.json}, or else its entry in the marketplace
 * @param options the values that the user has configured for it
 */
public record Plugin(
    String id, Path root, Path data, ObjectNode manifest, Map<String, String> options) {

  /** The prefix of its skills, commands, subagents and servers. */
  public String name() {
    return manifest.path("name").asText(id.split("@", 2)[0]);
  }

  /** What each {@code ${NAME}} in its files stands for. */
  public Map<String, String> variables() {
    Map<String, String> variables = new HashMap<>();
    variables.put("CLAUDE_PLUGIN_ROOT", root.toString());
    variables.put("CLAUDE_PLUGIN_DATA", data.toString());
    options.forEach((key, value) -> variables.put("user_config." + key, value));
    return variables;
  }

  /** Its tables of hooks by event. A file that cannot be read is reported to {@code warn}. */
  public List<JsonNode> hooks(Consumer<String> warn) {
    return tables("hooks", "hooks/hooks.json", warn);
  }

  /** Its tables of MCP servers by name. */
  public List<JsonNode> servers(Consumer<String> warn) {
    return tables("mcpServers", ".mcp.json", warn);
  }

  /** The files and folders of its {@code skills}, {@code commands} or {@code agents}. */
  List<Path> places(String kind) {
    Set<Path> places = new LinkedHashSet<>();
    for (JsonNode path : listed(kind)) {
      if (path.isTextual()) {
        places.add(root.resolve(path.asText()).normalize());
      }
      path.findValuesAsText("source").forEach(file -> places.add(root.resolve(file).normalize()));
    }
    // Several plugins of a marketplace may share one folder of skills, and each lists its own.
    if (places.isEmpty() || (kind.equals("skills") && !manifest.has("source"))) {
      places.add(root.resolve(kind));
    }
    if (kind.equals("skills") && root.resolve("SKILL.md").toFile().isFile()) {
      places.add(root);
    }
    return List.copyOf(places);
  }

  /** The manifest may hold tables itself, or name files. A file may omit the wrapping key. */
  private List<JsonNode> tables(String key, String usualFile, Consumer<String> warn) {
    List<JsonNode> tables = new ArrayList<>();
    Set<Path> files = new LinkedHashSet<>(List.of(root.resolve(usualFile)));
    for (JsonNode entry : listed(key)) {
      Path named = root.resolve(entry.asText()).normalize();
      if (entry.isObject()) {
        tables.add(entry);
      } else if (named.toFile().isFile()) {
        files.add(named);
      } else {
        warn.accept(
            "The plugin " + id + " has no file " + entry.asText() + " for its " + key + ".");
      }
    }
    for (Path file : files) {
      try {
        tables.add(ClaudeHome.read(file));
      } catch (UsageException malformed) {
        warn.accept(malformed.getMessage() + " Its " + key + " are not used.");
      }
    }
    if (tables.stream().anyMatch(table -> table.has("modules"))) {
      warn.accept("Not used: the hooks that the plugin " + id + " has as JavaScript modules.");
    }
    tables.replaceAll(table -> table.has(key) ? table.get(key) : table);
    tables.removeIf(JsonNode::isEmpty);
    return tables;
  }

  private Iterable<JsonNode> listed(String key) {
    JsonNode value = manifest.path(key);
    return value.isArray() || value.isMissingNode() || value.isNull() ? value : List.of(value);
  }
}
