package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.config.Directories;
import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.json.Json;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Invocation;
import dev.lungo.tool.ToolTraits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Runs the hooks around a tool call: before it, when it needs approval, and after it. */
final class ToolHooks implements Interceptor, Supervisor {
  private final HookDispatcher hooks;
  private final ChangeHooks changes;
  private final Path root;
  private final Directories directories;

  /** The folder that hooks last heard of, and the calls for the next {@code PostToolBatch}. */
  private final class ConversationState {
    volatile Path folder = root;

    final Queue<ObjectNode> batch = new ConcurrentLinkedQueue<>();
  }

  ToolHooks(HookDispatcher hooks, ChangeHooks changes, Path root, Directories directories) {
    this.directories = directories;
    this.hooks = hooks;
    this.changes = changes;
    this.root = root;
  }

  @Override
  public ToolOutput intercept(Invocation invocation, Next next) throws InterruptedException {
    if (hooks.all(invocation.turn()).isEmpty()) {
      return next.proceed();
    }
    followFolder(invocation);
    HookVerdict before = fire(HookEvent.PRE_TOOL_USE, invocation, Json.object());
    if (before.field("updatedInput") instanceof ObjectNode input) {
      invocation.setArguments(ClaudeToolInput.toOurs(invocation.toolForHooks(), input));
    }
    Optional<String> objection =
        before.objection().isPresent() ? before.objection() : TaskHooks.check(hooks, invocation);
    if (objection.isPresent()) {
      return ToolOutput.notRun("Not run: a hook refused it. " + objection.get());
    } else if (before.advice() == Invocation.Advice.ASK
        && before.field("permissionDecisionReason").isTextual()) {
      invocation
          .turn()
          .notice("Hook: " + HookVerdict.capped(before.field("permissionDecisionReason").asText()));
    }
    invocation.advise(before.advice());
    long begun = System.nanoTime();
    ToolOutput output =
        after(invocation, next.proceed(), Duration.ofNanos(System.nanoTime() - begun));
    if (!hooks.matching(HookEvent.POST_TOOL_BATCH, List.of(), invocation.turn()).isEmpty()) {
      ObjectNode call = callFields(invocation).put("tool_response", output.text());
      invocation.whenDelivered(() -> state(invocation.turn()).batch.add(call));
    }
    return withRemark(output, before.context());
  }

  /** Fires {@code PostToolBatch} once a reply's calls have their results. */
  @Override
  public boolean addFollowUps(Message.Assistant reply, Turn turn) throws InterruptedException {
    Queue<ObjectNode> batch = state(turn).batch;
    if (!batch.isEmpty()) {
      ObjectNode fields = Json.object();
      fields.putArray("tool_calls").addAll(List.copyOf(batch));
      batch.clear();
      HookVerdict verdict = hooks.fire(HookEvent.POST_TOOL_BATCH, fields, turn);
      verdict
          .objection()
          .ifPresentOrElse(why -> HookDispatcher.stop(why, turn), () -> verdict.deliver(turn));
    }
    return false;
  }

  /**
   * Lets hooks answer a permission request for the user. If none does, fires {@code Notification}.
   */
  Optional<Approval> beforeAsking(Invocation invocation, Approver.Request request)
      throws InterruptedException {
    ObjectNode fields =
        Json.object().set("permission_suggestions", PermissionUpdates.suggestions(request));
    HookVerdict verdict = fire(HookEvent.PERMISSION_REQUEST, invocation, fields);
    JsonNode other = verdict.field("updatedInput");
    if (verdict.objection().isPresent()) {
      if (verdict.field("interrupt").asBoolean()) {
        HookDispatcher.stop(verdict.objection().get(), invocation.turn());
      }
      return verdict.objection().map(Approval::deny);
    } else if (other.isObject() && !other.equals(callFields(invocation).path("tool_input"))) {
      // The call has been judged as it is, so the other one must come as a new call.
      return Optional.of(Approval.deny("A hook allows only this input: " + Json.write(other)));
    } else if (verdict.advice() == Invocation.Advice.ALLOW) {
      return Optional.of(Approval.ONCE);
    }
    hooks.notifyUser(
        "permission_prompt",
        "lungo needs your permission to use " + request.call().name(),
        invocation.turn());
    return Optional.empty();
  }

