package dev.lungo.frontend.headless;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.agent.Controls;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Receipt;
import dev.lungo.conversation.TestCounts;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.Usage;
import dev.lungo.frontend.Summaries;
import dev.lungo.platform.json.Json;
import dev.lungo.tool.IndirectCall;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Builds the JSON that scripts read. The format is specified in docs/scripting.md. */
final class JsonRecords {
  static final int VERSION = 1;

  private JsonRecords() {}

  static ObjectNode start(Controls controls) {
    return typed("start")
        .put("version", VERSION)
        .put("session_id", controls.sessionId())
        .put("workspace", controls.workspace().root().toString())
        .put("model", controls.status().model())
        .put("mode", controls.status().mode().label());
  }

  /** The record of an event. Empty for the kinds of event that scripts do not get. */
  static Optional<ObjectNode> of(AgentEvent event) {
    ObjectNode record = null;
    if (event instanceof AgentEvent.Subagent inner) {
      return of(inner.event()).map(nested -> nested.put("subagent", inner.name()));
    } else if (event instanceof AgentEvent.Text text) {
      record = typed("text").put("delta", text.delta());
    } else if (event instanceof AgentEvent.Reasoning reasoning) {
      record = typed("reasoning").put("delta", reasoning.delta());
    } else if (event instanceof AgentEvent.Retrying retry) {
      record = typed("retry").put("reason", retry.reason()).put("attempt", retry.attempt());
      record.put("delay_ms", retry.delay().toMillis());
    } else if (event instanceof AgentEvent.Added added
        && added.message() instanceof Message.Assistant reply) {
      record = typed("assistant").put("text", reply.text());
      ArrayNode calls = record.putArray("calls");
      for (ToolCall call : IndirectCall.unwrapped(reply)) {
        calls
            .addObject()
            .put("id", call.id())
            .put("tool", call.name())
            .put("arguments", call.arguments());
      }
      record.set("usage", usage(reply.usage()));
    } else if (event instanceof AgentEvent.ToolStarted started) {
      record =
          typed("tool_start").put("id", started.call().id()).put("tool", started.call().name());
    } else if (event instanceof AgentEvent.ToolFinished finished) {
      record =
          typed("tool_result").put("id", finished.call().id()).put("tool", finished.call().name());
      record.put("status", label(finished.output().status())).put("text", finished.output().text());
      record
          .put("exit_code", finished.output().exitCode())
          .put("hidden_failure", textOrNull(finished.output().hiddenFailure()))
          .put("duration_ms", finished.took().toMillis());
    } else if (event instanceof AgentEvent.Plan plan) {
      record = typed("plan");
      ArrayNode steps = record.putArray("steps");
      plan.steps()
          .forEach(
              step -> steps.addObject().put("text", step.text()).put("state", label(step.state())));
    } else if (event instanceof AgentEvent.Notice notice) {
      record = typed("notice").put("text", notice.text());
    }
    return Optional.ofNullable(record);
  }

  /** The fields that Claude Code's result also has mean the same here. */
  static ObjectNode result(
      AgentEvent.TurnEnded ended, String answer, String sessionId, List<Approver.Request> refused) {
    boolean failed = !(ended.outcome() instanceof Outcome.Answered);
    ObjectNode result =
        typed("result")
            .put("version", VERSION)
            .put("subtype", subtype(ended.outcome()))
            .put("is_error", failed)
            .put("result", answer)
            .put("error", failed ? Summaries.reason(ended.outcome()) : null)
            .put("session_id", sessionId)
            .put("num_turns", ended.steps())
            .put("duration_ms", ended.took().toMillis())
            .put("total_cost_usd", ended.usage().cost());
    result.set("usage", usage(ended.usage()));
    result.set("receipt", receipt(ended.receipt()));
    ArrayNode refusals = result.putArray("refused");
    for (Approver.Request request : refused) {
      refusals
          .addObject()
          .put("tool", request.call().name())
          .put("reason", request.reason())
          .put("flag", request.flag());
    }
    return result;
  }

  private static String subtype(Outcome outcome) {
    if (outcome instanceof Outcome.Answered) {
      return "success";
    }
    return outcome instanceof Outcome.StepCapReached
        ? "error_max_turns"
        : "error_" + outcome.label();
  }

  private static ObjectNode usage(Usage usage) {
    return Json.object()
        .put("input_tokens", usage.input())
        .put("output_tokens", usage.output())
        .put("cached_tokens", usage.cached())
        .put("cache_write_tokens", usage.cacheWritten());
  }

  private static ObjectNode receipt(Receipt receipt) {
    ObjectNode record = Json.object();
    ArrayNode changes = record.putArray("changes");
    for (Receipt.Change change : receipt.changes()) {
      changes
          .addObject()
          .put("path", change.path())
          .put("kind", label(change.kind()))
          .put("added", change.added())
          .put("removed", change.removed())
          .put("by_shell", change.byShell());
    }
    Receipt.Check check = receipt.lastCheck();
    if (check == null) {
      record.putNull("last_check");
    } else {
      ObjectNode last =
          record
              .putObject("last_check")
              .put("command", check.command())
              .put("exit_code", check.exitCode())
              .put("duration_ms", check.took().toMillis())
              .put("stale", check.stale())
              .put("passed", check.passed());
      last.set("tests", tests(check.tests()));
    }
    record.set("head", head(receipt.head()));
    record.put("refused", textOrNull(receipt.refused()));
    receipt.warnings().forEach(record.putArray("warnings")::add);
    receipt.jobs().forEach(record.putArray("jobs")::add);
    return record;
  }

  private static @Nullable ObjectNode tests(@Nullable TestCounts tests) {
    return tests == null
        ? null
        : Json.object()
            .put("run", tests.run())
            .put("failed", tests.failed())
            .put("skipped", tests.skipped())
            .put("partial", tests.partial());
  }

  private static @Nullable ObjectNode head(Receipt.@Nullable HeadMove head) {
    if (head == null) {
      return null;
    }
    ObjectNode record =
        Json.object()
            .put("from_branch", textOrNull(head.fromBranch()))
            .put("to_branch", textOrNull(head.toBranch()))
            .put("from_commit", textOrNull(head.fromCommit()))
            .put("to_commit", textOrNull(head.toCommit()));
    ArrayNode commits = record.putArray("commits");
    for (Receipt.Commit commit : head.commits()) {
      commits.addObject().put("id", commit.id()).put("subject", commit.subject());
    }
    return record;
  }

  private static @Nullable String textOrNull(String text) {
    return text.isEmpty() ? null : text;
  }

  private static ObjectNode typed(String type) {
    return Json.object().put("type", type);
  }

  private static String label(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
