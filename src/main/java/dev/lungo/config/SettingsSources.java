package dev.lungo.config;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.config.SettingValue.Source;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.json.Json;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads the settings files of a project and of the user, lungo's and Claude Code's, into layers. It
 * notes their mistakes, and what in them has no effect.
 */
final class SettingsSources {
  /** The keys at a repository's top that also apply to a workspace in one of its subfolders. */
  private static final List<String> INHERITED_KEYS = List.of("permissions.ask", "permissions.deny");

  /** Where an administrator puts settings for Claude Code, on Linux and on macOS. */
  private static final List<String> MANAGED =
      List.of("/etc/claude-code", "/Library/Application Support/ClaudeCode");

  final ClaudeHome claude;

  /** The project's layers, trusted or not, the strongest first. */
  final List<SettingsLayer> project = new ArrayList<>();

  /** The user's layers, the strongest first. */
  final List<SettingsLayer> user = new ArrayList<>();

  final DotEnvSource dotEnv;
  final List<String> warnings = new ArrayList<>();

  /** What the files hold that has no effect in lungo, each in a few words. */
  final List<String> unused = new ArrayList<>();

  private final KeyCatalog catalog;
  private final Path workspace;
  private final Directories directories;

  SettingsSources(
      KeyCatalog catalog,
      Path workspace,
      Path launched,
      Directories directories,
      Map<String, String> environment) {
    this.catalog = catalog;
    this.workspace = workspace;
    this.directories = directories;
    this.claude = ClaudeHome.of(directories, environment, workspace);
    read(Source.PROJECT, workspace.resolve(".lungo/settings.json"));
    if (!workspace.equals(directories.home())) {
      readClaude(Source.PROJECT, workspace.resolve(".claude/settings.local.json"));
      readClaude(Source.PROJECT, workspace.resolve(".claude/settings.json"));
    }
    Path top = GitRepository.rootOf(workspace);
    if (!top.equals(workspace) && !top.equals(directories.home())) {
      inherit(top);
    }
    readServers(workspace.resolve(".mcp.json"));
    this.dotEnv = DotEnvSource.read(launched, environment, warnings::add);
    read(Source.USER, directories.settingsFile());
    readClaude(Source.USER, claude.folder().resolve("settings.json"));
    for (String folder : MANAGED) {
      if (new File(folder).isDirectory()) {
        unused.add("the managed settings in " + folder);
      }
    }
  }

  /** Those of the project's settings that apply before the user has trusted it. */
  List<SettingsLayer> projectWithoutTrust() {
    List<SettingsLayer> narrowed = new ArrayList<>();
    for (SettingsLayer layer : project) {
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

  private void read(Source source, Path file) {
    if (Files.isRegularFile(file)) {
      ObjectNode values = SettingsFile.read(file);
      warnings.addAll(new TypoCheck(catalog.saved(), file.toString(), false).run(values));
      add(source, file, values);
    }
  }

  private void readClaude(Source source, Path file) {
    if (Files.isRegularFile(file)) {
      ClaudeSettings read = new ClaudeSettings(file, source == Source.USER, catalog);
      warnings.addAll(read.typos);
      if (!read.unused.isEmpty()) {
        unused.add(String.join(", ", read.unused) + " in " + shown(file));
      }
      add(source, file, read.values);
    }
  }

  private void readServers(Path file) {
    if (Files.isRegularFile(file)) {
      ObjectNode values = Json.object();
      try {
        values = SettingsFile.read(file);
      } catch (UsageException malformed) { // Unlike permission rules, servers are safe to skip.
        warnings.add(malformed.getMessage() + " Its servers are not started.");
      }
      if (!values.isEmpty() && !values.has("mcpServers")) {
        warnings.add(file + " has no \"mcpServers\" object, so it names no server.");
      }
      warnings.addAll(
          new TypoCheck(catalog.named(List.of("mcpServers")), file.toString(), true).run(values));
      add(Source.PROJECT, file, values);
    }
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
        add(Source.PROJECT, file, InheritedRules.of(values, top));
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

  private void add(Source source, Path file, ObjectNode values) {
    (source == Source.USER ? user : project)
        .add(new SettingsLayer(source, file.toString(), values));
  }

  private String shown(Path file) {
    return file.startsWith(workspace)
        ? workspace.relativize(file).toString()
        : directories.shorten(file.toString());
  }
}
