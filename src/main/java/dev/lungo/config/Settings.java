package dev.lungo.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.json.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * Every setting in force. Each source, such as a flag or a file, is one layer of JSON, and a
 * feature reads a value through the {@link Key} that it declares. What an untrusted project may not
 * set is already left out.
 */
public final class Settings {
  private final KeyCatalog catalog;
  private final Path workspace;
  private final Map<String, String> exported;
  private final Map<String, String> environment;
  private final Directories directories;
  private final SettingsSources sources;
  private final ProjectTrust trust;
  private final boolean trusted;
  private final List<SettingsLayer> layers;
  private final InstalledPlugins plugins;

  private Settings(Settings base, Path workspace, List<SettingsLayer> layers) {
    this.catalog = base.catalog;
    this.workspace = workspace;
    this.exported = base.exported;
    this.environment = base.environment;
    this.plugins = base.plugins;
    this.directories = base.directories;
    this.sources = base.sources;
    this.trust = base.trust;
    this.trusted = base.trusted;
    this.layers = layers;
  }

  /**
   * Reads the settings files.
   *
   * @param launched the folder whose {@code .env} counts
   * @param flags the strongest settings
   * @throws UsageException if a file is malformed, or a safety setting in it is misspelt
   */
  public Settings(
      KeyCatalog catalog,
      Path workspace,
      Path launched,
      Map<String, String> environment,
      List<SettingValue> flags) {
    this.catalog = catalog;
    this.workspace = workspace;
    this.exported = environment;
    this.directories = Directories.of(environment);
    this.sources = new SettingsSources(catalog, workspace, launched, directories, environment);
    this.trust = new ProjectTrust(catalog, workspace, directories, sources.project, sources.dotEnv);
    this.layers = new ArrayList<>();
    flags.forEach(flag -> layers.add(SettingsLayer.of(flag)));
    this.trusted = get(GeneralKeys.TRUST) || trust.isTrusted();
    layers.addAll(trusted ? sources.project : sources.projectWithoutTrust());
    layers.addAll(sources.user);
    this.plugins =
        new InstalledPlugins(
            sources.claude,
            get(GeneralKeys.ENABLED_PLUGINS),
            SettingsLayer.values(sources.project, GeneralKeys.ENABLED_PLUGINS),
            SettingsLayer.values(sources.user, GeneralKeys.PLUGIN_CONFIGS));
    this.environment =
        EnvSetting.apply(environment, get(GeneralKeys.ENV), plugins.enabled, directories);
  }

  /** These settings with one more value, which overrides all others. */
  public Settings with(SettingValue value) {
    List<SettingsLayer> more = new ArrayList<>(layers);
    more.add(0, SettingsLayer.of(value));
    return new Settings(this, workspace, more);
  }

  /** As {@link #with(SettingValue)}. {@code origin} says who set it, for messages. */
  public Settings with(Key<?> key, JsonNode value, String origin) {
    return with(new SettingValue(key.name(), value, SettingValue.Source.FLAG, origin));
  }

  /** These settings, for work in another folder, such as a worktree of the same project. */
  public Settings in(Path folder) {
    return new Settings(this, folder, layers);
  }

  /**
   * The value in force, or the key's default.
   *
   * @throws UsageException if the value is not of the key's kind
   */
  public <T> T get(Key<T> key) {
    return key.read(values(key));
  }

  /** What each source says of a key, unparsed, the strongest first. */
  public List<SettingValue> values(Key<?> key) {
    return SettingsLayer.values(layers, key);
  }

  /** What the strongest source says of a key, unparsed. */
  public Optional<SettingValue> strongest(Key<?> key) {
    List<SettingValue> values = values(key);
    return values.isEmpty() ? Optional.empty() : Optional.of(values.get(0));
  }

  /** The paths that a list names. Relative ones start from {@code base}. */
  public List<Path> paths(Key<List<SettingValue>> key, Path base) {
    List<Path> paths = new ArrayList<>();
    for (SettingValue path : get(key)) {
      paths.add(directories.resolve(base, path.text()));
    }
    return paths;
  }

  /** A variable that names an endpoint, model or key: from the environment, else {@code .env}. */
  public Optional<SettingValue> variable(String name) {
    return variable(name, SettingValue.Source.ENVIRONMENT)
        .or(() -> variable(name, SettingValue.Source.DOTENV));
  }

  /**
   * A variable from one source. This finds a value in {@code .env} even if the environment
   * overrides it.
   */
  public Optional<SettingValue> variable(String name, SettingValue.Source source) {
    boolean inherited = source == SettingValue.Source.ENVIRONMENT;
    // A key in the env setting is meant for another program, and perhaps for another endpoint.
    Map<String, String> variables =
        DotEnvSource.isForEndpoint(name) || name.startsWith("ANTHROPIC_") ? exported : environment;
    String value = (inherited ? variables : dotEnv()).getOrDefault(name, "");
    if (value.isBlank() || (!inherited && source != SettingValue.Source.DOTENV)) {
      return Optional.empty();
    } else if (!inherited
        && !trusted
        && !DotEnvSource.isForEndpoint(name) // Such a name has been checked at the start.
        && DotEnvSource.mayBeTracked(sources.dotEnv.folder(), exported)) {
      throw new UsageException(
          name
              + " is in a .env that git tracks, so it may be someone else's key. Export your own, or pass --trust.");
    }
    return Optional.of(
        new SettingValue(
            name, Json.object().textNode(value), source, inherited ? name : name + " in .env"));
  }

  /** The variables of the launch directory's {@code .env}, if it may be used. */
  public Map<String, String> dotEnv() {
    return trusted || !sources.dotEnv.tracked() ? sources.dotEnv.variables() : Map.of();
  }

  /**
   * The user's environment with the {@code env} setting, before keys are taken out for commands.
   */
  public Map<String, String> environment() {
    return environment;
  }

  public Directories directories() {
    return directories;
  }

  public ClaudeHome claude() {
    return sources.claude;
  }

  /** The installed plugins that are enabled here. */
  public List<Plugin> plugins() {
    return plugins.enabled;
  }

  public Path workspace() {
    return workspace;
  }

  public KeyCatalog catalog() {
    return catalog;
  }

  /** Whether what came with the project may widen permissions and run code. */
  public boolean trusted() {
    return trusted;
  }

  /** Whether a definition's {@code allowed-tools} and {@code hooks} apply, as they are now. */
  public boolean trusts(MarkdownDefinition definition) {
    return !definition.fromProject()
        || get(GeneralKeys.TRUST)
        || (trusted && trust.hasShown(definition));
  }

  /** What the project asks for and does not get without trust, as lines to show. */
  public List<String> withheld() {
    return trusted ? List.of() : trust.needingTrust();
  }

  /** The names of the settings that the project gives and that are not in force, for one line. */
  public String withheldKinds() {
    StringJoiner names = new StringJoiner(", ");
    for (Key<?> key : catalog.keys()) {
      if (!values(key).containsAll(SettingsLayer.values(sources.project, key))) {
        names.add(key.name());
      }
    }
    return names.length() > 0
        ? names.toString()
        : "its .env, or its skills' hooks and allowed-tools";
  }

  /** Remembers that the user trusts the project's files as they are now. */
  public void rememberTrust() throws IOException {
    trust.remember();
  }

  /** A line for each mistake in the settings files, and one for all else that has no effect. */
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>(sources.warnings);
    List<String> unused = new ArrayList<>(sources.unused);
    unused.addAll(plugins.unused);
    if (!unused.isEmpty()) {
      warnings.add("Not used: " + String.join("; ", unused) + ".");
    }
    return warnings;
  }
}
