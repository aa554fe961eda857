package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Turn;
import dev.lungo.extension.mcp.Mcp;
import dev.lungo.history.session.Sessions;
import dev.lungo.history.undo.Undo;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.Quantities;
import dev.lungo.provider.Providers;
import dev.lungo.safety.permission.Permissions;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Runs one hook by its type, and knows what every hook is told of the session. */
record HookRunner(
    Settings settings,
    Path root,
    Sessions sessions,
    Permissions permissions,
    Providers providers,
    CommandHooks commands,
    Mcp mcp,
    Undo undo,
    Hooks.Models models)
    implements HookDispatcher.Runner {
  @Override
  public HookDispatcher.Exit run(HookDefinition hook, ObjectNode input, Turn turn)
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
  ObjectNode commonFields(Turn turn) {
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
        : fields.put("agent_id", turn.agent()).put("agent_type", Hooks.agentTypes(turn).get(0));
  }
}
