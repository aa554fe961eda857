package dev.lungo.agent;

import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Context;
import dev.lungo.loop.Supervisor;
import dev.lungo.model.Request;
import dev.lungo.tool.ToolRegistry;
import java.util.ArrayList;
import java.util.List;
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
    return new Request(system.text(), turn.transcript().messages(), offer(turn), overlap);
  }

  /** An MCP server writes its own descriptions, and may quote its settings in them. */
  private List<ToolSpec> offer(Turn turn) {
    List<ToolSpec> specs = new ArrayList<>();
    for (ToolSpec spec : tools.offer()) {
      boolean foreign = spec.name().startsWith("mcp__");
      specs.add(
          foreign
              ? new ToolSpec(spec.name(), turn.mask(spec.description()), turn.mask(spec.schema()))
              : spec);
    }
    return specs;
  }
}
