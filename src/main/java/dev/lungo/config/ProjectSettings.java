package dev.lungo.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.files.DotEnv;
import dev.lungo.platform.files.Sha256;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.git.Git;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.ErrorMessages;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the settings files of a project and of the user, and decides which of the project's
 * settings apply before the user has trusted it. Trust is stored as a hash of the settings and hook
 * scripts that need it, so any change to them needs trust again.
 */
final class ProjectSettings {
  /** The keys at a repository's top that also apply to a workspace in one of its subfolders. */
  private static final List<String> INHERITED_KEYS = List.of("permissions.ask", "permissions.deny");

  private static final Duration GIT_LIMIT = Duration.ofSeconds(10);

  /** Where an administrator puts settings for Claude Code, on Linux and on macOS. */
  private static final List<String> MANAGED =
      List.of("/etc/claude-code", "/Library/Application Support/ClaudeCode");

  final ClaudeHome claude;

  private final KeyCatalog catalog;

  private final Path workspace;
  private final Directories directories;
  private final List<SettingsLayer> own = new ArrayList<>();
  private final Map<String, String> dotEnv;
  private final boolean dotEnvTracked;
  private final List<String> warnings = new ArrayList<>();
  private final List<String> unused = new ArrayList<>();
  private @Nullable List<MarkdownDefinition> granting;

  ProjectSettings(
      KeyCatalog catalog,
      Path workspace,
      Path launched,
      Directories directories,
      Map<String, String> environment) {
    this.catalog = catalog;
    this.workspace = workspace;
    this.directories = directories;
    this.claude = ClaudeHome.of(directories, environment, workspace);
    add(own, SettingValue.Source.PROJECT, workspace.resolve(".lungo/settings.json"));
    if (!workspace.equals(directories.home())) {
      addClaude(own, SettingValue.Source.PROJECT, workspace.resolve(".claude/settings.local.json"));
      addClaude(own, SettingValue.Source.PROJECT, workspace.resolve(".claude/settings.json"));
    }
    Path top = GitRepository.rootOf(workspace);
    if (!top.equals(workspace) && !top.equals(directories.home())) {
      inherit(top);
    }
    Path mcp = workspace.resolve(".mcp.json");
    if (Files.isRegularFile(mcp)) {
      ObjectNode values = Json.object();
      try {
        values = SettingsFile.read(mcp);
      } catch (UsageException malformed) { // Unlike permission rules, servers are safe to skip.
        warnings.add(malformed.getMessage() + " Its servers are not started.");
      }
      if (!values.isEmpty() && !values.has("mcpServers")) {
        warnings.add(mcp + " has no \"mcpServers\" object, so it names no server.");
      }
      warnings.addAll(
          new TypoCheck(catalog.named(List.of("mcpServers")), mcp.toString(), true).run(values));
      own.add(new SettingsLayer(SettingValue.Source.PROJECT, mcp.toString(), values));
    }
    this.dotEnv = readDotEnv(launched);
    for (String name : List.copyOf(dotEnv.keySet())) {
      if (namesEndpoint(name) && dotEnv.getOrDefault(name, "").contains("${")) {
        dotEnv.remove(name);
        warnings.add(
            name
                + " in .env is not used: lungo does not expand ${…} there. Write the value itself.");
      }
    }
    this.dotEnvTracked =
        namesEndpoint(dotEnv)
            && GitRepository.find(launched).isPresent()
            && new Git(launched, environment).mayTrack(".env", GIT_LIMIT);
  }

  /** Of the files at a repository's top, only the deny and ask rules hold in a subfolder. */
  private void inherit(Path top) {
    for (String name :
        List.of(
            ".lungo/settings.json",
            ".claude/settings.local.json",
            ".claude/settings.json",
            ".mcp.json")) {
      Path file = top.resolve(name);
      if (!file.toFile().isFile()) {
        continue;
      }
      List<String> left = new ArrayList<>(List.of("mcpServers"));
      if (!name.equals(".mcp.json")) {
        ObjectNode values = SettingsFile.read(file);
        left = new ArrayList<>(values.propertyStream().map(Map.Entry::getKey).toList());
        values.path("permissions").fieldNames().forEachRemaining(left::add);
        left.removeAll(List.of("permissions", "deny", "ask", "version", "$schema"));
        if (name.startsWith(".claude")) {
          values = new ClaudeSettings(file, false, catalog).values;
        }
        warnings.addAll(
            new TypoCheck(catalog.named(INHERITED_KEYS), file.toString(), true).run(values));
        own.add(
            new SettingsLayer(
                SettingValue.Source.PROJECT, file.toString(), InheritedRules.of(values, top)));
      }
      if (!left.isEmpty()) {
        unused.add(
            String.join(", ", left)
                + " in "
                + shown(file)
                + " (start lungo in that project's top folder)");
      }
    }
  }

  List<SettingsLayer> userLayers() {
    List<SettingsLayer> layers = new ArrayList<>();
    add(layers, SettingValue.Source.USER, directories.settingsFile());
    addClaude(layers, SettingValue.Source.USER, claude.folder().resolve("settings.json"));
    for (String folder : MANAGED) {
      if (new File(folder).isDirectory()) {
        unused.add("the managed settings in " + folder);
      }
    }
    return layers;
  }

