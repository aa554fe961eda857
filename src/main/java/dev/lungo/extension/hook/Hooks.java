package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.builtin.shell.ShellTools;
import dev.lungo.config.Definitions;
import dev.lungo.config.GeneralKeys;
import dev.lungo.config.Key;
import dev.lungo.config.MarkdownDefinition;
import dev.lungo.config.Plugin;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.context.prompt.InstructionFile;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.StatusEntry;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import dev.lungo.extension.mcp.Mcp;
import dev.lungo.history.session.Sessions;
import dev.lungo.history.undo.Undo;
import dev.lungo.loop.Supervisor;
import dev.lungo.model.Model;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.Quantities;
import dev.lungo.provider.Providers;
import dev.lungo.safety.permission.Permissions;
import dev.lungo.tool.Feature;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Invocation;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the user's own checks and commands at fixed points ({@link HookEvent}), in Claude Code's
 * format. They come from the settings, from plugins, and from the files of skills and subagents.
 * {@link HookDispatcher} gives each hook the event as JSON and reads its verdict. A hook is a
 * command, which runs outside the sandbox, a URL, an MCP tool, or a question for a model. Any hook
 * that cannot run is named at the start, since the user may rely on it as a guard.
 */
public final class Hooks implements Feature {
  private static final Key<List<SettingValue>> HOOKS = Key.table("hooks");
  private static final Key<Boolean> DISABLED = Key.toggle("disableAllHooks", false);
  static final Key<List<SettingValue>> ALLOWED_URLS = Key.list("allowedHttpHookUrls");

  static final Key<List<SettingValue>> ALLOWED_VARIABLES = Key.list("httpHookAllowedEnvVars");

  static final Key<Optional<String>> SETUP =
      Key.optional("setup", SessionHooks::setupTrigger)
          .flag("--setup KIND", "First run the Setup hooks for init or for maintenance.")
          .forOneRun();

  public static final List<Key<?>> KEYS =
      List.of(HOOKS, DISABLED, ALLOWED_URLS, ALLOWED_VARIABLES, SETUP);

  private final Settings settings;
  private final Path root;
  private final Sessions sessions;
  private final Permissions permissions;
  private final Providers providers;
  private final Mcp mcp;
  private final Undo undo;
  private final Models models;
  private final Supplier<Turn> newTurn;
  private final Notices notices;
  private final Definitions definitions;
  private final HookDispatcher dispatcher;
  private final ToolHooks toolHooks;
  private final SessionHooks sessionHooks;
  private final Set<Path> announcedFiles = ConcurrentHashMap.newKeySet();
  private final Set<String> faults = new CopyOnWriteArraySet<>();
  private final CommandHooks commands;
  private final SessionAnswers answers;
  private final DisplayHooks display;
  private volatile Runnable reloadSkills = () -> {};

  /**
   * The models that hooks of the types {@code prompt} and {@code agent} ask.
   *
   * @param named gives a model by its name; an empty name means the one in use
   */
  public record Models(Function<String, Model> named, Explorer explorer) {}

  /** Runs a subagent that can only read, whose transcript ends with its task. */
  public interface Explorer {
    Outcome run(String model, String role, Turn turn);
  }

  /** {@code newTurn} makes a turn for the hooks that run between turns. */
  public Hooks(
      Settings settings,
      Workspace workspace,
      Sessions sessions,
      Permissions permissions,
      Providers providers,
      ShellTools shell,
      Mcp mcp,
      Undo undo,
      Models models,
      Supplier<Turn> newTurn,
      Notices notices) {
    this.settings = settings;
    this.root = workspace.root();
    this.sessions = sessions;
    this.permissions = permissions;
    this.providers = providers;
    commands = new CommandHooks(settings, root, shell.host(), shell::export);
    this.mcp = mcp;
    this.undo = undo;
    this.models = models;
    this.newTurn = newTurn;
    this.notices = notices;
    definitions = new Definitions(settings, workspace, notices);
    List<HookDefinition> configured = configured(settings, this::parse, notices::once);
    answers = new SessionAnswers(sessions, permissions, () -> reloadSkills.run(), notices);
    dispatcher = new HookDispatcher(configured, this::run, this::commonFields, answers, notices);
    display = new DisplayHooks(dispatcher);

    ChangeHooks changes = new ChangeHooks(dispatcher, settings, root);
    toolHooks = new ToolHooks(dispatcher, changes, root, settings.directories());
    sessionHooks = new SessionHooks(dispatcher, changes, settings, sessions, providers, newTurn);
  }

