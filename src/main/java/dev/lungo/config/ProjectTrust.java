package dev.lungo.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.files.Sha256;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.ErrorMessages;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lists what a project asks for that needs the user's trust, and remembers a yes. Trust is stored
 * as a hash of that list and of the hook scripts, so any change to them needs trust again. The
 * wording of the list is therefore a stored format.
 */
final class ProjectTrust {
  private final KeyCatalog catalog;
  private final Path workspace;
  private final Directories directories;
  private final List<SettingsLayer> layers;
  private final DotEnvSource dotEnv;
  private @Nullable List<MarkdownDefinition> definitions;

  /** {@code layers} are the project's own settings. */
  ProjectTrust(
      KeyCatalog catalog,
      Path workspace,
      Directories directories,
      List<SettingsLayer> layers,
      DotEnvSource dotEnv) {
    this.catalog = catalog;
    this.workspace = workspace;
    this.directories = directories;
    this.layers = layers;
    this.dotEnv = dotEnv;
  }

  boolean isTrusted() {
    return Files.isRegularFile(trustFile())
        && SettingsFile.read(trustFile()).path("files").asText().equals(fingerprint());
  }

  void remember() throws IOException {
    SettingsFile.update(
        trustFile(),
        trust ->
            trust
                .put("version", 1)
                .put("workspace", workspace.toString())
                .put("files", fingerprint()));
  }

  /** What needs trust, as lines to show to the user. */
  List<String> needingTrust() {
    List<String> lines = new ArrayList<>();
    for (SettingsLayer layer : layers) {
      ObjectNode asked = layer.values().deepCopy();
      for (Key<?> key : catalog.keys()) {
        if (!key.needsTrust()) {
          SettingsLayer.remove(asked, key.name());
        }
      }
      asked.removeIf(value -> value.isContainerNode() && value.isEmpty());
      if (!asked.isEmpty()) {
        lines.add(workspace.relativize(Path.of(layer.origin())) + ":");
        itemise("  ", asked, lines);
      }
    }
    if (!definitions().isEmpty()) {
      lines.add("Its skills, commands and subagents:");
      definitions().forEach(definition -> lines.addAll(definition.needingTrust()));
    }
    if (dotEnv.tracked()) {
      String url = dotEnv.variables().getOrDefault("OPENAI_BASE_URL", "");
      lines.add(".env, which git tracks: " + (url.isEmpty() ? "a key or model" : url));
    }
    return lines;
  }

  /** Whether all that the definition asks for is among what the user was asked to trust. */
  boolean hasShown(MarkdownDefinition definition) {
    return needingTrust().containsAll(definition.needingTrust());
  }

  /** The project's definitions that have fields which need trust. They are read only once. */
  private synchronized List<MarkdownDefinition> definitions() {
    if (definitions == null) {
      definitions = new ArrayList<>();
      for (String kind : List.of("skills", "commands", "agents")) {
        // The feature that uses a definition reports its faults.
        definitions.addAll(
            new DefinitionSearch(kind, fault -> {}).upFrom(workspace, directories.home()).found());
      }
      definitions.removeIf(definition -> definition.needingTrust().isEmpty());
    }
    return definitions;
  }

  /**
   * Adds a line for each value, rule, hook or server. Values stay JSON, so that control characters
   * cannot hide any part from the user.
   */
  private static void itemise(String name, JsonNode value, List<String> lines) {
    boolean entry =
        value.has("command") || value.has("url") || (value.has("hooks") && value.has("matcher"));
    if (value.isObject() && (name.isBlank() || !entry)) {
      for (Map.Entry<String, JsonNode> field : value.properties()) {
        String key = Json.write(Json.object().textNode(field.getKey()));
        itemise(
            name + (name.isBlank() ? "" : ".") + key.substring(1, key.length() - 1),
            field.getValue(),
            lines);
      }
    } else if (value.isArray()) {
      value.forEach(item -> itemise(name, item, lines));
    } else {
      lines.add(name + " " + Json.write(value));
    }
  }

  private Path trustFile() {
    return directories.data().resolve("trust").resolve(Directories.nameFor(workspace) + ".json");
  }

  /** A hash of the settings that need trust, and of the scripts in the folders for hooks. */
  private String fingerprint() {
    try {
      MessageDigest digest = Sha256.digest();
      digest.update((workspace + "\n" + String.join("\n", needingTrust())).getBytes(UTF_8));
      digest.update((dotEnv.tracked() ? dotEnv.variables().toString() : "").getBytes(UTF_8));
      for (Path folder : scriptFolders()) {
        if (Files.isDirectory(folder)) {
          try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            for (Path script : files.filter(Files::isRegularFile).sorted().toList()) {
              if (!script.toString().endsWith(".log") && !script.toString().endsWith(".pyc")) {
                digest.update(script.toString().getBytes(UTF_8));
                digest.update(Files.readAllBytes(script));
              }
            }
          }
        }
      }
      return HexFormat.of().formatHex(digest.digest());
    } catch (IOException | UncheckedIOException failure) {
      throw new UsageException(
          "Cannot check the project's hooks: " + ErrorMessages.describe(failure), failure);
    }
  }

  private List<Path> scriptFolders() {
    List<Path> folders = new ArrayList<>();
    for (String name : List.of(".lungo/hooks", ".claude/hooks", ".agents/hooks")) {
      folders.add(workspace.resolve(name));
    }
    for (MarkdownDefinition definition : definitions()) {
      if (definition.file().endsWith("SKILL.md") && !definition.content().text("hooks").isEmpty()) {
        folders.add(definition.file().resolveSibling(""));
      }
    }
    return folders;
  }
}
