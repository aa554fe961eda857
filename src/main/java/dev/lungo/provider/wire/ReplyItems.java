package dev.lungo.provider.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolCall;
import dev.lungo.platform.json.Json;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Rebuilds a reply for the formats in which it is a list of items: reasoning, text and calls. The
 * server needs its own items back whole and in order, so the replay data lists them. A call is
 * listed without its name and arguments, which the reply itself holds.
 *
 * @param textType the type of an item of text
 * @param callType the type of a call; items of any third type are reasoning
 * @param text makes an item of plain text
 * @param call completes a listed call
 */
record ReplyItems(
    String textType,
    String callType,
    Function<String, ObjectNode> text,
    BiFunction<ToolCall, ObjectNode, ObjectNode> call) {

  /** The key in replay data for the items. They are the values of an object, in order. */
  static final String KEY = "items";

  /** {@code listed} is empty for the reply of another model. */
  ArrayNode of(Message.Assistant reply, Iterable<JsonNode> listed) {
    int listedCalls = 0;
    boolean hasText = false;
    for (JsonNode item : listed) {
      listedCalls += is(item, callType) ? 1 : 0;
      hasText |= is(item, textType);
    }
    // A call that is not listed was recovered from the text, and must not be sent twice.
    boolean keepText = hasText && listedCalls == reply.calls().size();
    boolean textIsDue = !keepText && !reply.text().isBlank();
    ArrayNode items = Json.array();
    int calls = 0;
    for (JsonNode item : listed) {
      if (is(item, callType) && calls < reply.calls().size()) {
        if (textIsDue) {
          items.add(text.apply(reply.text()));
          textIsDue = false;
        }
        items.add(call.apply(reply.calls().get(calls++), (ObjectNode) item));
      } else if (!is(item, callType) && (keepText || !is(item, textType))) {
        items.add(item);
      }
    }
    if (textIsDue) {
      items.add(text.apply(reply.text()));
    }
    for (ToolCall unlisted : reply.calls().subList(calls, reply.calls().size())) {
      items.add(call.apply(unlisted, Json.object().put("type", callType)));
    }
    // Servers refuse a reply that ends in reasoning.
    for (int last = items.size() - 1; last >= 0 && isReasoning(items.get(last)); last--) {
      items.remove(last);
    }
    return items;
  }

  private boolean isReasoning(JsonNode item) {
    return !is(item, textType) && !is(item, callType);
  }

  private static boolean is(JsonNode item, String type) {
    return item.path("type").asText().equals(type);
  }
}
