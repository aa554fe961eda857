package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.config.Definitions;
import dev.lungo.config.MarkdownDefinition;
import dev.lungo.config.Plugin;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Notices;
import dev.lungo.safety.permission.Permissions;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Finds the hooks of the settings, plugins, skills and subagents, and names each fault once. */
final class HookSources {
  private final Settings settings;
  private final Definitions definitions;
  private final Permissions permissions;
  private final Notices notices;
  private final Set<String> faults = new CopyOnWriteArraySet<>();

  HookSources(
      Settings settings, Definitions definitions, Permissions permissions, Notices notices) {
    this.settings = settings;
    this.definitions = definitions;
    this.permissions = permissions;
    this.notices = notices;
  }

  /** The hooks of the settings and the plugins, with no {@code if} read and no fault named. */
  static List<HookDefinition> withoutAgent(Settings settings) {
    HookParser parser = new HookParser(rule -> null, fault -> {});
    return settings.get(Hooks.DISABLED)
        ? List.of()
        : configured(settings, parser::parse, fault -> {});
  }

  /** The hooks of the settings and the plugins. */
  List<HookDefinition> configured() {
    return configured(settings, this::parse, notices::once);
  }

  private static List<HookDefinition> configured(
      Settings settings,
      BiFunction<JsonNode, HookDefinition.Source, List<HookDefinition>> parser,
      Consumer<String> warn) {
    List<HookDefinition> hooks = new ArrayList<>();
    for (SettingValue events : settings.get(Hooks.HOOKS)) {
      hooks.addAll(
          parser.apply(events.json(), new HookDefinition.Source(events.origin(), Map.of())));
    }
    for (Plugin plugin : settings.plugins()) {
      for (JsonNode events : plugin.hooks(warn)) {
        hooks.addAll(
            parser.apply(
                events,
                new HookDefinition.Source("the plugin " + plugin.id(), plugin.variables())));
      }
    }
    return hooks;
  }

  /** What has been found wrong so far. */
  List<String> faults() {
    return List.copyOf(faults);
  }

  /** The hooks in the file of a subagent's role. */
  List<HookDefinition> ofRole(String name) {
    List<HookDefinition> hooks = new ArrayList<>();
    for (MarkdownDefinition role : definitions.find("agents")) {
      String named = role.plugin() == null ? role.content().text("name") : "";
      if (name.equals(named.isEmpty() ? role.name() : named)) {
        hooks.addAll(definedIn(role, true));
      }
    }
    return hooks;
  }

  List<HookDefinition> definedIn(MarkdownDefinition definition, boolean subagent) {
    if (definition.content().text("hooks").isEmpty()) {
      return List.of();
    } else if (!settings.trusts(definition)) {
      warn("The hooks in " + definition.file() + " are left out until you trust them.");
      return List.of();
    }
    try {
      JsonNode events = definition.content().tree("hooks");
      if (subagent
          && events instanceof ObjectNode table
          && table.path("Stop") instanceof ArrayNode stop) {
        table.withArrayProperty("SubagentStop").addAll(stop);
        table.remove("Stop");
      }
      return parse(
          events, new HookDefinition.Source(definition.file().toString(), definition.variables()));
    } catch (IOException malformed) {
      warn("The hooks in " + definition.file() + " are left out: " + malformed.getMessage());
      return List.of();
    }
  }

  private List<HookDefinition> parse(JsonNode events, HookDefinition.Source source) {
    if (settings.get(Hooks.DISABLED)) {
      warn(
          "No hook runs, because of "
              + settings.strongest(Hooks.DISABLED).orElseThrow().describe()
              + ".");
      return List.of();
    }
    return new HookParser(rule -> permissions.pattern(rule, "its \"if\""), this::warn)
        .parse(events, source);
  }

  private void warn(String fault) {
    if (faults.add(fault)) {
      notices.accept(
          fault.replace(
              " in " + settings.directories().home() + File.separator, " in ~" + File.separator));
    }
  }
}
