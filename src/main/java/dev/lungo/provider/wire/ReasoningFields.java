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

/**
 * Collects reasoning that a server sends in fields of its own. Later requests send it back under
 * the same field name.
 */
final class ReasoningFields {
  private static final String DETAILS = "reasoning_details";

  private final Turn turn;
  private final StringBuilder text = new StringBuilder();
  private final List<Detail> details = new ArrayList<>();
  private @Nullable String field;

  /**
   * One entry of OpenRouter's {@code reasoning_details}. {@code key} is the field that holds its
   * text, or empty if the entry is encrypted.
   */
  private record Detail(ObjectNode entry, String key, StringBuilder text) {}

  ReasoningFields(Turn turn) {
    this.turn = turn;
  }

  /** Some servers send the same text in two fields, so only the first field seen is used. */
  void add(String name, String piece) {
    if (!piece.isEmpty() && (field == null || field.equals(name))) {
      field = name;
      text.append(piece);
      turn.emit(new AgentEvent.Reasoning(piece));
    }
  }

  /** Joins adjacent pieces of one text or summary. An encrypted entry is kept as it is. */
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
    String pieceText = piece.path(key).asText("");
    detail.text().append(pieceText);
    add(DETAILS, pieceText);
  }

  String text() {
    return text.toString();
  }

  /**
   * The fields to send back with the message. Details replace the plain field, because they contain
   * its text too.
   */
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
