package dev.lungo.cli;

import dev.lungo.config.SettingValue;
import dev.lungo.platform.json.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * The flags that stand for settings. They are a table, not annotations, because reading annotations
 * would slow every start.
 */
final class SettingFlags {
  private final Map<String, OptionSpec> byKey = new LinkedHashMap<>();
  private final OptionSpec workspace =
      option("DIR", "The folder to work in. Default: this one.", "--workspace")
          .hasInitialValue(false) // Or a subcommand would wipe what was given before its name.
          .build();

  SettingFlags() {
    value(
        "provider",
        "NAME",
        "A preset, such as openai or ollama, or a profile of yours.",
        "--provider");
    value("baseUrl", "URL", "Any OpenAI-compatible endpoint.", "--base-url");
    value("model", "NAME", "The model to ask.", "-m", "--model");
    value("apiKeyEnv", "VAR", "The variable that holds the key.", "--api-key-env");
    value(
        "contextWindow",
        "N",
        "The model's window in tokens, if its server does not say.",
        "--context-window");
    value("reasoning", "LEVEL", "none, low, medium or high.", "--reasoning");
    value("temperature", "T", "Default: the server's.", "--temperature");
    value("maxTokens", "N", "The longest reply.", "--max-tokens");
    list("addDirs", "DIR", "One more folder to work in.", "--add-dir");
    value("maxSteps", "N", "The most replies in one turn. Default: 100.", "--max-steps");
    value("maxCost", "USD", "Stop when the session has cost this much.", "--max-cost");
    value("timeout", "DURATION", "Stop a turn after this long: 90s, 10m, 1h30m.", "--timeout");
    value("mode", "MODE", "auto (default), ask, accept-edits, plan, dont-ask or bypass.", "--mode");
    list("permissions.allow", "RULE", "Do this unasked, such as 'Bash(git commit *)'.", "--allow");
    list("permissions.ask", "RULE", "Always ask before this.", "--ask");
    list("permissions.deny", "RULE", "Never do this.", "--deny");
    toggle("network", "Let sandboxed commands use the network.", "--network");
    toggle("trust", "Trust the project's settings, hooks and MCP servers for this run.", "--trust");
    toggle("continue", "Go on with the last session here.", "-c", "--continue");
    byKey.put(
        "resume",
        option("ID", "Go on with a session; with no ID, pick one.", "-r", "--resume")
            .arity("0..1")
            .fallbackValue("")
            .build());
    toggle("fork", "With --continue or --resume: work on a copy of the session.", "--fork");
    value(
        "verify", "COMMAND", "A check that must pass before the task counts as done.", "--verify");
  }

  /**
   * Adds {@code --workspace} and {@code --trust} to a command and its subcommands, and with {@code
   * all} the rest.
   */
  void addTo(CommandSpec command, boolean all) {
    for (OptionSpec option :
        all ? byKey.values() : List.of(Objects.requireNonNull(byKey.get("trust")))) {
      if (!command.optionsMap().containsKey(option.longestName())) {
        command.addOption(option);
      }
    }
    command.addOption(workspace);
    command.subcommands().values().stream()
        .distinct()
        .forEach(sub -> addTo(sub.getCommandSpec(), all));
  }

  String workspace() {
    return Objects.requireNonNullElse(workspace.getValue(), "");
  }

  /** The flags that were given. Folders are taken from {@code directory}. */
  List<SettingValue> settings(Path directory) {
    List<SettingValue> settings = new ArrayList<>();
    byKey.forEach(
        (key, option) -> {
          Object given = option.getValue();
          if (given != null) {
            for (Object value : given instanceof List<?> many ? many : List.of(given)) {
              String text = value.toString();
              text = key.equals("addDirs") ? directory.resolve(text).toString() : text;
              settings.add(
                  new SettingValue(
                      key,
                      Json.object().textNode(text),
                      SettingValue.Source.FLAG,
                      option.longestName()));
            }
          }
        });
    return settings;
  }

  static OptionSpec.Builder option(String label, String description, String... names) {
    return OptionSpec.builder(names).type(String.class).paramLabel(label).description(description);
  }

  private void value(String key, String label, String description, String... names) {
    byKey.put(key, option(label, description, names).build());
  }

  private void list(String key, String label, String description, String... names) {
    byKey.put(
        key,
        option(label, description, names).type(List.class).auxiliaryTypes(String.class).build());
  }

  private void toggle(String key, String description, String... names) {
    byKey.put(key, OptionSpec.builder(names).type(Boolean.class).description(description).build());
  }
}
