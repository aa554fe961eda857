package dev.lungo.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.conversation.UsageException;
import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Applies the {@code env} setting, and the {@code bin} folders of plugins, to an environment. */
final class EnvSetting {
  private EnvSetting() {}

  /** {@code tables} are the values of the setting, the strongest first. */
  static Map<String, String> apply(
      Map<String, String> exported,
      List<SettingValue> tables,
      List<Plugin> plugins,
      Directories directories) {
    if (tables.isEmpty() && plugins.isEmpty()) {
      return exported;
    }
    Map<String, String> all = new HashMap<>(exported);
    for (int at = tables.size() - 1; at >= 0; at--) {
      for (Map.Entry<String, SettingValue> entry : tables.get(at).entries().entrySet()) {
        String name = entry.getKey();
        JsonNode json = entry.getValue().json();
        if (name.isEmpty()
            || name.contains("=")
            || (name + json.asText()).contains("\0")
            || json.isContainerNode()) {
          throw new UsageException(entry.getValue().describe() + " is not a variable with a text.");
        }
        all.put(name, value(name, json.asText(), all.getOrDefault(name, ""), directories));
      }
    }
    for (Plugin plugin : plugins) {
      Path programs = plugin.root().resolve("bin");
      if (programs.toFile().isDirectory()) {
        all.merge("PATH", programs.toString(), (path, more) -> path + File.pathSeparator + more);
      }
    }
    return all;
  }

  /** A value may be a list of paths that extends the old one, as in {@code ~/bin:$PATH}. */
  private static String value(String name, String text, String old, Directories directories) {
    StringJoiner parts = new StringJoiner(File.pathSeparator);
    for (String part : text.split(File.pathSeparator, -1)) {
      boolean itself = part.equals("$" + name) || part.equals("${" + name + "}");
      parts.add(itself ? old : directories.expand(part));
    }
    return parts.toString();
  }
}
