package dev.lungo.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.json.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Extracts the deny and ask rules of a repository's settings, which also apply when the workspace
 * is one of its subfolders.
 */
final class InheritedRules {
  /** A rule whose path starts at the folder of its settings file, and not at any depth. */
  private static final Pattern ANCHORED =
      Pattern.compile(
          "(?i)\\s*(read|edit|write|grep|glob|multiedit|\\w+_files?|search_code)\\((?!//|~|\\*\\*/)(?=.*/[^)])(?:\\.?/)?(.*)");

  private InheritedRules() {}

  /** Only the deny and ask rules of these settings, with their paths made absolute. */
  static ObjectNode of(ObjectNode settings, Path top) {
    ObjectNode restrictions = Json.object();
    for (String kind : List.of("deny", "ask")) {
      JsonNode rules = settings.path("permissions").path(kind);
      for (JsonNode rule : rules.isTextual() ? List.of(rules) : rules) {
        restrictions
            .withObjectProperty("permissions")
            .withArrayProperty(kind)
            .add(from(top, rule.asText()));
      }
    }
    return restrictions;
  }

  private static String from(Path top, String rule) {
    Matcher anchored = ANCHORED.matcher(rule);
    String folder =
        Workspace.slashed(top).replaceFirst("^/", "").replaceAll("[*?\\[\\\\]", "\\\\$0");
    return anchored.matches() ? anchored.group(1) + "(//" + folder + "/" + anchored.group(2) : rule;
  }
}
