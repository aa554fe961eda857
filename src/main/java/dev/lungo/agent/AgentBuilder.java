package dev.lungo.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.config.Keys;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.UsageException;
import dev.lungo.loop.Supervisor;
import dev.lungo.model.Model;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.tool.ClaudeNames;
import dev.lungo.tool.Tool;
import dev.lungo.tool.Toolbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Configures an {@link Agent}. What is not set here comes from the user's and the project's
 * settings files, and has the same safe defaults as the {@code lungo} command.
 */
public final class AgentBuilder {
  private static final String ORIGIN = "the builder";

  private final Path workspace;
  private final @Nullable Settings given;
  private final List<SettingValue> overrides = new ArrayList<>();
  private final List<Tool> tools = new ArrayList<>();
  private final List<Supervisor> supervisors = new ArrayList<>();
  private final Set<String> leftOut = new HashSet<>();
  private final EventDispatcher events = new EventDispatcher();
  private @Nullable Map<String, String> environment;
  private @Nullable Model model;
  private Approver approver = request -> Approval.UNATTENDED;

  AgentBuilder(Path workspace) {
    this.workspace = workspace.toAbsolutePath().normalize();
    this.given = null;
  }

  AgentBuilder(Settings settings) {
    this.workspace = settings.workspace();
    this.given = settings;
  }

  /** The model to ask, in place of an endpoint. */
  public AgentBuilder model(Model own) {
    model = own;
    return this;
  }

  /** The endpoint to ask. A local server takes an empty key. */
  public AgentBuilder endpoint(String baseUrl, String modelName, String apiKey) {
    set("baseUrl", baseUrl).set("model", modelName);
    return apiKey.isEmpty() ? this : set("apiKey", apiKey);
  }

  public AgentBuilder mode(Mode mode) {
    return set("mode", mode.label());
  }

  /** Who answers questions. By default nobody does, and a call that needs leave is refused. */
  public AgentBuilder approver(Approver answering) {
    approver = answering;
    return this;
  }

  /** Adds a tool, or replaces the one of the same name. */
  public AgentBuilder tool(Tool tool) {
    tools.add(tool);
    return this;
  }

  /** Leaves out the tools with these names, lungo's or Claude Code's. */
  public AgentBuilder without(String... names) {
    leftOut.addAll(List.of(names));
    return this;
  }

  /** Adds a supervisor, which is consulted after lungo's own. */
  public AgentBuilder supervisor(Supervisor supervisor) {
    supervisors.add(supervisor);
    return this;
  }

  /** Subscribes a listener from the very start. */
  public AgentBuilder listener(Consumer<AgentEvent> listener) {
    events.subscribe(listener);
    return this;
  }

  /** The environment of commands, which also says where lungo's own files are. */
  public AgentBuilder environment(Map<String, String> variables) {
    environment = Map.copyOf(variables);
    return this;
  }

  /** Sets any dotted key of {@code settings.json}, as a flag would. Lists add up. */
  public AgentBuilder set(String key, String value) {
    return set(key, Json.object().textNode(value));
  }

  /** As {@link #set(String, String)}, for a value that is not text. */
  public AgentBuilder set(String key, JsonNode value) {
    if (!Keys.exists(key)) {
      throw new UsageException("There is no setting \"" + key + "\". See docs/settings.md.");
    }
    overrides.add(0, new SettingValue(key, value, SettingValue.Source.FLAG, key + " in " + ORIGIN));
    return this;
  }

  /**
   * Builds the agent. Close it when done.
   *
   * @throws UsageException if the settings are wrong
   */
  public Agent build() {
    Settings settings = settings();
    Toolbox toolbox = new Toolbox(wanted(List.copyOf(leftOut)));
    Parts parts = new Parts(settings, open(settings), approver, toolbox, events);
    settings.warnings().forEach(parts::notice);
    try {
      return new Agent(new Assembly(parts, model, tools, supervisors), events);
    } catch (RuntimeException failure) {
      parts.close();
      throw failure;
    }
  }

  private static Predicate<String> wanted(List<String> leftOut) {
    return tool ->
        leftOut.isEmpty() || leftOut.stream().noneMatch(name -> ClaudeNames.means(name, tool));
  }

  private Settings settings() {
    if (given == null) {
      // Not System.getenv, which only the command line may call: this is what a child would get.
      Map<String, String> variables =
          environment == null ? Map.copyOf(new ProcessBuilder().environment()) : environment;
      return new Settings(workspace, workspace, variables, overrides);
    }
    Settings settings = given;
    for (int at = overrides.size() - 1; at >= 0; at--) {
      SettingValue override = overrides.get(at);
      settings = settings.with(override.key(), override.json(), override.origin());
    }
    return settings;
  }

  private static Workspace open(Settings settings) {
    List<Path> folders = new ArrayList<>(List.of(settings.workspace()));
    for (SettingValue folder : settings.items("addDirs")) {
      folders.add(settings.directories().resolve(settings.workspace(), folder.text()));
    }
    for (Path folder : folders) {
      if (!Files.isDirectory(folder)) {
        throw new UsageException("There is no folder " + folder + ". Create it, or name another.");
      }
    }
    try {
      return new Workspace(folders.get(0), folders.subList(1, folders.size()));
    } catch (IOException failure) {
      throw new UsageException("Cannot open " + ErrorMessages.describe(failure), failure);
    }
  }
}
