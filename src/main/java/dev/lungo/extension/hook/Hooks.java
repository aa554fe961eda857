package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.builtin.shell.ShellTools;
import dev.lungo.config.Definitions;
import dev.lungo.config.GeneralKeys;
import dev.lungo.config.Key;
import dev.lungo.config.MarkdownDefinition;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.context.prompt.InstructionFile;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Approver;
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
import dev.lungo.provider.Providers;
import dev.lungo.safety.permission.Permissions;
import dev.lungo.tool.Feature;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Invocation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
  static final Key<List<SettingValue>> HOOKS = Key.table("hooks");
  static final Key<Boolean> DISABLED = Key.toggle("disableAllHooks", false);
  static final Key<List<SettingValue>> ALLOWED_URLS = Key.list("allowedHttpHookUrls");

  static final Key<List<SettingValue>> ALLOWED_VARIABLES = Key.list("httpHookAllowedEnvVars");

  static final Key<Optional<String>> SETUP =
      Key.optional("setup", SessionHooks::setupTrigger)
          .flag("--setup KIND", "First run the Setup hooks for init or for maintenance.")
          .forOneRun();

  public static final List<Key<?>> KEYS =
      List.of(HOOKS, DISABLED, ALLOWED_URLS, ALLOWED_VARIABLES, SETUP);

  private final Settings settings;
  private final ShellTools shell;
  private final Supplier<Turn> newTurn;
  private final HookSources sources;
  private final HookDispatcher dispatcher;
  private final InstructionHooks instructionHooks;
  private final ToolHooks toolHooks;
  private final SessionHooks sessionHooks;
  private final PermissionUpdates updates;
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
    this.shell = shell;
    this.newTurn = newTurn;
    Path root = workspace.root();
    var commands = new CommandHooks(settings, root, shell.host(), shell::export);
    var runner =
        new HookRunner(
            settings, root, sessions, permissions, providers, commands, mcp, undo, models);
    sources =
        new HookSources(
            settings, new Definitions(settings, workspace, notices), permissions, notices);
    updates = new PermissionUpdates(permissions);
    var answers = new SessionAnswers(sessions, updates, () -> reloadSkills.run(), notices);
    dispatcher =
        new HookDispatcher(sources.configured(), runner, runner::commonFields, answers, notices);
    display = new DisplayHooks(dispatcher);
    instructionHooks = new InstructionHooks(dispatcher);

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
    return new WorktreeHooks(settings, HookSources.withoutAgent(settings));
  }

  /** Fires the events before a turn, between its replies and after it. */
  public Supervisor onPrompt() {
    return Supervisor.all(List.of(updates, display, toolHooks, sessionHooks));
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

  /** Fires {@code Elicitation} and {@code ElicitationResult}. */
  public Mcp.ElicitationListener aroundElicitation() {
    return new ElicitationHooks(dispatcher);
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
    dispatcher.add(sources.definedIn(skill, false), turn.root().transcript());
  }

  /** Fires {@code InstructionsLoaded}, once for each file. */
  public void instructionsLoaded(InstructionFile file, @Nullable Path trigger) {
    instructionHooks.loaded(file, trigger, newTurn.get());
  }

  /** Fires {@code Stop}. */
  public Supervisor onStop() {
    return new StopHooks(dispatcher, shell);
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
    dispatcher.add(sources.ofRole(types.get(types.size() - 1)), turn.transcript());
    try {
      dispatcher
          .run(dispatcher.matching(HookEvent.SUBAGENT_START, types, turn), Json.object(), turn)
          .deliver(turn);
    } catch (InterruptedException cancelled) {
      turn.cancellation().cancel(new Outcome.Interrupted());
    }
    return Supervisor.all(List.of(toolHooks, new StopHooks(dispatcher, shell)));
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
    sources.faults().forEach(fault -> lines.add(StatusEntry.warning("hook", fault)));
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
}
