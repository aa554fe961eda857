package dev.lungo.config;

import java.util.List;

/** The settings that belong to no one feature. */
public final class GeneralKeys {
  /** The format of a settings file. */
  static final Key<Integer> VERSION = Key.count("version", 1).needsNoTrust();

  public static final Key<List<SettingValue>> ADD_DIRS =
      Key.folders("addDirs").flag("--add-dir DIR", "One more folder to work in.");

  public static final Key<Integer> MAX_STEPS =
      Key.count("maxSteps", 100)
          .flag("--max-steps N", "The most replies in one turn. Default: 100.");

  public static final Key<Boolean> TRUST =
      Key.toggle("trust", false)
          .flag("--trust", "Trust the project's settings, hooks and MCP servers for this run.")
          .forOneRun();

  /** Set by a front end that runs one task and has nobody to ask. */
  public static final Key<Boolean> UNATTENDED = Key.toggle("unattended", false).forOneRun();

  /** Variables for commands, hooks and MCP servers. {@link Settings#environment} has them. */
  public static final Key<List<SettingValue>> ENV = Key.table("env");

  static final Key<List<SettingValue>> ENABLED_PLUGINS = Key.table("enabledPlugins");
  static final Key<List<SettingValue>> PLUGIN_CONFIGS = Key.table("pluginConfigs");

  // Only the REPL reads these two, but every front end reads the file that holds them.
  public static final Key<Boolean> TERMINAL_BELL = Key.toggle("terminal.bell", true);
  public static final Key<Boolean> TERMINAL_HISTORY = Key.toggle("terminal.history", true);

  public static final List<Key<?>> KEYS =
      List.of(
          VERSION,
          ADD_DIRS,
          MAX_STEPS,
          TRUST,
          UNATTENDED,
          ENV,
          ENABLED_PLUGINS,
          PLUGIN_CONFIGS,
          TERMINAL_BELL,
          TERMINAL_HISTORY);

  private GeneralKeys() {}
}
