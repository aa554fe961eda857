package dev.lungo.provider.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.model.Request;
import dev.lungo.platform.json.Json;

/** The hints that a provider's prompt cache needs: a key for routing, and breakpoints. */
final class PromptCache {
  /**
   * This many of the latest rounds end in a breakpoint. The last one stores the request, and the
   * one before it finds the previous request, however many blocks lie between them.
   */
  static final int MARKED_ROUNDS = 2;

  private PromptCache() {}

  /**
   * Lets a provider route a conversation to the machine that has cached it. It comes from how the
   * conversation begins, so a resumed session has the same one.
   */
  static String key(Request request) {
    String first = request.messages().isEmpty() ? "" : request.messages().get(0).text();
    return ToolEncoding.digest(request.system().hashCode() + " " + first.hashCode());
  }

  /** Puts a breakpoint on the last block of a message. */
  static void markEnd(ObjectNode message) {
    if (message.path("content").isTextual()) {
      ObjectNode block = WireModel.text(message.path("content").asText());
      message.putArray("content").add(block);
    }
    JsonNode blocks = message.path("content");
    if (blocks.path(blocks.size() - 1) instanceof ObjectNode last) {
      mark(last);
    }
  }

  static ObjectNode mark(ObjectNode block) {
    return block.set("cache_control", Json.object().put("type", "ephemeral"));
  }
}
