package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Turn;
import dev.lungo.extension.mcp.Mcp;
import dev.lungo.platform.json.Json;
import java.util.Optional;

/** Runs the hooks before and after an MCP server's question to the user. */
record ElicitationHooks(HookDispatcher hooks) implements Mcp.ElicitationListener {
  @Override
  public Optional<ObjectNode> beforeAsking(String server, JsonNode request, Turn turn)
      throws InterruptedException {
    ObjectNode fields =
        Json.object()
            .put("message", request.path("message").asText(""))
            .put("mode", request.path("mode").asText("form"));
    if (request.has("requestedSchema")) {
      fields.set("requested_schema", request.get("requestedSchema"));
    }
    return result(
        hooks.fire(HookEvent.ELICITATION, "mcp_server_name", server, fields, turn),
        Json.object(),
        turn);
  }

  @Override
  public void asking(String message, Turn turn) {
    hooks.notifyUser("elicitation_dialog", message, turn);
  }

  @Override
  public ObjectNode beforeSending(String server, ObjectNode result, Turn turn)
      throws InterruptedException {
    ObjectNode fields = result.deepCopy().put("mode", "form");
    return result(
            hooks.fire(HookEvent.ELICITATION_RESULT, "mcp_server_name", server, fields, turn),
            result,
            turn)
        .orElse(result);
  }

  /**
   * The hooks' result, with what they leave out taken from the user's. Empty if it has no action.
   */
  private static Optional<ObjectNode> result(HookVerdict verdict, ObjectNode users, Turn turn) {
    String action = verdict.field("action").asText(users.path("action").asText());
    if (verdict.objection().isPresent()) {
      turn.notice("A hook declined an MCP server's question: " + verdict.objection().get());
      action = "decline";
    } else if (!action.matches("|accept|decline|cancel")) {
      turn.notice(
          "An MCP server's question is declined: a hook's action must be accept, decline or cancel.");
      action = "decline";
    }
    ObjectNode result = Json.object().put("action", action);
    if (action.equals("accept")) {
      JsonNode content = verdict.field("content");
      result.set("content", content.isObject() ? content : users.withObjectProperty("content"));
    }
    return action.isEmpty() ? Optional.empty() : Optional.of(result);
  }
}
