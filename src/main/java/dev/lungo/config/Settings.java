package dev.lungo.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.platform.json.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Every setting in force. Keys are dotted paths into {@code settings.json}; flags set the same
 * keys. What an untrusted project may not set is already left out.
 */
public final class Settings {
  private final Path workspace;
  private final Map<String, String> environment;
  private final Directories directories;
  private final ProjectSettings project;
  private final boolean trusted;
  private final List<SettingsLayer> layers;
  private final Map<String, String> dotEnv;

  private Settings(Settings base, Path workspace, List<SettingsLayer> layers) {
    this.workspace = workspace;
    this.environment = base.environment;
    this.directories = base.directories;
    this.project = base.project;
    this.trusted = base.trusted;
    this.layers = layers;
    this.dotEnv = base.dotEnv;
  }

  /**
   * Reads the settings files.
   *
   * @param launched the folder whose {@code .env} counts
   * @param flags the strongest settings
   */
  public Settings(
      Path workspace, Path launched, Map<String, String> environment, List<SettingValue> flags) {
    this.workspace = workspace;
    this.environment = environment;
    this.directories = Directories.of(environment);
    this.project = new ProjectSettings(workspace, launched, directories);
    this.layers = new ArrayList<>();
    flags.forEach(flag -> layers.add(SettingsLayer.of(flag)));
    this.trusted = flag("trust", false) || project.isTrusted();
    List<SettingsLayer> user = project.userLayers();
    layers.addAll(project.layers(trusted, user));
    layers.addAll(user);
    this.dotEnv = project.dotEnv(trusted);
  }

  /** These settings with one more, stronger than all. */
  public Settings with(String key, JsonNode value, String origin) {
    List<SettingsLayer> more = new ArrayList<>(layers);
    more.add(0, SettingsLayer.of(new SettingValue(key, value, SettingValue.Source.FLAG, origin)));
    return new Settings(this, workspace, more);
  }

  /** These settings, for work in another folder, such as a worktree of the same project. */
  public Settings in(Path folder) {
    return new Settings(this, folder, layers);
  }

  /** The strongest value of a key. */
  public Optional<SettingValue> find(String key) {
    for (SettingsLayer layer : layers) {
      Optional<SettingValue> found = layer.find(key);
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  /** Every value of a key, the strongest first: for lists and tables that add up. */
  public List<SettingValue> every(String key) {
    List<SettingValue> found = new ArrayList<>();
    for (SettingsLayer layer : layers) {
      layer.find(key).ifPresent(found::add);
    }
    return found;
  }

  /** The items of every list under a key. */
  public List<SettingValue> items(String key) {
    List<SettingValue> items = new ArrayList<>();
    for (SettingValue list : every(key)) {
      items.addAll(list.items());
    }
    return items;
  }

  public Optional<String> text(String key) {
    return find(key).map(SettingValue::text);
  }

  public boolean flag(String key, boolean otherwise) {
    return find(key).map(SettingValue::isTrue).orElse(otherwise);
  }

  /** A variable that names an endpoint, model or key: from the environment, else {@code .env}. */
  public Optional<SettingValue> variable(String name) {
    boolean exported = !environment.getOrDefault(name, "").isBlank();
    String value = (exported ? environment : dotEnv).getOrDefault(name, "");
    return value.isBlank()
        ? Optional.empty()
        : Optional.of(
            new SettingValue(
                name,
                Json.object().textNode(value),
                exported ? SettingValue.Source.ENVIRONMENT : SettingValue.Source.DOTENV,
                exported ? name : name + " in .env"));
  }

  /** The variables of the launch directory's {@code .env}, if it may be used. */
  public Map<String, String> dotEnv() {
    return dotEnv;
  }

  /** The user's environment, as commands should see it before keys are taken out. */
  public Map<String, String> environment() {
    return environment;
  }

  public Directories directories() {
    return directories;
  }

  public Path workspace() {
    return workspace;
  }

  /** Whether what came with the project may widen permissions and run code. */
  public boolean trusted() {
    return trusted;
  }

  /** What the project asks for and does not get without trust, as lines to show. */
  public List<String> withheld() {
    return trusted ? List.of() : project.needingTrust();
  }

  /** Remembers that the user trusts the project's files as they are now. */
  public void rememberTrust() throws IOException {
    project.rememberTrust();
  }

  /** Keys in lungo's own settings files that mean nothing, a line for each. */
  public List<String> warnings() {
    return project.warnings();
  }
}
