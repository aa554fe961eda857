package dev.lungo.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.json.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds the plugins that are installed in Claude Code's folder and enabled for this project. */
final class InstalledPlugins {
  /** The parts of a plugin that lungo cannot use: each one's key in a manifest, and its file. */
  private static final List<List<String>> OTHER_PARTS =
      List.of(
          List.of("lspServers", ".lsp.json"),
          List.of("outputStyles", "output-styles"),
          List.of("workflows", "workflows"),
          List.of("monitors", "monitors"),
          List.of("themes", "themes"),
          List.of("channels", "channels.json"),
          List.of("settings", "settings.json"));

  final List<Plugin> enabled = new ArrayList<>();

  /** What is left out, each in a few words. */
  final List<String> unused = new ArrayList<>();

  private final ClaudeHome claude;
  private final List<SettingValue> configs;
  private final Map<String, JsonNode> marketplaces = new HashMap<>();

  /**
   * Reads the list of installed plugins.
   *
   * @param switches the {@code enabledPlugins} in force, the strongest first
   * @param asked those of the project, whether it is trusted or not
   * @param configs the user's {@code pluginConfigs}
   */
  InstalledPlugins(
      ClaudeHome claude,
      List<SettingValue> switches,
      List<SettingValue> asked,
      List<SettingValue> configs) {
    this.claude = claude;
    this.configs = configs;
    Map<String, Boolean> chosen = choices(switches);
    JsonNode installed = read(claude.folder().resolve("plugins/installed_plugins.json"));
    for (Map.Entry<String, JsonNode> entry : installed.path("plugins").properties()) {
      String id = entry.getKey();
      Boolean choice = chosen.remove(id);
      JsonNode install = best(entry.getValue());
      boolean forUser = install.path("scope").asText("user").equals("user");
      if (choice == null ? !forUser : !choice) {
        continue;
      }
      Path root = Path.of(install.path("installPath").asText());
      if (!root.isAbsolute() || !root.toFile().isDirectory()) {
        unused.add("the plugin " + id + " (its folder is missing)");
        continue;
      }
      Plugin plugin = open(id, root);
      // A project that is not trusted may switch a plugin off, unless that would remove a guard.
      boolean off = !choices(asked).getOrDefault(id, true) && plugin.hooks(line -> {}).isEmpty();
      if (!off && (choice != null || plugin.manifest().path("defaultEnabled").asBoolean(true))) {
        enabled.add(plugin);
        noteOtherParts(plugin);
      }
    }
    for (Map.Entry<String, Boolean> missing : chosen.entrySet()) {
      if (missing.getValue()) {
        unused.add("the plugin " + missing.getKey() + " (not installed)");
      }
    }
  }

  private static Map<String, Boolean> choices(List<SettingValue> tables) {
    Map<String, Boolean> choices = new LinkedHashMap<>();
    for (SettingValue table : tables) {
      for (Map.Entry<String, JsonNode> entry : table.json().properties()) {
        choices.putIfAbsent(entry.getKey(), entry.getValue().asBoolean(true));
      }
    }
    return choices;
  }

  /** The copy that was installed for this project, else the user's, else any. */
  private JsonNode best(JsonNode installs) {
    JsonNode best = installs.isArray() ? installs.path(0) : installs;
    for (JsonNode install : installs) {
      if (claude.projects().contains(Path.of(install.path("projectPath").asText()))) {
        return install;
      } else if (install.path("scope").asText().equals("user")) {
        best = install;
      }
    }
    return best;
  }

  private Plugin open(String id, Path root) {
    ObjectNode manifest = read(root.resolve(".claude-plugin/plugin.json"));
    if (manifest.isEmpty()) {
      manifest = marketplaceEntry(id);
    }
    Map<String, String> options = new HashMap<>();
    for (Map.Entry<String, JsonNode> option : manifest.path("userConfig").properties()) {
      if (option.getValue().hasNonNull("default")) {
        options.put(option.getKey(), option.getValue().path("default").asText());
      }
    }
    for (SettingValue config : configs) {
      options.putAll(Json.texts(config.json().path(id).path("options")));
    }
    Path data = claude.folder().resolve("plugins/data").resolve(id.replaceAll("[^\\w-]", "-"));
    return new Plugin(id, root, data, manifest, options);
  }

  private ObjectNode marketplaceEntry(String id) {
    int at = id.indexOf('@');
    Path folder = claude.folder().resolve("plugins/marketplaces").resolve(id.substring(at + 1));
    JsonNode marketplace =
        marketplaces.computeIfAbsent(
            folder.toString(), name -> read(folder.resolve(".claude-plugin/marketplace.json")));
    for (JsonNode entry : marketplace.path("plugins")) {
      if (id.startsWith(entry.path("name").asText() + "@") && entry instanceof ObjectNode found) {
        return found;
      }
    }
    return Json.object();
  }

  private void noteOtherParts(Plugin plugin) {
    List<String> parts = new ArrayList<>();
    for (List<String> part : OTHER_PARTS) {
      if (plugin.manifest().has(part.get(0))
          || plugin.manifest().path("experimental").has(part.get(0))
          || plugin.root().resolve(part.get(1)).toFile().exists()) {
        parts.add(part.get(0));
      }
    }
    if (!parts.isEmpty()) {
      unused.add(String.join(", ", parts) + " of the plugin " + plugin.name());
    }
  }

  /** Another program's broken file must not keep lungo from starting. */
  private ObjectNode read(Path file) {
    try {
      return ClaudeHome.read(file);
    } catch (UsageException malformed) {
      unused.add(String.valueOf(malformed.getMessage()).replaceFirst("\\.$", ""));
      return Json.object();
    }
  }
}
