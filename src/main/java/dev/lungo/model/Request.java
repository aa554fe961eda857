package dev.lungo.model;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolSpec;
import java.util.List;

/** Everything that is sent to a model, and an observer of the request's progress. */
public record Request(
    String system, List<Message> messages, List<ToolSpec> tools, Observer observer) {

  public Request(String system, List<Message> messages, List<ToolSpec> tools) {
    this(system, messages, tools, new Observer() {});
  }

  public Request withMessages(List<Message> others) {
    return new Request(system, others, tools, observer);
  }

  /**
   * Progress hints that let other work start while the reply streams. A model need not give them.
   */
  public interface Observer {

    /**
     * The request has been sent. A retry calls this again, and the tool calls reported before then
     * no longer count.
     */
    default void sent() {}

    /** A call has begun to stream. The arguments are the first part of its JSON. */
    default void callStarted(String tool, String arguments) {}

    /** The next call has all its arguments, though the reply still streams and may yet fail. */
    default void callCompleted(ToolCall call) {}
  }
}
