package dev.lungo.tool;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolException;
import dev.lungo.platform.files.Patch;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.json.LenientJson;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads calls whose form is wrong, whatever their tool. A provider repairs them before they join
 * the transcript, since a server would refuse to be sent them back, and a model imitates the calls
 * that it sees there.
 */
public final class WrittenCalls {
  private WrittenCalls() {}

  /** The call with a name that servers accept and a JSON object, as far as its meaning is clear. */
  public static ToolCall repaired(ToolCall call, boolean isOffered) {
    String name = isOffered ? "" : ToolNames.undecorated(call.name());
    String arguments = call.arguments();
    if (!arguments.startsWith("{") || !arguments.endsWith("}")) {
      try {
        arguments = Json.write(arguments(call));
      } catch (ToolException unclear) {
        // The call fails with this error when it is answered.
      }
    }
    boolean keepsName = name.isEmpty() || call.name().matches("[\\w-]+");
    return new ToolCall(call.id(), keepsName ? call.name() : name, arguments, call.cutOff());
  }

  /** The calls inside OpenAI's {@code multi_tool_use.parallel}, or else just the call. */
  public static List<ToolCall> separated(ToolCall call) {
    List<ToolCall> calls = new ArrayList<>();
    if (call.name().endsWith("parallel") && !call.name().startsWith("mcp__") && !call.cutOff()) {
      for (JsonNode use : LenientJson.object(call.arguments()).path("tool_uses")) {
        String id = calls.isEmpty() ? call.id() : call.id() + "_" + calls.size();
        String arguments = use.has("parameters") ? Json.write(use.get("parameters")) : "{}";
        calls.add(
            repaired(new ToolCall(id, use.path("recipient_name").asText(), arguments), false));
      }
    }
    return calls.isEmpty() ? List.of(call) : calls;
  }

  static ObjectNode arguments(ToolCall call) throws ToolException {
    if (call.cutOff()) {
      throw new ToolException(
          "Your reply was cut off, so this call did not run. Send it again; if it is long, split"
              + " it into smaller calls.");
    }
    try {
      JsonNode parsed = parse(call.arguments());
      if (parsed.isTextual()) { // The model encoded the JSON twice.
        parsed = parse(parsed.asText());
      }
      if ((parsed.isArray() && parsed.size() == 1 ? parsed.get(0) : parsed)
          instanceof ObjectNode object) {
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

  /** Codex's models send a patch as it is. Others put JSON in a fence, or a token after it. */
  private static JsonNode parse(String text) throws IOException {
    String bare = text.strip();
    if (bare.startsWith(Patch.BEGIN)) {
      return Json.object().put("input", bare);
    } else if (bare.startsWith("```") || bare.endsWith("|>")) {
      bare = bare.replaceAll("\\A```(json)?|```\\z|<\\|\\w+\\|>\\z", "");
    }
    return Json.parseLeniently(bare);
  }
}
