package dev.lungo.conversation;

/**
 * The model's request to run a tool.
 *
 * @param arguments JSON text as the model wrote it, which may be malformed
 * @param cutOff whether the reply ended before the call did; such a call never runs
 */
public record ToolCall(String id, String name, String arguments, boolean cutOff) {
  public ToolCall(String id, String name, String arguments) {
    this(id, name, arguments, false);
  }
}
