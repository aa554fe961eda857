package dev.lungo.tool;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolException;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.json.LenientJson;
import java.util.List;

/**
 * The {@code use_tool} tool, which calls a tool that is not in the request's list. Any tool can be
 * called by its own name, but many servers let a model write only the names in the list.
 *
 * <p>Such a call is unwrapped before it runs, so permissions, hooks and the screen see the real
 * tool. The transcript keeps what the model wrote.
 */
public final class IndirectCall {
  static final String NAME = "use_tool";

  /** The arguments are text, since some servers fill only the fields that a schema names. */
  private record Args(String name, @Doc("A JSON object.") String arguments) {}

  private IndirectCall() {}

  /** The calls of a reply, each as the call that it stands for. */
  public static List<ToolCall> unwrapped(Message.Assistant reply) {
    return reply.calls().stream().map(IndirectCall::unwrap).toList();
  }

  /** The call that {@code call} stands for, which is itself unless it is a valid indirect call. */
  public static ToolCall unwrap(ToolCall call) {
    if (!call.name().equals(NAME) && !call.name().equals("functions." + NAME)) {
      return call;
    }
    ObjectNode outer = LenientJson.object(call.arguments());
    if (!outer.path("name").isTextual()) {
      return call;
    }
    String name = outer.remove("name").asText();
    JsonNode inner = outer.has("arguments") ? outer.path("arguments") : outer;
    String arguments = inner.isTextual() ? inner.asText() : Json.write(inner);
    return new ToolCall(call.id(), name, arguments, call.cutOff());
  }

  /** Only a call that could not be unwrapped reaches this tool. */
  static Tool tool() {
    return Tool.of(
        NAME,
        "Call a loaded tool.",
        Args.class,
        (args, turn) -> {
          throw new ToolException("Call " + NAME + " with the name of another tool.");
        });
  }
}
