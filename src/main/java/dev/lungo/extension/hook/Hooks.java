package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.builtin.shell.ShellTools;
import dev.lungo.config.Key;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.Turn;
import dev.lungo.history.session.Sessions;
import dev.lungo.history.undo.Undo;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.process.ChildProcess;
import dev.lungo.platform.process.HostShell;
import dev.lungo.platform.text.Quantities;
import dev.lungo.safety.permission.Permissions;
import dev.lungo.tool.Feature;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Invocation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Runs the user's own commands at fixed points, in Claude Code's format: before a prompt, around a
 * tool call, before compaction, and when the model stops. {@link HookDispatcher} gives each hook
 * the event as JSON on stdin and reads its verdict from the exit status and stdout. Hooks run
 * outside the sandbox. With none configured, every method here returns something that does nothing.
 */
public final class Hooks implements Feature {
  private static final Duration MAX_SESSION_END = Duration.ofSeconds(5);

  private static final Key<List<SettingValue>> HOOKS =
      Key.table(
          "hooks",
          "matcher",
          "type",
          "command",
          "timeout",
          "async",
          "statusMessage",
          "hooks.type",
          "hooks.command",
          "hooks.timeout",
          "hooks.async",
          "hooks.statusMessage");

  public static final List<Key<?>> KEYS = List.of(HOOKS);

  private final Path root;
  private final Sessions sessions;
  private final Permissions permissions;
  private final HostShell host;
  private final Undo undo;
  private final Supplier<Turn> newTurn;
  private final boolean any;
  private final HookDispatcher dispatcher;
  private final ToolHooks toolHooks;
  private final PromptHooks promptHooks;

  /** {@code newTurn} makes the turn in which {@code SessionEnd} hooks run. */
  public Hooks(
      Settings settings,
      Workspace workspace,
      Sessions sessions,
      Permissions permissions,
      ShellTools shell,
      Undo undo,
      Supplier<Turn> newTurn,
      Notices notices) {
    this.root = workspace.root();
    this.sessions = sessions;
    this.permissions = permissions;
    this.host = shell.host();
    this.undo = undo;
    this.newTurn = newTurn;
    List<HookDefinition> configured = new ArrayList<>();
    for (SettingValue events : settings.get(HOOKS)) {
      configured.addAll(HookDefinition.parse(events.json(), events.origin(), notices));
    }
    any = !configured.isEmpty();
    dispatcher = new HookDispatcher(configured, this::runWithUndo, this::commonFields);
    toolHooks = new ToolHooks(dispatcher, root);
    promptHooks = new PromptHooks(dispatcher);
  }

  /** The command line of every hook in the settings. */
  public static List<String> commandLines(Settings settings) {
    List<String> commands = new ArrayList<>();
    for (SettingValue hooks : settings.get(HOOKS)) {
      commands.addAll(hooks.json().findValuesAsText("command"));
    }
    return commands;
  }

  /** Fires {@code SessionStart} and {@code UserPromptSubmit}. */
  public Supervisor onPrompt() {
    return any ? promptHooks : Supervisor.NONE;
  }

  /** Fires {@code PreToolUse}, then {@code PostToolUse} or {@code PostToolUseFailure}. */
  public Interceptor aroundTools() {
    return any ? toolHooks : Interceptor.NONE;
  }

  /** Fires {@code PermissionRequest}, whose hooks may answer in the user's place. */
  public Optional<Approval> beforeAsking(Invocation invocation, Approver.Request request)
      throws InterruptedException {
    return any ? toolHooks.beforeAsking(invocation, request) : Optional.empty();
  }

  /** Fires {@code PreCompact}. */
  public void beforeCompaction(boolean manual, Turn turn) throws InterruptedException {
    dispatcher.announce("PreCompact", "trigger", manual ? "manual" : "auto", Json.object(), turn);
  }

  /** Fires {@code Stop}. */
  public Supervisor onStop() {
    return any ? new StopHooks(dispatcher, "Stop") : Supervisor.NONE;
  }

  /** Fires {@code SubagentStop}. Each run of a subagent needs one of its own. */
  public Supervisor onSubagentStop() {
    return any ? new StopHooks(dispatcher, "SubagentStop") : Supervisor.NONE;
  }

  /** Fires {@code SessionEnd}, if a conversation has begun. */
  @Override
  public void close() {
    try {
      if (promptHooks.hasBegun()) {
        dispatcher.announce("SessionEnd", "reason", "other", Json.object(), newTurn.get());
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Formatters run after a tool or at the end, and undo must take their changes back too. */
  private HookDispatcher.Exit runWithUndo(HookDefinition hook, String input, Turn turn)
      throws IOException, InterruptedException {
    boolean afterwards = hook.event().startsWith("Post") || hook.event().endsWith("Stop");
    return afterwards && !hook.async()
        ? undo.recording(turn, () -> run(hook, input, turn))
        : run(hook, input, turn);
  }

  private HookDispatcher.Exit run(HookDefinition hook, String input, Turn turn)
      throws IOException, InterruptedException {
    Map<String, String> variables =
        Map.of("CLAUDE_PROJECT_DIR", root.toString(), "LUNGO_PROJECT_DIR", root.toString());
    boolean leaving =
        hook.event().equals("SessionEnd") && hook.timeout().compareTo(MAX_SESSION_END) > 0;
    Duration timeout = leaving ? MAX_SESSION_END : hook.timeout();
    ChildProcess.Result result =
        host.spawn(host.script(hook.command()), root, variables)
            .finish(input, timeout, turn.cancellation());
    if (result.timedOut()) {
      throw new IOException("it was stopped after " + Quantities.time(timeout) + ".");
    }
    return new HookDispatcher.Exit(result.status(), result.out(), result.err());
  }

  /** The fields that the input of every event has. */
  private ObjectNode commonFields() {
    Mode mode = permissions.mode();
    String claudeMode =
        switch (mode) {
          case PLAN, AUTO -> mode.label();
          case ASK -> "default";
          case DONT_ASK -> "dontAsk";
          case ACCEPT_EDITS -> "acceptEdits";
          case BYPASS -> "bypassPermissions";
        };
    return Json.object()
        .put("session_id", sessions.id())
        .put("transcript_path", sessions.file().toString())
        .put("cwd", root.toString())
        .put("permission_mode", claudeMode);
  }
}
