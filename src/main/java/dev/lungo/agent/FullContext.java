package dev.lungo.agent;

import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Context;
import dev.lungo.loop.Supervisor;
import dev.lungo.model.Request;
import dev.lungo.tool.ToolRegistry;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** One turn's requests before any compaction: the system prompt, every message and the tools. */
final class FullContext implements Context {
  private final Supplier<String> systemPrompt;
  private final ToolRegistry tools;
  private final Supervisor supervisor;
  private final AtomicBoolean firstSent = new AtomicBoolean();

  /** Fixed for a conversation, so that each request extends the last. */
  private record SystemPrompt(String text) {}

  FullContext(Supplier<String> systemPrompt, ToolRegistry tools, Supervisor supervisor) {
    this.systemPrompt = systemPrompt;
    this.tools = tools;
    this.supervisor = supervisor;
  }

  @Override
  public Request request(Turn turn) {
    SystemPrompt system =
        turn.transcript().state(SystemPrompt.class, () -> new SystemPrompt(systemPrompt.get()));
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
            tools.startEarly(call, turn);
          }
        };
    return new Request(system.text(), turn.transcript().messages(), tools.offer(), overlap);
  }
}
