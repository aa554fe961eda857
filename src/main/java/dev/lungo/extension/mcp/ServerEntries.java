package dev.lungo.extension.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.config.Plugin;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.json.Json;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * The servers that are configured: in the settings, in Claude Code's {@code ~/.claude.json} and in
 * plugins. Of two with one name, the more specific source counts.
 */
final class ServerEntries {
  private static final int MAX_SERVERS = 64;

  /** Fields of Claude Code's that lungo does not act on. */
  private static final List<String> UNUSED_FIELDS =
      List.of("headersHelper", "alwaysLoad", "authServerMetadataUrl");

  final Map<String, Entry> byName = new TreeMap<>();

  /**
   * One server.
   *
   * @param origin the file or plugin that defines it
   * @param variables what a plugin adds to the variables that the entry may use
   */
  record Entry(JsonNode json, String origin, Map<String, String> variables) {}

  ServerEntries(Settings settings, Consumer<String> warn) {
    String state = settings.claude().state().toString();
    ClaudeServers claude = readClaude(settings, warn);
    List<SettingValue> tables = settings.get(Mcp.SERVERS);
    for (SettingValue table : tables) {
      if (table.source() == SettingValue.Source.FLAG) {
        add(table.json(), table.origin());
      }
    }
    add(claude.project().path("mcpServers"), state + ", for this project");
    for (SettingValue table : tables) {
      add(table.json(), table.origin());
    }
    add(claude.user(), state);
    for (Plugin plugin : settings.plugins()) {
      for (JsonNode table : plugin.servers(warn)) {
        for (Map.Entry<String, JsonNode> server : table.properties()) {
          byName.putIfAbsent(
              McpNames.safe("plugin:" + plugin.name() + ":" + server.getKey()),
              new Entry(server.getValue(), "the plugin " + plugin.id(), plugin.variables()));
        }
      }
    }
    for (JsonNode name : claude.project().path("disabledMcpServers")) {
      disable(name.asText(), "");
    }
    for (JsonNode name : claude.project().path("disabledMcpjsonServers")) {
      disable(name.asText(), ".mcp.json");
    }
    for (SettingValue name : settings.get(Mcp.DISABLED)) {
      disable(name.text(), ".mcp.json");
    }
    for (Map.Entry<String, Entry> server : byName.entrySet()) {
      String name = server.getKey();
      JsonNode json = server.getValue().json();
      ServerConfig config = new ServerConfig(server.getValue(), settings);
      if (isListed(name, config, settings.get(Mcp.DENIED))
          || !(settings.values(Mcp.ALLOWED).isEmpty()
              || isListed(name, config, settings.get(Mcp.ALLOWED)))) {
        disable(name, "");
        warn.accept(
            "The MCP server " + name + " is off, by deniedMcpServers or allowedMcpServers.");
      }
      for (String field : UNUSED_FIELDS) {
        if (json.has(field) || json.path("oauth").has(field)) {
          warn.accept("Not used: " + field + " of the MCP server " + name + ".");
        }
      }
    }
  }

  private static boolean isListed(String name, ServerConfig server, List<SettingValue> list) {
    for (SettingValue item : list) {
      if (item.json().path("serverName").asText().equals(name)
          || server.isDescribedBy(item.json())) {
        return true;
      }
    }
    return false;
  }

  /** Throws {@link UsageException} if the settings' own tables cannot be used. */
  static void check(List<SettingValue> tables) {
    Set<String> names = new HashSet<>();
    for (SettingValue table : tables) {
      if (!table.json().isObject()) {
        throw new UsageException(
            "mcpServers in " + table.origin() + " must be an object with a key for each server.");
      }
      table.json().fieldNames().forEachRemaining(names::add);
    }
    if (names.size() > MAX_SERVERS) {
      throw new UsageException(
          "The settings name " + names.size() + " MCP servers; lungo takes " + MAX_SERVERS + ".");
    }
  }

  private static ClaudeServers readClaude(Settings settings, Consumer<String> warn) {
    try {
      return ClaudeServers.read(settings.claude(), settings.directories().cache());
    } catch (IOException unreadable) {
      warn.accept(
          "Not used: the MCP servers in "
              + settings.claude().state()
              + " ("
              + Json.describe(unreadable)
              + ").");
      return ClaudeServers.NONE;
    }
  }

  private void add(JsonNode table, String origin) {
    for (Map.Entry<String, JsonNode> server : table.properties()) {
      byName.putIfAbsent(server.getKey(), new Entry(server.getValue(), origin, Map.of()));
    }
  }

  private void disable(String written, String originSuffix) {
    String name = byName.containsKey(written) ? written : McpNames.safe(written);
    Entry entry = byName.get(name);
    if (entry != null && entry.origin().endsWith(originSuffix)) {
      byName.put(name, new Entry(Json.object().put("disabled", true), entry.origin(), Map.of()));
    }
  }
}
