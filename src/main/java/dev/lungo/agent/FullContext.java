package dev.lungo.agent;

import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Context;
import dev.lungo.loop.Supervisor;
import dev.lungo.model.Request;
import dev.lungo.tool.IndirectCall;
import dev.lungo.tool.ToolRegistry;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** One turn's requests before any compaction: the system prompt, every message and the tools. */
final class FullContext implements Context {
  private final Function<Turn, RequestPrefix> prefix;
  private final ToolRegistry tools;
  private final Supervisor supervisor;
  private final AtomicBoolean firstSent = new AtomicBoolean();

  FullContext(Function<Turn, RequestPrefix> prefix, ToolRegistry tools, Supervisor supervisor) {
    this.prefix = prefix;
    this.tools = tools;
    this.supervisor = supervisor;
  }

  @Override
  public Request request(Turn turn) {
    tools.discardEarly();
    RequestPrefix fixed = prefix.apply(turn);
    Request.Observer overlap =
        new Request.Observer() {
          @Override
          public void sent() {
            tools.discardEarly();
            if (!firstSent.getAndSet(true)) {
              supervisor.whileWaiting(turn);
            }
          }

          @Override
          public void callStarted(String tool, String arguments) {
            tools.expect(tool, arguments);
          }

          @Override
          public void callCompleted(ToolCall call) {
            tools.startEarly(IndirectCall.unwrap(call), turn);
          }
        };
    return new Request(fixed.system(), turn.transcript().messages(), fixed.tools(), overlap);
  }
}
