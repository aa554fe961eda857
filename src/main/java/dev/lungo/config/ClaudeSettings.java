package dev.lungo.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.UsageException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Translates one of Claude Code's settings files into lungo's settings, and notes what is left. */
final class ClaudeSettings {
  /** The keys whose misspelling is reported, since it would leave the user unprotected. */
  private static final List<String> CHECKED =
      List.of("permissions.allow", "permissions.ask", "permissions.deny", "hooks");

  /** The other keys at the top that mean the same in both programs. */
  private static final List<String> SAME =
      List.of(
          "env",
          "enabledPlugins",
          "pluginConfigs",
          "disableAllHooks",
          "allowedHttpHookUrls",
          "skillOverrides",
          "disableSkillShellExecution",
          "claudeMdExcludes",
          "autoMemoryEnabled",
          "autoMemoryDirectory",
          "disabledMcpjsonServers");

  /** Keys that ask for nothing: Claude Code's own records, and what lungo's trust decides. */
  private static final List<String> RECORDS =
      List.of(
          "$schema",
          "feedbackSurveyState",
          "extraKnownMarketplaces",
          "enabledMcpjsonServers",
          "enableAllProjectMcpServers");

  final ObjectNode values;
  final List<String> typos;

  /** The keys that have no effect in lungo. */
  final List<String> unused = new ArrayList<>();

  ClaudeSettings(Path file, KeyCatalog catalog) {
    ObjectNode all = SettingsFile.read(file);
    values = all.deepCopy();
    typos = new TypoCheck(catalog.named(CHECKED), file.toString(), true).run(values);
    for (Map.Entry<String, JsonNode> entry : all.properties()) {
      String name = entry.getKey();
      if (SAME.contains(name)) {
        values.set(name, entry.getValue());
      } else if (!values.has(name) && !RECORDS.contains(name) && !name.startsWith("//")) {
        unused.add(name);
      }
    }
    if (values.get("permissions") instanceof ObjectNode permissions) {
      translate(permissions);
    }
  }

  private void translate(ObjectNode permissions) {
    List<String> kept = List.of("allow", "ask", "deny", "disableBypassPermissionsMode");
    for (Map.Entry<String, JsonNode> entry : permissions.properties()) {
      String name = entry.getKey();
      if (name.equals("additionalDirectories")) {
        values.set("addDirs", entry.getValue());
      } else if (name.equals("defaultMode")) {
        translateMode(entry.getValue().asText());
      } else if (!kept.contains(name)) {
        unused.add("permissions." + name);
      }
    }
    permissions.retain(kept);
  }

  private void translateMode(String mode) {
    try {
      values.put("mode", mode.equals("manual") ? Mode.ASK.label() : Mode.parse(mode).label());
    } catch (UsageException unknown) {
      unused.add("permissions.defaultMode " + mode);
    }
  }
}
