package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.config.GeneralKeys;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.process.ChildProcess;
import dev.lungo.platform.process.HostShell;
import dev.lungo.platform.text.NamedVariables;
import dev.lungo.platform.text.Quantities;
import dev.lungo.provider.Providers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Runs hooks of the type {@code command}, outside the sandbox, with the event on stdin. */
final class CommandHooks implements HookDispatcher.Runner {
  private static final Duration ENV_FILE_LIMIT = Duration.ofSeconds(30);

  private final Settings settings;
  private final Path root;
  private final HostShell host;
  private final Consumer<Map<String, String>> exports;

  /** What hooks have written to {@code CLAUDE_ENV_FILE}, which later hooks get too. */
  private final Map<String, String> exported = new ConcurrentHashMap<>();

  /** {@code exports} takes the variables that a hook sets for later commands. */
  CommandHooks(
      Settings settings, Path root, HostShell host, Consumer<Map<String, String>> exports) {
    this.settings = settings;
    this.root = root;
    this.host = host;
    this.exports = exports;
  }

  @Override
  public HookDispatcher.Exit run(HookDefinition hook, ObjectNode input, Turn turn)
      throws IOException, InterruptedException {
    Map<String, String> placeholders = new HashMap<>(hook.source().variables());
    placeholders.put("CLAUDE_PROJECT_DIR", root.toString());
    placeholders.put("LUNGO_PROJECT_DIR", root.toString());
    Map<String, String> variables = variables(placeholders);
    variables.put("CLAUDE_EFFORT", input.at("/effort/level").asText());
    if (placeholders.containsKey("CLAUDE_PLUGIN_DATA")) {
      Files.createDirectories(Path.of(placeholders.get("CLAUDE_PLUGIN_DATA")));
    }
    Path envFile = null;
    if (hook.event().hasEnvFile() && !HostShell.WINDOWS) {
      envFile =
          Files.createFile(host.temporaryFolder(settings.directories().data()).resolve("env"));
      variables.put("CLAUDE_ENV_FILE", envFile.toString());
    }
    Path folder = Path.of(input.path("new_cwd").asText(root.toString()));
    ChildProcess.Result result =
        host.spawn(words(hook, placeholders), folder, variables)
            .finish(Json.write(input) + "\n", hook.timeout(), turn.cancellation());
    if (result.timedOut()) {
      throw new IOException("it was stopped after " + Quantities.time(hook.timeout()) + ".");
    } else if (envFile != null && envFile.toFile().length() > 0) {
      export(envFile, folder, variables, turn);
    }
    return new HookDispatcher.Exit(result.status(), result.out(), result.err());
  }

  /** With {@code args} no shell is involved, and each is one argument. */
  private List<String> words(HookDefinition hook, Map<String, String> placeholders) {
    String command = hook.text("command");
    if (hook.handler().hasNonNull("args")) {
      List<String> words = new ArrayList<>(List.of(command));
      hook.handler().path("args").forEach(word -> words.add(word.asText()));
      words.replaceAll(
          word -> NamedVariables.fill(settings.directories().expand(word), placeholders::get));
      return words;
    }
    String script = NamedVariables.fillCommand(command, placeholders);
    return hook.text("shell").equals("powershell") && !HostShell.WINDOWS
        ? List.of("pwsh", "-NoProfile", "-NonInteractive", "-Command", script)
        : host.script(script);
  }

  private Map<String, String> variables(Map<String, String> placeholders) {
    Map<String, String> variables = new HashMap<>();
    // Commands do not get the tokens in the env setting, but the user's hooks may need them.
    for (SettingValue table : settings.get(GeneralKeys.ENV)) {
      table
          .entries()
          .keySet()
          .forEach(name -> variables.put(name, settings.environment().getOrDefault(name, "")));
    }
    variables.keySet().removeAll(Providers.keyVariables(settings));
    variables.putAll(exported);
    placeholders.forEach(
        (name, value) ->
            variables.put(
                name.replace("user_config.", "CLAUDE_PLUGIN_OPTION_").toUpperCase(Locale.ROOT),
                value));
    return variables;
  }

  /** The file is shell code, so a shell reads it and lists its variables before and after. */
  private void export(Path file, Path folder, Map<String, String> variables, Turn turn)
      throws IOException, InterruptedException {
    String script = "env -0; set -a; . \"$CLAUDE_ENV_FILE\" >&2; printf '\\0'; /usr/bin/env -0";
    String[] lists =
        host.spawn(host.script(script), folder, variables)
            .finish("", ENV_FILE_LIMIT, turn.cancellation())
            .out()
            .split("\0\0", 2);
    Files.deleteIfExists(file);
    if (lists.length < 2) {
      throw new IOException("what it wrote to CLAUDE_ENV_FILE did not run to its end.");
    }
    Set<String> before = Set.copyOf(List.of(lists[0].split("\0", -1)));
    Map<String, String> changed = new HashMap<>();
    for (String variable : lists[1].split("\0", -1)) {
      String[] parts = variable.split("=", 2);
      if (parts.length == 2
          && !before.contains(variable)
          && parts[0].matches("(?!(_|SHLVL|PWD|OLDPWD)$)[A-Za-z_]\\w*")) {
        changed.put(parts[0], parts[1]);
      }
    }
    exported.putAll(changed);
    exports.accept(changed);
  }
}