  private ToolOutput after(Invocation invocation, ToolOutput output, Duration took)
      throws InterruptedException {
    if (output.status() == ToolOutput.Status.NOT_RUN) {
      HookVerdict denied =
          fire(HookEvent.PERMISSION_DENIED, invocation, Json.object().put("reason", output.text()));
      return denied.field("retry").asBoolean()
          ? output.withNote("Hook: you may try it again.")
          : output;
    } else if (output.status() == ToolOutput.Status.INTERRUPTED) {
      return output;
    }
    HookEvent event =
        output.status() == ToolOutput.Status.OK
            ? HookEvent.POST_TOOL_USE
            : HookEvent.POST_TOOL_USE_FAILURE;
    HookVerdict verdict =
        fire(
            event,
            invocation,
            ClaudeToolOutput.fields(invocation, output).put("duration_ms", took.toMillis()));
    JsonNode updated = verdict.field("updatedToolOutput");
    if (updated.isMissingNode() && invocation.call().name().startsWith("mcp__")) {
      updated = verdict.field("updatedMCPToolOutput");
    }
    ToolOutput shown =
        updated.isMissingNode() || updated.isNull()
            ? output
            : output.withText(ClaudeToolOutput.textOf(updated));
    return withRemark(withRemark(shown, verdict.objection()), verdict.context());
  }

  private HookVerdict fire(HookEvent event, Invocation invocation, ObjectNode fields)
      throws InterruptedException {
    String tool = invocation.call().name();
    List<String> names = new ArrayList<>(ToolTraits.of(invocation.toolForHooks()).claudeNames());
    names.addAll(List.of(invocation.toolForHooks(), tool));
    List<HookDefinition> matching = hooks.matching(event, names, invocation.turn());
    if (matching.stream().anyMatch(hook -> hook.condition() != null)) {
      List<Effect> effects = effects(invocation);
      matching.removeIf(
          hook ->
              hook.condition() != null
                  && !effects.isEmpty()
                  && !hook.condition().matches(tool, effects));
    }
    if (matching.isEmpty()) {
      return new HookVerdict();
    }
    invocation.awaitConfirmation();
    fields.put("cwd", state(invocation.turn()).folder.toString()).setAll(callFields(invocation));
    return hooks.run(matching, fields, invocation.turn());
  }

  /** What the call does or would do. Empty if it cannot be planned, and then every hook runs. */
  private static List<Effect> effects(Invocation invocation) {
    boolean planned = invocation.plannedEffect().isPresent();
    try {
      return invocation.action().effects();
    } catch (ToolException | IOException | UncheckedIOException unplannable) {
      return List.of();
    } finally {
      if (!planned) {
        // This drops the plan, since a hook may change the files that it rests on.
        invocation.setArguments(invocation.arguments());
      }
    }
  }

  /** Fires {@code CwdChanged} before the first command that starts in another folder. */
  private void followFolder(Invocation invocation) throws InterruptedException {
    ConversationState state = state(invocation.turn());
    for (Effect effect :
        invocation.call().name().equals("run_command") ? effects(invocation) : List.<Effect>of()) {
      if (effect instanceof Effect.Run run && !run.directory().equals(state.folder)) {
        String folder = run.directory().toString();
        ObjectNode fields =
            Json.object()
                .put("cwd", folder)
                .put("old_cwd", state.folder.toString())
                .put("new_cwd", folder);
        state.folder = run.directory();
        HookVerdict verdict = hooks.fire(HookEvent.CWD_CHANGED, fields, invocation.turn());
        verdict.objection().ifPresent(invocation.turn()::notice);
        changes.watch(verdict);
      }
    }
  }

  private ConversationState state(Turn turn) {
    return turn.transcript().state(ConversationState.class, ConversationState::new);
  }

  private ObjectNode callFields(Invocation invocation) {
    String tool = invocation.toolForHooks();
    return Json.object()
        .put("tool_name", ClaudeToolInput.name(tool))
        .put("tool_use_id", invocation.call().id())
        .set(
            "tool_input",
            ClaudeToolInput.toTheirs(
                tool, invocation.argumentsForHooks(), path -> directories.resolve(root, path)));
  }

  private static ToolOutput withRemark(ToolOutput output, Optional<String> remark) {
    return remark.isPresent() ? output.withNote("Hook: " + remark.get()) : output;
  }
}
