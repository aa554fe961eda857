package dev.lungo.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The keys that a settings file may hold. */
public final class Keys {
  /** Short values that hold no secret, so they may be shown. */
  public static final List<String> PLAIN =
      List.of("maxCost", "maxSteps", "timeout", "mode", "network", "addDirs", "verify", "http");

  /** Objects, which may be long or hold secrets. */
  public static final List<String> TABLES =
      List.of(
          "providers",
          "prices",
          "permissions",
          "secrets",
          "sandbox",
          "undo",
          "compaction",
          "repoMap",
          "hooks",
          "mcpServers",
          "mcp",
          "storage",
          "web",
          "terminal");

  /** What names and tunes an endpoint, at the top of a file or in one of its profiles. */
  public static final List<String> ENDPOINT =
      List.of(
          "baseUrl",
          "model",
          "apiKey",
          "apiKeyEnv",
          "contextWindow",
          "reasoning",
          "temperature",
          "maxTokens");

  private static final List<String> KNOWN =
      new ArrayList<>(List.of("version", "$schema", "provider", "caFile"));

  static {
    KNOWN.addAll(ENDPOINT);
    KNOWN.addAll(PLAIN);
    KNOWN.addAll(TABLES);
  }

  private Keys() {}

  /** Whether a dotted key begins with one that a file or a flag can set. */
  public static boolean exists(String key) {
    String top = key.split("\\.")[0];
    return KNOWN.contains(top)
        || List.of("trust", "continue", "resume", "fork", "unattended").contains(top);
  }

  /** Takes out what means nothing and says so. A key in the wrong letter case is put right. */
  static List<String> removeUnknown(ObjectNode values, Path file) {
    List<String> warnings = new ArrayList<>();
    for (String key : values.propertyStream().map(Map.Entry::getKey).toList()) {
      if (!KNOWN.contains(key)) {
        JsonNode value = values.remove(key);
        String bare = key.strip().replaceAll("[-_]", "");
        KNOWN.stream()
            .filter(bare::equalsIgnoreCase)
            .findFirst()
            .ifPresentOrElse(
                meant -> values.putIfAbsent(meant, value),
                () -> warnings.add("There is no setting \"" + key + "\" (" + file + ")."));
      }
    }
    return warnings;
  }
}
