package dev.lungo.tool;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Ids;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.json.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs the model's tool calls with the tools of a {@link Toolbox}, in parallel where that is safe.
 * Each conversation has its own registry.
 */
public final class ToolRegistry {
  /** The most calls of one reply that run at once. */
  private static final int MAX_PARALLEL_CALLS = 8;

  private final Toolbox toolbox;
  private final List<Interceptor> interceptors;
  private final List<ToolExecution> early = new ArrayList<>();
  private boolean mayStartEarly = true;

  /** The interceptors wrap each call. The first is the outermost. */
  public ToolRegistry(Toolbox toolbox, List<Interceptor> interceptors) {
    this.toolbox = toolbox;
    this.interceptors = List.copyOf(interceptors);
  }

  /**
   * The tools to offer in a new request. Calls that started early for the last one are discarded.
   */
  public synchronized List<ToolSpec> offer() {
    discardEarly();
    return toolbox.specs();
  }

  /** Lets the interceptors get ready for a call that is still streaming. */
  public void expect(String tool, String arguments) {
    interceptors.forEach(interceptor -> interceptor.expect(tool, arguments));
  }

  /** Starts a call while its reply still streams, if it and all calls before it are read-only. */
  public synchronized void startEarly(ToolCall call, Turn turn) {
    mayStartEarly &=
        early.size() < MAX_PARALLEL_CALLS && scheduling(call) == Tool.Scheduling.READ_ONLY;
    if (mayStartEarly) {
      ToolExecution execution = prepare(call, turn);
      early.add(execution);
      execution.start();
    }
  }

  /** Adds one result for each call, in order, even when the turn is cancelled. */
  public void answer(List<ToolCall> calls, Turn turn) {
    List<ToolExecution> executions = reuseOrPrepare(calls, turn);
    executions.forEach(ToolExecution::confirm);
    for (int at = 0; at < calls.size(); at++) {
      // Only calls with the same scheduling overlap: a read must see what a subagent before it
      // changed.
      Tool.Scheduling kind = scheduling(calls.get(at));
      if (kind != Tool.Scheduling.IN_ORDER) {
        int end = Math.min(calls.size(), at + MAX_PARALLEL_CALLS);
        for (int next = at + 1; next < end && scheduling(calls.get(next)) == kind; next++) {
          executions.get(next).start();
        }
      }
      executions.get(at).deliver(executions.subList(0, at));
    }
  }

  /** Runs a call that the model did not make, such as the read of an attached file. */
  public ToolOutput call(String tool, ObjectNode arguments, Turn turn) {
    return prepare(new ToolCall(Ids.next(), tool, Json.write(arguments)), turn).runAlone();
  }

  /** Discards the calls that started early for a reply that was never completed. */
  public synchronized void discardEarly() {
    early.forEach(ToolExecution::discard);
    early.clear();
    mayStartEarly = true;
  }

  /**
   * Reuses the calls that started early, as far as the finished reply begins with the same calls.
   */
  private synchronized List<ToolExecution> reuseOrPrepare(List<ToolCall> calls, Turn turn) {
    List<ToolExecution> executions = new ArrayList<>();
    for (ToolCall call : calls) {
      if (!early.isEmpty() && same(early.get(0).call(), call)) {
        executions.add(early.remove(0));
      } else {
        discardEarly();
        executions.add(prepare(call, turn));
      }
    }
    discardEarly();
    return executions;
  }

  private static boolean same(ToolCall begun, ToolCall call) {
    return !call.cutOff()
        && begun.id().equals(call.id())
        && begun.name().equals(call.name())
        && begun.arguments().equals(call.arguments());
  }

  private Tool.Scheduling scheduling(ToolCall call) {
    return toolbox.find(call.name()).map(Tool::scheduling).orElse(Tool.Scheduling.IN_ORDER);
  }

  private ToolExecution prepare(ToolCall call, Turn turn) {
    Invocation invocation;
    try {
      Tool tool = toolbox.use(call.name());
      invocation = new Invocation(call, tool, tool.tidy(arguments(call)), turn);
    } catch (ToolException malformed) {
      invocation =
          new Invocation(call, new MalformedCall(call.name(), malformed), Json.object(), turn);
    }
    return new ToolExecution(invocation, interceptors);
  }

  private static ObjectNode arguments(ToolCall call) throws ToolException {
    if (call.cutOff()) {
      throw new ToolException(
          "Your reply was cut off, so this call did not run. Send it again; if it is long, split"
              + " it into smaller calls.");
    }
    try {
      JsonNode parsed = Json.parseLeniently(call.arguments());
      if (parsed.isTextual()) { // The model encoded the JSON twice.
        parsed = Json.parseLeniently(parsed.asText());
      }
      if (parsed instanceof ObjectNode object) {
        return object;
      } else if (parsed.isMissingNode() || parsed.isNull()) {
        return Json.object();
      }
      throw new ToolException("The arguments must be one JSON object.");
    } catch (IOException malformed) {
      throw new ToolException(
          "The arguments are not valid JSON ("
              + Json.describe(malformed)
              + "). Send the call again.",
          malformed);
    }
  }

  /** Stands in for the tool of a malformed call, so that the loop guard still sees the call. */
  private record MalformedCall(String name, ToolException reason) implements Tool {
    @Override
    public ToolSpec spec() {
      return new ToolSpec(name, "", "{}");
    }

    @Override
    public Action plan(ObjectNode arguments, Turn turn) throws ToolException {
      throw reason;
    }
  }
}
