package dev.lungo.extension.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.platform.json.Json;

/** Who waits for a request: is told of its progress, and answers what the server asks meanwhile. */
interface Caller {
  /** For a request that no user waits for. */
  Caller NOBODY = new Caller() {};

  default void progress(JsonNode step) {}

  /** The result for the parameters of an {@code elicitation/create} request. It may block. */
  default JsonNode elicit(JsonNode request) throws InterruptedException {
    return result("decline");
  }

  /** {@code action} is accept, decline or cancel. */
  static ObjectNode result(String action) {
    return Json.object().put("action", action);
  }
}
