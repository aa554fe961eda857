package dev.lungo.tool;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Ids;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Runs the model's tool calls with the tools of a {@link Toolbox}, in parallel where that is safe.
 * {@link CallTranslator} first puts each call into our own terms. Each conversation has its own
 * registry.
 */
public final class ToolRegistry {
  /** The most calls of one reply that run at once. */
  private static final int MAX_PARALLEL_CALLS = 8;

  private final Toolbox toolbox;
  private final List<Interceptor> interceptors;
  private final List<Prepared> early = new ArrayList<>();
  private boolean mayStartEarly = true;

  /** A call as the model wrote it, ready to run. */
  private record Prepared(ToolCall call, Tool.Scheduling scheduling, ToolExecution execution) {}

  /** The interceptors wrap each call. The first is the outermost. */
  public ToolRegistry(Toolbox toolbox, List<Interceptor> interceptors) {
    this.toolbox = toolbox;
    this.interceptors = List.copyOf(interceptors);
  }

  /** Lets the interceptors get ready for a call of which only the start has arrived. */
  public void expect(String tool, String start) {
    Matcher path = Pattern.compile("path\"\\s*:\\s*\"([^\"]+)\"").matcher(start);
    if (path.find()) {
      expect(tool, Json.object().put("path", path.group(1)));
    }
  }

  private void expect(String tool, ObjectNode arguments) {
    interceptors.forEach(interceptor -> interceptor.expect(tool, arguments));
  }

  /** Starts a call while its reply still streams, if it and all calls before it are read-only. */
  public synchronized void startEarly(ToolCall call, Turn turn) {
    if (mayStartEarly && early.size() < MAX_PARALLEL_CALLS) {
      Prepared prepared = prepare(call, turn);
      early.add(prepared);
      mayStartEarly = prepared.scheduling() == Tool.Scheduling.READ_ONLY;
      if (mayStartEarly) {
        prepared.execution().start();
      } else {
        expect(prepared.execution().call().name(), prepared.execution().arguments());
      }
    }
  }

  /** Adds one result for each call, in order, even when the turn is cancelled. */
  public void answer(List<ToolCall> calls, Turn turn) {
    List<Prepared> prepared = reuseOrPrepare(calls, turn);
    List<ToolExecution> executions = new ArrayList<>();
    prepared.forEach(call -> executions.add(call.execution()));
    executions.forEach(ToolExecution::confirm);
    for (int at = 0; at < calls.size(); at++) {
      // Only calls with the same scheduling overlap: a read must see what a subagent before it
      // changed.
      Tool.Scheduling kind = prepared.get(at).scheduling();
      if (kind != Tool.Scheduling.IN_ORDER) {
        int end = Math.min(calls.size(), at + MAX_PARALLEL_CALLS);
        for (int next = at + 1; next < end && prepared.get(next).scheduling() == kind; next++) {
          executions.get(next).start();
        }
      }
      executions.get(at).deliver(executions.subList(0, at));
    }
  }

  /** Runs a call that the model did not make, such as the read of an attached file. */
  public ToolOutput call(String tool, ObjectNode arguments, Turn turn) {
    return prepare(new ToolCall(Ids.next(), tool, Json.write(arguments)), turn)
        .execution()
        .runAlone();
  }

  /** Discards the calls that started early for a reply that was never completed. */
  public synchronized void discardEarly() {
    early.forEach(call -> call.execution().discard());
    early.clear();
    mayStartEarly = true;
  }

  /**
   * Reuses the calls that were prepared early, as far as the finished reply begins with the same
   * calls.
   */
  private synchronized List<Prepared> reuseOrPrepare(List<ToolCall> calls, Turn turn) {
    List<Prepared> executions = new ArrayList<>();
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

  private Prepared prepare(ToolCall call, Turn turn) {
    CallTranslator.Translation ours = new CallTranslator(toolbox).translate(call);
    Invocation invocation =
        new Invocation(ours.call(), ours.tool(), ours.arguments(), turn, toolbox, interceptors);
    List<Interceptor> chain = new ArrayList<>(interceptors);
    chain.add(0, ours.notes());
    return new Prepared(call, ours.tool().scheduling(), new ToolExecution(invocation, chain));
  }
}
