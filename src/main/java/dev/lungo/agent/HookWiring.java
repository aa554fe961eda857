package dev.lungo.agent;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.config.SettingValue;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Turn;
import dev.lungo.extension.hook.HookDefinition;
import dev.lungo.extension.hook.HookDispatcher;
import dev.lungo.extension.hook.PromptHooks;
import dev.lungo.extension.hook.StopHooks;
import dev.lungo.extension.hook.ToolHooks;
import dev.lungo.frontend.Summaries;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.process.ChildProcess;
import dev.lungo.platform.process.HostShell;
import dev.lungo.tool.Interceptor;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The user's hooks. With none configured, nothing is plugged in. */
final class HookWiring {
  private static final Duration LONGEST_FAREWELL = Duration.ofSeconds(5);

  private final Parts parts;
  private final HostShell host;
  private final @Nullable HookDispatcher hooks;

  HookWiring(
      Parts parts,
      SessionWiring sessions,
      SafetyWiring safety,
      ShellWiring shell,
      UndoWiring undo) {
    this.parts = parts;
    this.host = shell.host();
    List<HookDefinition> configured = new ArrayList<>();
    for (SettingValue events : parts.settings.every("hooks")) {
      configured.addAll(HookDefinition.parse(events.json(), events.origin(), parts::notice));
    }
    if (configured.isEmpty()) {
      hooks = null;
      return;
    }
    // Formatters run after a tool or at the end, and undo must take their changes back too.
    HookDispatcher.Runner runner =
        (hook, input, turn) ->
            !hook.async() && (hook.event().startsWith("Post") || hook.event().endsWith("Stop"))
                ? undo.covering(turn, () -> run(hook, input, turn))
                : run(hook, input, turn);
    HookDispatcher all =
        new HookDispatcher(configured, runner, () -> describe(parts, sessions, safety.mode()));
    hooks = all;
    ToolHooks round = new ToolHooks(all, parts.workspace.root());
    PromptHooks before = new PromptHooks(all);
    parts.intercept(Interceptor.Stage.HOOKS, round);
    safety.beforeAsking(round::beforeAsking);
    parts.supervise(Parts.Rank.GATE, before);
    parts.supervise(Parts.Rank.VERDICT, new StopHooks(all, "Stop"));
    parts.onClose(() -> farewell(all, before, parts.newTurn()));
  }

  /** Fires {@code PreCompact}. */
  void beforeCompaction(boolean manual, Turn turn) throws InterruptedException {
    if (hooks != null) {
      hooks.announce("PreCompact", "trigger", manual ? "manual" : "auto", Json.object(), turn);
    }
  }

  /** The supervisor that fires {@code SubagentStop} in a subagent's loop. */
  Supervisor forSubagent() {
    return hooks == null ? new Supervisor() {} : new StopHooks(hooks, "SubagentStop");
  }

  private HookDispatcher.Ending run(HookDefinition hook, String input, Turn turn)
      throws IOException, InterruptedException {
    Path root = parts.workspace.root();
    Map<String, String> variables =
        Map.of("CLAUDE_PROJECT_DIR", root.toString(), "LUNGO_PROJECT_DIR", root.toString());
    boolean leaving =
        hook.event().equals("SessionEnd") && hook.timeout().compareTo(LONGEST_FAREWELL) > 0;
    Duration timeout = leaving ? LONGEST_FAREWELL : hook.timeout();
    ChildProcess.Result result =
        host.spawn(host.script(hook.command()), root, variables)
            .finish(input, timeout, turn.cancellation());
    if (result.timedOut()) {
      throw new IOException("it was stopped after " + Summaries.time(timeout) + ".");
    }
    return new HookDispatcher.Ending(result.status(), result.out(), result.err());
  }

  private static void farewell(HookDispatcher hooks, PromptHooks before, Turn turn) {
    try {
      if (before.hasBegun()) {
        hooks.announce("SessionEnd", "reason", "other", Json.object(), turn);
      }
    } catch (InterruptedException impatient) {
      Thread.currentThread().interrupt();
    }
  }

  private static ObjectNode describe(Parts parts, SessionWiring sessions, Mode mode) {
    String theirMode =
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
        .put("cwd", parts.workspace.root().toString())
        .put("permission_mode", theirMode);
  }
}