  /** The command line of every hook in the settings. */
  public static List<String> commandLines(Settings settings) {
    List<String> commands = new ArrayList<>();
    for (SettingValue hooks : settings.get(HOOKS)) {
      hooks
          .json()
          .findParents("command")
          .forEach(handler -> commands.add(HookDefinition.commandLine(handler)));
    }
    return commands;
  }

  /** The hooks for {@code --worktree}. Their faults are named later, by the agent that starts. */
  public static WorktreeHooks forWorktrees(Settings settings) {
    HookParser parser = new HookParser(rule -> null, fault -> {});
    return new WorktreeHooks(
        settings,
        settings.get(DISABLED) ? List.of() : configured(settings, parser::parse, fault -> {}));
  }

  /** The hooks of the settings and the plugins. */
  private static List<HookDefinition> configured(
      Settings settings,
      BiFunction<JsonNode, HookDefinition.Source, List<HookDefinition>> parser,
      Consumer<String> warn) {
    List<HookDefinition> hooks = new ArrayList<>();
    for (SettingValue events : settings.get(HOOKS)) {
      hooks.addAll(
          parser.apply(events.json(), new HookDefinition.Source(events.origin(), Map.of())));
    }
    for (Plugin plugin : settings.plugins()) {
      for (JsonNode events : plugin.hooks(warn)) {
        hooks.addAll(
            parser.apply(
                events,
                new HookDefinition.Source("the plugin " + plugin.id(), plugin.variables())));
      }
    }
    return hooks;
  }

  /** Fires the events before a turn, between its replies and after it. */
  public Supervisor onPrompt() {
    return Supervisor.all(List.of(answers, display, toolHooks, sessionHooks));
  }

  /** Passes a turn's events on, with the model's text as {@code MessageDisplay} hooks want it. */
  public Consumer<AgentEvent> displaying(Consumer<AgentEvent> listener) {
    return event -> display.pass(event, listener);
  }

  /** Sets what happens when a hook answers {@code reloadSkills}. */
  public void onReloadSkills(Runnable reload) {
    reloadSkills = reload;
  }

  /** Fires {@code PreToolUse}, then {@code PostToolUse} or {@code PostToolUseFailure}. */
  public Interceptor aroundTools() {
    return toolHooks;
  }

  /** Fires {@code PermissionRequest}, whose hooks may answer in the user's place. */
  public Optional<Approval> beforeAsking(Invocation invocation, Approver.Request request)
      throws InterruptedException {
    return toolHooks.beforeAsking(invocation, request);
  }

  /** Fires {@code PreCompact}, and returns the objection of a hook that blocks it. */
  public Optional<String> beforeCompaction(boolean manual, String focus, Turn turn)
      throws InterruptedException {
    ObjectNode fields = Json.object().put("custom_instructions", focus);
    return dispatcher
        .fire(HookEvent.PRE_COMPACT, "trigger", manual ? "manual" : "auto", fields, turn)
        .objection();
  }

  /** Fires {@code PostCompact}, and {@code SessionStart} for the shortened conversation. */
  public void afterCompaction(boolean manual, String summary, Turn turn)
      throws InterruptedException {
    ObjectNode fields = Json.object().put("compact_summary", summary);
    dispatcher.announce(
        HookEvent.POST_COMPACT, "trigger", manual ? "manual" : "auto", fields, turn);
    sessionHooks.start("compact", turn);
  }

  /**
   * Fires {@code UserPromptExpansion}, and returns what the hooks add to the prompt.
   *
   * @throws UsageException if one blocks the command
   */
  public String beforeCommand(MarkdownDefinition command, String arguments, Turn turn)
      throws InterruptedException {
    ObjectNode fields =
        Json.object()
            .put("expansion_type", "slash_command")
            .put("command_args", arguments)
            .put(
                "command_source",
                command.plugin() != null ? "plugin" : command.fromProject() ? "project" : "user")
            .put("prompt", ("/" + command.name() + " " + arguments).strip());
    HookVerdict verdict =
        dispatcher.fire(
            HookEvent.USER_PROMPT_EXPANSION, "command_name", command.name(), fields, turn);
    if (verdict.objection().isPresent()) {
      throw new UsageException(
          "A hook refused /" + command.name() + ": " + verdict.objection().get());
    }
    return verdict.context().orElse("");
  }

