package dev.lungo.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.config.GeneralKeys;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Question;
import dev.lungo.conversation.UsageException;
import dev.lungo.loop.Supervisor;
import dev.lungo.model.Model;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.provider.endpoint.EndpointKeys;
import dev.lungo.safety.permission.Permissions;
import dev.lungo.tool.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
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
  private @Nullable Supplier<Settings> source;
  private Question.@Nullable Asker asker;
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
    set(EndpointKeys.BASE_URL.name(), baseUrl).set(EndpointKeys.MODEL.name(), modelName);
    return apiKey.isEmpty() ? this : set(EndpointKeys.API_KEY.name(), apiKey);
  }

  public AgentBuilder mode(Mode mode) {
    return set(Permissions.MODE.name(), mode.label());
  }

  /** Who answers questions. By default nobody does, and a call that needs permission is refused. */
  public AgentBuilder approver(Approver answering) {
    approver = answering;
    return this;
  }

  /** Who answers the model's questions. By default nobody does, and it is told to decide. */
  public AgentBuilder asker(Question.Asker answering) {
    asker = answering;
    return this;
  }

  /** How to read the settings from disk again, for a builder that was given them ready-made. */
  public AgentBuilder rereading(Supplier<Settings> reader) {
    source = reader;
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
    overrides.add(0, AllSettings.CATALOG.checked(key, value, ORIGIN));
    return this;
  }

  /**
   * Builds the agent. Close it when done.
   *
   * @throws UsageException if the settings are wrong
   */
  public Agent build() {
    Settings settings = settings(given);
    var additions =
        new Additions(
            model,
            approver,
            asker,
            List.copyOf(tools),
            List.copyOf(supervisors),
            List.copyOf(leftOut));
    try {
      Supplier<Settings> reader = source;
      Consumer<String> notices = text -> events.accept(new AgentEvent.Notice(text));
      return new Agent(
          new CurrentAssembly(
              settings,
              () -> settings(reader == null ? given : reader.get()),
              (next, earlier) ->
                  new Assembly(next, open(next, earlier, notices), additions, events),
              notices),
          events);
    } catch (UsageException wrong) {
      if (settings.warnings().isEmpty()) {
        throw wrong;
      }
      // A misspelt key may be the cause, and no listener will hear of it now.
      throw new UsageException(
          wrong.getMessage() + " " + String.join(" ", settings.warnings()), wrong);
    }
  }

  private Settings settings(@Nullable Settings base) {
    if (base == null) {
      // Not System.getenv, which only the command line may call: this is what a child would get.
      Map<String, String> variables =
          environment == null ? Map.copyOf(new ProcessBuilder().environment()) : environment;
      return new Settings(AllSettings.CATALOG, workspace, workspace, variables, overrides);
    }
    Settings settings = base;
    for (int at = overrides.size() - 1; at >= 0; at--) {
      settings = settings.with(overrides.get(at));
    }
    return settings;
  }

  /**
   * A missing folder is an error only if a flag names it at the start. A settings file may name one
   * that only some machines have, and a folder may be deleted before a reload.
   */
  private static Workspace open(
      Settings settings, @Nullable Workspace earlier, Consumer<String> notices) {
    List<Path> folders = new ArrayList<>(List.of(settings.workspace()));
    for (SettingValue added : settings.get(GeneralKeys.ADD_DIRS)) {
      Path folder = settings.directories().resolve(settings.workspace(), added.text());
      if ((earlier == null && added.source() == SettingValue.Source.FLAG)
          || Files.isDirectory(folder)) {
        folders.add(folder);
      } else {
        notices.accept(
            "There is no folder " + folder + " (" + added.describe() + "), so it is left out.");
      }
    }
    for (Path folder : folders) {
      if (!Files.isDirectory(folder)) {
        throw new UsageException("There is no folder " + folder + ". Create it, or name another.");
      }
    }
    try {
      return new Workspace(
          folders.get(0),
          folders.subList(1, folders.size()),
          settings.directories().home(),
          earlier);
    } catch (IOException failure) {
      throw new UsageException("Cannot open " + ErrorMessages.describe(failure), failure);
    }
  }
}
