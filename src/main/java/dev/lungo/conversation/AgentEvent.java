package dev.lungo.conversation;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something for a front end to show. The loop does not depend on events, and they may come from any
 * thread. Their text is untrusted: it may hold control sequences.
 */
public sealed interface AgentEvent {

  /** The next piece of the model's answer. */
  record Text(String delta) implements AgentEvent {}

  /** The next piece of the model's reasoning. */
  record Reasoning(String delta) implements AgentEvent {}

  /** The request failed. Discard what it streamed: it is sent again after {@code delay}. */
  record Retrying(String reason, int attempt, Duration delay) implements AgentEvent {}

  /** A message was added to the conversation. */
  record Added(Message message) implements AgentEvent {}

  /** A call has been allowed and now runs. */
  record ToolStarted(ToolCall call, Effect effect) implements AgentEvent {}

  /** More output of a running call. */
  record ToolProgress(ToolCall call, String text) implements AgentEvent {}

  /** A call has its result. {@code effect} is null if the call could not be planned. */
  record ToolFinished(ToolCall call, @Nullable Effect effect, ToolOutput output, Duration took)
      implements AgentEvent {}

  /** The model's checklist changed. */
  record Plan(List<Step> steps) implements AgentEvent {

    /** One line of the checklist. */
    public record Step(String text, State state) {}

    /** How far a step has come. */
    public enum State {
      PENDING,
      ACTIVE,
      DONE;

      /** The state as a check box in plain text. */
      public String box() {
        return this == DONE ? "[x]" : this == ACTIVE ? "[>]" : "[ ]";
      }
    }
  }

  /** An event of a subagent. */
  record Subagent(String name, AgentEvent event) implements AgentEvent {}

  /** A line from lungo to the user. It may come between turns. */
  record Notice(String text) implements AgentEvent {}

  /** A hook's escape sequence for the terminal: a title, a notification or the bell. */
  record TerminalSequence(String codes) implements AgentEvent {}

  /** The last event of every turn. */
  record TurnEnded(Outcome outcome, Receipt receipt, Usage usage, int steps, Duration took)
      implements AgentEvent {}
}
