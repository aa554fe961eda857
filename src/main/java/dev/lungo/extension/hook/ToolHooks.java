package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.platform.json.Json;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Invocation;
import dev.lungo.tool.ToolTraits;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs the hooks around a tool call: before it, when it needs approval, and after it. */
final class ToolHooks implements Interceptor {
  private final HookDispatcher hooks;
  private final Path root;

  ToolHooks(HookDispatcher hooks, Path root) {
    this.hooks = hooks;
    this.root = root;
  }

  @Override
  public ToolOutput intercept(Invocation invocation, Next next) throws InterruptedException {
    HookVerdict before = fire("PreToolUse", invocation, Json.object());
    if (before.objection().isPresent()) {
      return ToolOutput.notRun("Not run: a hook refused it. " + before.objection().get());
    }
    before
        .updatedInput()
        .ifPresent(
            input ->
                invocation.setArguments(ClaudeToolInput.toOurs(invocation.call().name(), input)));
    invocation.advise(before.advice());

    ToolOutput output = next.proceed();
    if (output.status() == ToolOutput.Status.OK || output.status() == ToolOutput.Status.FAILED) {
      boolean ok = output.status() == ToolOutput.Status.OK;
      HookVerdict after =
          fire(ok ? "PostToolUse" : "PostToolUseFailure", invocation, response(invocation, output));
      for (Optional<String> remark :
          List.of(before.context(), after.objection(), after.context())) {
        output = remark.isPresent() ? output.withNote("Hook: " + remark.get()) : output;
      }
    }
    return output;
  }

  /**
   * Lets hooks answer a permission request for the user. If none does, fires {@code Notification}.
   */
  Optional<Approval> beforeAsking(Invocation invocation, Approver.Request request)
      throws InterruptedException {
    HookVerdict verdict = fire("PermissionRequest", invocation, Json.object());
    if (verdict.objection().isPresent()) {
      return verdict.objection().map(Approval::deny);
    } else if (verdict.advice() == Invocation.Advice.ALLOW) {
      return Optional.of(Approval.ONCE);
    }
    ObjectNode message =
        Json.object().put("message", "lungo needs your permission to use " + request.call().name());
    hooks.announce(
        "Notification", "notification_type", "permission_prompt", message, invocation.turn());
    return Optional.empty();
  }

  private HookVerdict fire(String event, Invocation invocation, ObjectNode fields)
      throws InterruptedException {
    String tool = invocation.call().name();
    List<String> names = new ArrayList<>(ToolTraits.of(tool).claudeNames());
    names.add(tool);
    if (!hooks.any(event, names)) {
      return new HookVerdict();
    }
    invocation.awaitConfirmation();
    fields.put("tool_name", names.get(0)).put("tool_use_id", invocation.call().id());
    fields.set("tool_input", ClaudeToolInput.toTheirs(tool, invocation.arguments(), root));
    return hooks.fire(event, names, fields, invocation.turn());
  }

  private static ObjectNode response(Invocation invocation, ToolOutput output) {
    boolean ok = output.status() == ToolOutput.Status.OK;
    ObjectNode fields = Json.object();
    ObjectNode response = fields.putObject("tool_response").put("success", ok);
    Effect effect = invocation.plannedEffect().orElse(null);
    if (effect instanceof Effect.Run) {
      response.put("stdout", output.text()).put("stderr", "").put("interrupted", false);
      response.put("exit_code", output.exitCode());
    } else {
      response.put("content", output.text());
    }
    if (effect instanceof Effect.Edit edit) {
      response.put("filePath", edit.path().toString());
    }
    return ok ? fields : fields.put("error", output.text());
  }
}
