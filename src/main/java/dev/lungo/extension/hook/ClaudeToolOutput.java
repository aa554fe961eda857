package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.platform.json.Json;
import dev.lungo.tool.Invocation;
import java.util.List;

/** Translates a tool's result to the fields that hooks written for Claude Code read, and back. */
final class ClaudeToolOutput {
  private ClaudeToolOutput() {}

  /** A replaced result has the shape of {@code tool_response}, or of an MCP result, or is text. */
  static String textOf(JsonNode result) {
    if (result.has("stdout")) {
      return (result.path("stdout").asText() + "\n" + result.path("stderr").asText("")).strip();
    }
    List<String> parts = result.findValuesAsText("text");
    parts = parts.isEmpty() ? result.findValuesAsText("content") : parts;
    return result.isValueNode()
        ? result.asText()
        : parts.isEmpty() ? Json.write(result) : String.join("\n", parts);
  }

  /** The fields of the event after a call. */
  static ObjectNode fields(Invocation invocation, ToolOutput output) {
    boolean ok = output.status() == ToolOutput.Status.OK;
    ObjectNode fields = Json.object();
    ObjectNode response = fields.putObject("tool_response").put("success", ok);
    Effect effect = invocation.plannedEffect().orElse(null);
    if (effect instanceof Effect.Run) {
      response.put("stdout", output.text()).put("stderr", "").put("interrupted", false);
      response.put("exit_code", output.exitCode());
    } else {
      response.put("content", output.text());
    }
    if (effect instanceof Effect.Edit edit) {
      response.put("filePath", edit.path().toString());
    }
    return ok ? fields : fields.put("error", output.text()).put("is_interrupt", false);
  }
}
