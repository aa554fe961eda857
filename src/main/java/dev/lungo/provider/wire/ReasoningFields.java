package dev.lungo.provider.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reasoning that a server sends apart from the text. It goes back under the name it came with. */
final class ReasoningFields {
  private static final String DETAILS = "reasoning_details";

  private final Turn turn;
  private final StringBuilder text = new StringBuilder();
  private final List<Detail> details = new ArrayList<>();
  private @Nullable String field;

  /** One entry of OpenRouter's list. {@code key} names its growing text; empty if encrypted. */
  private record Detail(ObjectNode entry, String key, StringBuilder text) {}

  ReasoningFields(Turn turn) {
    this.turn = turn;
  }

  /** Some servers send the same words under two names, so only the first name counts. */
  void add(String name, String piece) {
    if (!piece.isEmpty() && (field == null || field.equals(name))) {
      field = name;
      text.append(piece);
      turn.emit(new AgentEvent.Reasoning(piece));
    }
  }

  /** Adjacent pieces of one text or summary are joined; an encrypted entry stays whole. */
  void addDetail(ObjectNode piece) {
    String type = piece.path("type").asText();
    String key = type.endsWith(".text") ? "text" : type.endsWith(".summary") ? "summary" : "";
    Detail detail = details.isEmpty() ? null : details.get(details.size() - 1);
    if (detail == null
        || key.isEmpty()
        || !detail.key().equals(key)
        || detail.entry().path("index").asInt() != piece.path("index").asInt()) {
      detail = new Detail(Json.object(), key, new StringBuilder());
      details.add(detail);
    }
    for (Map.Entry<String, JsonNode> part : piece.properties()) {
      if (part.getValue().isContainerNode() || !part.getValue().asText("").isEmpty()) {
        detail.entry().set(part.getKey(), part.getValue());
      }
    }
    String words = piece.path(key).asText("");
    detail.text().append(words);
    add(DETAILS, words);
  }

  String text() {
    return text.toString();
  }

  /** What to put back on the message. The details hold the plain text too. */
  ObjectNode fields() {
    ObjectNode fields = Json.object();
    if (!details.isEmpty()) {
      ArrayNode entries = fields.putArray(DETAILS);
      for (Detail detail : details) {
        entries.add(
            detail.key().isEmpty()
                ? detail.entry()
                : detail.entry().put(detail.key(), detail.text().toString()));
      }
    } else if (field != null && !field.isEmpty()) {
      fields.put(field, text());
    }
    return fields;
  }
}