  /** Adds the {@code hooks} of a skill to the user's conversation. */
  public void addFrom(MarkdownDefinition skill, Turn turn) {
    dispatcher.add(definedIn(skill, false), turn.root().transcript());
  }

  /** Fires {@code InstructionsLoaded}, once for each file. */
  public void instructionsLoaded(InstructionFile file, @Nullable Path trigger) {
    Turn turn = newTurn.get();
    if (!dispatcher.matching(HookEvent.INSTRUCTIONS_LOADED, List.of(), turn).isEmpty()
        && announcedFiles.add(file.file())) {
      ObjectNode fields =
          Json.object()
              .put("file_path", file.file().toString())
              .put(
                  "memory_type",
                  file.fromUser()
                      ? "User"
                      : file.file().endsWith("CLAUDE.local.md") ? "Local" : "Project");
      file.paths().forEach(glob -> fields.withArrayProperty("globs").add(glob));
      String reason =
          trigger == null
              ? "session_start"
              : file.paths().isEmpty() ? "nested_traversal" : "path_glob_match";
      if (trigger != null) {
        fields.put("trigger_file_path", trigger.toString());
      }
      dispatcher.announce(HookEvent.INSTRUCTIONS_LOADED, "load_reason", reason, fields, turn);
    }
  }

  /** Fires {@code Stop}. */
  public Supervisor onStop() {
    return new StopHooks(dispatcher);
  }

  /**
   * Adds the hooks of a subagent's own file and fires {@code SubagentStart}. Returns what fires
   * {@code SubagentStop} for this run.
   */
  public Supervisor startSubagent(Turn turn) {
    if (turn.agent().equals(ModelHooks.AGENT)) {
      return Supervisor.NONE;
    }
    List<String> types = agentTypes(turn);
    for (MarkdownDefinition role : definitions.find("agents")) {
      String named = role.plugin() == null ? role.content().text("name") : "";
      if (types.get(types.size() - 1).equals(named.isEmpty() ? role.name() : named)) {
        dispatcher.add(definedIn(role, true), turn.transcript());
      }
    }
    try {
      dispatcher
          .run(dispatcher.matching(HookEvent.SUBAGENT_START, types, turn), Json.object(), turn)
          .deliver(turn);
    } catch (InterruptedException cancelled) {
      turn.cancellation().cancel(new Outcome.Interrupted());
    }
    return Supervisor.all(List.of(toolHooks, new StopHooks(dispatcher)));
  }

  @Override
  public List<StatusEntry> status() {
    List<StatusEntry> lines = new ArrayList<>();
    Turn turn = newTurn.get();
    for (HookDefinition hook : dispatcher.all(turn)) {
      String when =
          (hook.event().label + " " + hook.matcher().text()).strip()
              + (hook.condition() == null ? "" : " if " + hook.text("if"));
      lines.add(
          StatusEntry.ok(
              "hook",
              when
                  + ": "
                  + PlainText.line(turn.mask(hook.action()), 60)
                  + " ("
                  + hook.source().name()
                  + ")"));
    }
    faults.forEach(fault -> lines.add(StatusEntry.warning("hook", fault)));
    return lines;
  }

  @Override
  public void close() {
    sessionHooks.end(settings.get(GeneralKeys.UNATTENDED) ? "other" : "prompt_input_exit");
    dispatcher.awaitBackground();
  }

  /** The names of a subagent's role: Claude Code's for a built-in one, and last its own. */
  static List<String> agentTypes(Turn turn) {
    String role = turn.agent().replaceFirst("-\\d+$", "");
    return switch (role) {
      case "explorer" -> List.of("Explore", "Plan", role);
      case "implementer" -> List.of("general-purpose", role);
      default -> List.of(role);
    };
  }