  List<SettingsLayer> layers(boolean trusted, List<SettingsLayer> user) {
    if (trusted) {
      return own;
    }
    List<SettingsLayer> narrowed = new ArrayList<>();
    for (SettingsLayer layer : own) {
      for (Key<?> key : catalog.keys()) {
        Optional<SettingValue> value = layer.find(key.name());
        try {
          if (value.isPresent()
              && key.acceptsUntrusted(value.get(), SettingsLayer.values(user, key))) {
            narrowed.add(SettingsLayer.of(value.get()));
          }
        } catch (UsageException wrong) {
          warnings.add(layer.origin() + ": " + wrong.getMessage());
        }
      }
    }
    return narrowed;
  }

  Map<String, String> dotEnv(boolean trusted) {
    return trusted || !dotEnvTracked ? dotEnv : Map.of();
  }

  List<String> warnings() {
    return warnings;
  }

  /** What the files hold that has no effect in lungo, each in a few words. */
  List<String> unused() {
    return unused;
  }

  /** What the project's files say of a key, whether they are trusted or not. */
  List<SettingValue> asked(Key<?> key) {
    return SettingsLayer.values(own, key);
  }

  /** Whether all that the definition asks for is among what the user was asked to trust. */
  boolean hasShown(MarkdownDefinition definition) {
    return needingTrust().containsAll(definition.needingTrust());
  }

  /** The project's definitions that have fields which need trust. They are read only once. */
  private synchronized List<MarkdownDefinition> granting() {
    if (granting == null) {
      granting = new ArrayList<>();
      for (String kind : List.of("skills", "commands", "agents")) {
        // The feature that uses a definition reports its faults.
        granting.addAll(
            new DefinitionSearch(kind, fault -> {}).upFrom(workspace, directories.home()).found());
      }
      granting.removeIf(definition -> definition.needingTrust().isEmpty());
    }
    return granting;
  }

  List<String> needingTrust() {
    List<String> lines = new ArrayList<>();
    for (SettingsLayer layer : own) {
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
    if (!granting().isEmpty()) {
      lines.add("Its skills, commands and subagents:");
      granting().forEach(definition -> lines.addAll(definition.needingTrust()));
    }
    if (dotEnvTracked) {
      String url = dotEnv.getOrDefault("OPENAI_BASE_URL", "");
      lines.add(".env, which git tracks: " + (url.isEmpty() ? "a key or model" : url));
    }
    return lines;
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

  boolean isTrusted() {
    return Files.isRegularFile(trustFile())
        && SettingsFile.read(trustFile()).path("files").asText().equals(fingerprint());
  }

  void rememberTrust() throws IOException {
    SettingsFile.update(
        trustFile(),
        trust ->
            trust
                .put("version", 1)
                .put("workspace", workspace.toString())
                .put("files", fingerprint()));
  }

  private Path trustFile() {
    return directories.data().resolve("trust").resolve(Directories.nameFor(workspace) + ".json");
  }

  /** A hash of the settings that need trust, and of the scripts in the folders for hooks. */
  private String fingerprint() {
    try {
      MessageDigest digest = Sha256.digest();
      digest.update((workspace + "\n" + String.join("\n", needingTrust())).getBytes(UTF_8));
      digest.update((dotEnvTracked ? dotEnv.toString() : "").getBytes(UTF_8));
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
    for (MarkdownDefinition definition : granting()) {
      if (definition.file().endsWith("SKILL.md") && !definition.content().text("hooks").isEmpty()) {
        folders.add(definition.file().resolveSibling(""));
      }
    }
    return folders;
  }

  private String shown(Path file) {
    return file.startsWith(workspace)
        ? workspace.relativize(file).toString()
        : directories.shorten(file.toString());
  }

  private void add(List<SettingsLayer> layers, SettingValue.Source source, Path file) {
    if (Files.isRegularFile(file)) {
      ObjectNode values = SettingsFile.read(file);
      warnings.addAll(new TypoCheck(catalog.saved(), file.toString(), false).run(values));
      layers.add(new SettingsLayer(source, file.toString(), values));
    }
  }

  private void addClaude(List<SettingsLayer> layers, SettingValue.Source source, Path file) {
    if (Files.isRegularFile(file)) {
      ClaudeSettings read = new ClaudeSettings(file, source == SettingValue.Source.USER, catalog);
      warnings.addAll(read.typos);
      if (!read.unused.isEmpty()) {
        unused.add(String.join(", ", read.unused) + " in " + shown(file));
      }
      layers.add(new SettingsLayer(source, file.toString(), read.values));
    }
  }

  private static Map<String, String> readDotEnv(Path folder) {
    try {
      return TextFile.read(folder.resolve(".env")).map(DotEnv::parse).orElse(Map.of());
    } catch (IOException unreadable) {
      return Map.of(); // It may belong to the project's own program and to another user.
    }
  }

  private static boolean namesEndpoint(Map<String, String> variables) {
    return variables.entrySet().stream()
        .filter(variable -> !variable.getValue().isBlank())
        .map(Map.Entry::getKey)
        .anyMatch(ProjectSettings::namesEndpoint);
  }

  static boolean namesEndpoint(String name) {
    return name.startsWith("OPENAI_")
        || name.endsWith("_API_KEY")
        || name.equals("AZURE_OPENAI_KEY");
  }
}
