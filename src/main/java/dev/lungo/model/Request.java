package dev.lungo.model;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolSpec;
import java.util.List;

/** All that a model is sent, and who wants to hear how the request fares. */
public record Request(
    String system, List<Message> messages, List<ToolSpec> tools, Observer observer) {

  public Request(String system, List<Message> messages, List<ToolSpec> tools) {
    this(system, messages, tools, new Observer() {});
  }

  public Request withMessages(List<Message> others) {
    return new Request(system, others, tools, observer);
  }

  /** Hints that let other work overlap the reply. A model need not give them. */
  public interface Observer {

    /** The request has been written. A retry calls this again, and voids the calls before it. */
    default void sent() {}

    /** A call has begun to stream, and these are the first of its arguments, as unfinished JSON. */
    default void callBegun(String tool, String arguments) {}

    /** The next call has all its arguments, though the reply still streams and may yet fail. */
    default void wholeCall(ToolCall call) {}
  }
}