  private List<HookDefinition> definedIn(MarkdownDefinition definition, boolean subagent) {
    if (definition.content().text("hooks").isEmpty()) {
      return List.of();
    } else if (!settings.trusts(definition)) {
      warn("The hooks in " + definition.file() + " are left out until you trust them.");
      return List.of();
    }
    try {
      JsonNode events = definition.content().tree("hooks");
      if (subagent
          && events instanceof ObjectNode table
          && table.path("Stop") instanceof ArrayNode stop) {
        table.withArrayProperty("SubagentStop").addAll(stop);
        table.remove("Stop");
      }
      return parse(
          events, new HookDefinition.Source(definition.file().toString(), definition.variables()));
    } catch (IOException malformed) {
      warn("The hooks in " + definition.file() + " are left out: " + malformed.getMessage());
      return List.of();
    }
  }

  private List<HookDefinition> parse(JsonNode events, HookDefinition.Source source) {
    if (settings.get(DISABLED)) {
      warn(
          "No hook runs, because of "
              + settings.strongest(DISABLED).orElseThrow().describe()
              + ".");
      return List.of();
    }
    return new HookParser(rule -> permissions.pattern(rule, "its \"if\""), this::warn)
        .parse(events, source);
  }

  private void warn(String fault) {
    if (faults.add(fault)) {
      notices.accept(
          fault.replace(
              " in " + settings.directories().home() + File.separator, " in ~" + File.separator));
    }
  }

  private HookDispatcher.Exit run(HookDefinition hook, ObjectNode input, Turn turn)
      throws IOException, InterruptedException {
    if (readsClaudeTranscript(hook) && input.path("session_id").asText().equals(sessions.id())) {
      input.put("transcript_path", ClaudeTranscript.of(turn.root(), sessions));
      if (hook.event() == HookEvent.SUBAGENT_STOP) {
        input.put("agent_transcript_path", ClaudeTranscript.of(turn, sessions));
      }
    }
    if (hook.type().equals("command")) {
      return hook.event().followsEdits() && !hook.isAsync()
          ? undo.recording(turn, () -> commands.run(hook, input, turn))
          : commands.run(hook, input, turn);
    }
    Turn timed = turn.sideTurn();
    CompletableFuture<Void> deadline =
        CompletableFuture.runAsync(
            () -> timed.cancellation().cancel(new Outcome.Interrupted()),
            CompletableFuture.delayedExecutor(hook.timeout().toMillis(), TimeUnit.MILLISECONDS));
    try {
      String answer =
          switch (hook.type()) {
            case "http" -> new RemoteHooks(settings, providers, mcp).post(hook, input, timed);
            case "mcp_tool" ->
                new RemoteHooks(settings, providers, mcp).callTool(hook, input, timed);
            default -> new ModelHooks(models).ask(hook, input, turn.transcript(), timed);
          };
      return new HookDispatcher.Exit(0, answer, "");
    } catch (IOException | InterruptedException failure) {
      turn.cancellation().check();
      if (timed.cancellation().isCancelled()) {
        throw new IOException(
            "it was stopped after " + Quantities.time(hook.timeout()) + ".", failure);
      }
      throw failure;
    } finally {
      deadline.cancel(false);
    }
  }

  /** A hook in one of lungo's own files gets lungo's session file instead. */
  private boolean readsClaudeTranscript(HookDefinition hook) {
    String origin = hook.source().name();
    return hook.source().variables().containsKey("CLAUDE_PLUGIN_ROOT")
        || origin.contains(File.separator + ".claude" + File.separator)
        || origin.startsWith(settings.claude().folder() + File.separator);
  }

  /** The fields that the input of every event has. */
  private ObjectNode commonFields(Turn turn) {
    Mode mode = permissions.mode();
    String claudeMode =
        switch (mode) {
          case PLAN, AUTO -> mode.label();
          case ASK -> "default";
          case DONT_ASK -> "dontAsk";
          case ACCEPT_EDITS -> "acceptEdits";
          case BYPASS -> "bypassPermissions";
        };
    ObjectNode fields =
        Json.object()
            .put("session_id", sessions.id())
            .put("prompt_id", turn.id())
            .put("transcript_path", sessions.file().toString())
            .put("cwd", root.toString())
            .put("permission_mode", claudeMode);
    if (!providers.reasoning().isEmpty()) {
      fields.putObject("effort").put("level", providers.reasoning());
    }
    return turn.agent().isEmpty()
        ? fields
        : fields.put("agent_id", turn.agent()).put("agent_type", agentTypes(turn).get(0));
  }
}
