package dev.lungo.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.json.Json;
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
          "httpHookAllowedEnvVars",
          "deniedMcpServers",
          "allowedMcpServers",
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

  /** In Claude Code, a deny or ask rule such as {@code Read(secrets/**)} holds at any depth. */
  private static final String ONE_FOLDER = "^(Read|Edit)\\((?!~/|\\.+/)([^/*]+/\\*\\*)\\)$";

  final ObjectNode values;
  final List<String> typos;

  /** The keys that have no effect in lungo. */
  final List<String> unused = new ArrayList<>();

  /** {@code users} is whether it is the user's own file, and not a project's. */
  ClaudeSettings(Path file, boolean users, KeyCatalog catalog) {
    ObjectNode all = SettingsFile.read(file);
    values = all.deepCopy();
    typos = new TypoCheck(catalog.named(CHECKED), file.toString(), true).run(values);
    for (Map.Entry<String, JsonNode> entry : all.properties()) {
      String name = entry.getKey();
      if (SAME.contains(name)) {
        values.set(name, entry.getValue());
      } else if (!values.has(name) && !RECORDS.contains(name) && !name.matches("sandbox|//.*")) {
        unused.add(name);
      }
    }
    if (values.get("permissions") instanceof ObjectNode permissions) {
      translate(permissions);
    }
    for (Map.Entry<String, JsonNode> entry : all.path("sandbox").properties()) {
      if (entry.getValue().isObject()) {
        translateSandbox(entry.getKey(), entry.getValue(), file.resolveSibling(""), users);
      } else if (!entry.getKey().matches("enabled|autoAllowBashIfSandboxed")
          || !entry.getValue().asBoolean()) {
        unused.add("sandbox." + entry.getKey());
      }
    }
  }

  /** The lists that restrict become deny rules, which need no trust. */
  private void translateSandbox(String section, JsonNode lists, Path folder, boolean users) {
    for (Map.Entry<String, JsonNode> list : lists.properties()) {
      String name = section + "." + list.getKey();
      for (JsonNode item : list.getValue().isArray() ? list.getValue() : List.of(list.getValue())) {
        String text = item.path("path").asText(item.asText());
        // A relative path starts at the project or, in the user's own file, at that file's folder.
        String path =
            text.matches("[/~].*")
                ? text
                : users ? folder.resolve(text).normalize().toString() : "./" + text;
        String pattern = path.replaceFirst("^/+", "//");
        if (name.equals("network.allowedDomains") && !text.matches("localhost|127.*|\\*")) {
          add("permissions", "allow", "Network(" + text + ")");
        } else if (name.equals("network.deniedDomains")) {
          add("permissions", "deny", "Network(" + text + ")");
        } else if (name.equals("filesystem.allowWrite") && !text.contains("*")) {
          add("sandbox", "write", path);
        } else if (name.equals("filesystem.denyWrite")) {
          add("permissions", "deny", "Edit(" + pattern + ")");
        } else if (name.equals("credentials.files")
            // A deny rule can have no exceptions.
            || (name.equals("filesystem.denyRead") && lists.path("allowRead").isEmpty())) {
          add("permissions", "deny", "Read(" + pattern + ")");
        } else if (!unused.contains("sandbox." + name)) {
          unused.add("sandbox." + name);
        }
      }
    }
  }

  private void add(String section, String list, String item) {
    ObjectNode lists = values.withObjectProperty(section);
    JsonNode old = lists.path(list);
    if (lists.hasNonNull(list) && !old.isArray()) {
      lists.putArray(list).add(old); // A lone value counts as a list of one.
    }
    lists.withArrayProperty(list).add(item);
  }

  private void translate(ObjectNode permissions) {
    List<String> kept = List.of("allow", "ask", "deny", "disableBypassPermissionsMode");
    for (Map.Entry<String, JsonNode> entry : permissions.properties()) {
      String name = entry.getKey();
      if (name.equals("additionalDirectories")) {
        values.set("addDirs", entry.getValue());
      } else if (name.equals("defaultMode")) {
        translateMode(entry.getValue().asText());
      } else if (name.equals("deny") || name.equals("ask")) {
        JsonNode rules =
            entry.getValue().isArray() ? entry.getValue() : Json.array().add(entry.getValue());
        entry.setValue(Json.mapTexts(rules, rule -> rule.replaceFirst(ONE_FOLDER, "$1(./**/$2)")));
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
