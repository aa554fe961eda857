package dev.lungo.cli;

import dev.lungo.agent.AllSettings;
import dev.lungo.config.GeneralKeys;
import dev.lungo.config.Key;
import dev.lungo.config.SettingValue;
import dev.lungo.platform.json.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * The flags that stand for settings. They are made from the settings' own declarations and not from
 * annotations, because reading annotations would slow every start.
 */
final class SettingFlags {
  private final Map<Key<?>, OptionSpec> options = new LinkedHashMap<>();
  private final OptionSpec workspace =
      option("DIR", "The folder to work in. Default: this one.", "--workspace")
          .hasInitialValue(false) // Or a subcommand would reset a value given before its name.
          .build();

  SettingFlags() {
    for (Key<?> key : AllSettings.CATALOG.keys()) {
      key.flag().ifPresent(flag -> options.put(key, option(key.shape(), flag)));
    }
  }

  /**
   * Adds {@code --workspace} and {@code --trust} to a command and its subcommands, and with {@code
   * all} the rest.
   */
  void addTo(CommandSpec command, boolean all) {
    options.forEach(
        (key, option) -> {
          if ((all || key == GeneralKeys.TRUST)
              && !command.optionsMap().containsKey(option.longestName())) {
            command.addOption(option);
          }
        });
    command.addOption(workspace);
    command.subcommands().values().stream()
        .distinct()
        .forEach(sub -> addTo(sub.getCommandSpec(), all));
  }

  String workspace() {
    return Objects.requireNonNullElse(workspace.getValue(), "");
  }

  /** Returns the flags that were given. Each folder is made absolute by {@code resolver}. */
  List<SettingValue> settings(Function<String, Path> resolver) {
    List<SettingValue> settings = new ArrayList<>();
    options.forEach(
        (key, option) -> {
          Object given = option.getValue();
          if (given != null) {
            for (Object value : given instanceof List<?> many ? many : List.of(given)) {
              String text = value.toString();
              text = key.shape() == Key.Shape.FOLDERS ? resolver.apply(text).toString() : text;
              settings.add(
                  new SettingValue(
                      key.name(),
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

  private static OptionSpec option(Key.Shape shape, Key.Flag flag) {
    String[] words = flag.usage().split(" ");
    if (shape == Key.Shape.TOGGLE) {
      return OptionSpec.builder(words).type(Boolean.class).description(flag.help()).build();
    }
    String label = words[words.length - 1];
    OptionSpec.Builder option = option(label, flag.help(), Arrays.copyOf(words, words.length - 1));
    if (label.startsWith("[")) {
      option.paramLabel(label.substring(1, label.length() - 1)).arity("0..1").fallbackValue("");
    } else if (shape != Key.Shape.VALUE) {
      option.type(List.class).auxiliaryTypes(String.class);
    }
    return option.build();
  }
}
