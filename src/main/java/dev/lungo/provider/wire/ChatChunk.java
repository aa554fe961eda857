package dev.lungo.provider.wire;

import static com.fasterxml.jackson.core.JsonToken.END_ARRAY;
import static com.fasterxml.jackson.core.JsonToken.START_ARRAY;
import static com.fasterxml.jackson.core.JsonToken.START_OBJECT;
import static com.fasterxml.jackson.core.JsonToken.VALUE_NULL;
import static com.fasterxml.jackson.core.JsonToken.VALUE_STRING;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.platform.json.Json;
import dev.lungo.provider.http.RequestFailure;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads one chunk of Chat Completions, or a whole completion from a server that does not stream.
 * Any field may be missing, null or of another type. The usual chunk builds no tree.
 */
final class ChatChunk {
  private ChatChunk() {}

  static void read(JsonParser in, ReplyAssembler draft) throws IOException, RequestFailure {
    ObjectNode error = null;
    for (String field = first(in); field != null; field = next(in)) {
      switch (field) {
        case "choices" -> {
          for (boolean array = in.hasToken(START_ARRAY); array && nextObject(in); ) {
            choice(in, draft);
          }
        }
        case "usage" -> draft.usage(Json.read(in));
        case "x_groq" -> draft.usage(Json.read(in).path("usage"));
        case "error", "message", "code", "type" ->
            error = (error == null ? Json.object() : error).set(field, Json.read(in));
        default -> {}
      }
    }
    if (error != null && (isSet(error.path("error")) || isSet(error.path("message")))) {
      throw draft.failure(error);
    }
  }

  private static void choice(JsonParser in, ReplyAssembler draft)
      throws IOException, RequestFailure {
    for (String field = first(in); field != null; field = next(in)) {
      switch (field) {
        case "delta", "message" -> delta(in, draft);
        case "finish_reason" -> draft.finish(text(in));
        case "usage" -> draft.usage(Json.read(in));
        case "error" -> {
          JsonNode error = Json.read(in);
          if (isSet(error)) {
            throw draft.failure(error);
          }
        }
        default -> {}
      }
    }
  }

  private static void delta(JsonParser in, ReplyAssembler draft)
      throws IOException, RequestFailure {
    for (String field = first(in); field != null; field = next(in)) {
      switch (field) {
        case "content", "refusal" -> {
          if (in.hasToken(VALUE_STRING)) {
            draft.text(in.getText());
          } else {
            parts(Json.read(in), draft);
          }
        }
        case "reasoning_content", "reasoning", "reasoning_text" -> draft.reasoning(field, text(in));
        case "reasoning_details" -> details(Json.read(in), draft);
        case "extra_content" -> draft.replay(ReplyAssembler.FIELDS).set(field, Json.read(in));
        case "tool_calls" -> {
          for (boolean array = in.hasToken(START_ARRAY); array && nextObject(in); ) {
            call(in, draft);
          }
        }
        default -> {}
      }
    }
  }

  private static void call(JsonParser in, ReplyAssembler draft) throws IOException, RequestFailure {
    int index = -1;
    String id = "";
    String name = "";
    String arguments = "";
    ObjectNode extra = null;
    for (String field = first(in); field != null; field = next(in)) {
      switch (field) {
        case "index" -> index = in.getValueAsInt(-1);
        case "id" -> id = text(in);
        case "extra_content" -> extra = Json.object().set(field, Json.read(in));
        case "function" -> {
          for (String part = first(in); part != null; part = next(in)) {
            if (part.equals("name")) {
              name = text(in);
            } else if (part.equals("arguments")) {
              arguments = in.hasToken(START_OBJECT) ? Json.write(Json.read(in)) : text(in);
            }
          }
        }
        default -> {}
      }
    }
    draft.call(new ToolCallAssembler.Fragment(index, id, name, arguments, extra));
  }

  /** Mistral's content: parts of text, and parts of thinking that hold parts of text. */
  private static void parts(JsonNode parts, ReplyAssembler draft) throws RequestFailure {
    for (JsonNode part : parts) {
      for (JsonNode thought : part.path("thinking")) {
        draft.reasoning("", thought.path("text").asText(""));
      }
      draft.text(part.path("text").asText(""));
    }
  }

  private static void details(JsonNode details, ReplyAssembler draft) throws RequestFailure {
    for (JsonNode detail : details) {
      if (detail instanceof ObjectNode piece) {
        draft.detail(piece);
      }
    }
  }

  private static boolean isSet(JsonNode value) {
    return value.isContainerNode()
        ? !value.isEmpty()
        : value.isTextual() && !value.asText().isEmpty();
  }

  private static String text(JsonParser in) throws IOException {
    return in.getValueAsString("");
  }

  /** Moves to this object's first value that is not null, and returns its name, if it has one. */
  private static @Nullable String first(JsonParser in) throws IOException {
    return in.hasToken(START_OBJECT) ? advance(in) : null;
  }

  /** As {@link #first} for a later value, passing over the last if it was left unread. */
  private static @Nullable String next(JsonParser in) throws IOException {
    return advance(in.skipChildren());
  }

  private static @Nullable String advance(JsonParser in) throws IOException {
    String field = in.nextFieldName();
    while (field != null && in.nextToken() == VALUE_NULL) {
      field = in.nextFieldName();
    }
    return field;
  }

  /** Moves to the next object of this array; false at its end. */
  private static boolean nextObject(JsonParser in) throws IOException {
    JsonToken token = in.nextToken();
    while (token != START_OBJECT && token != END_ARRAY && token != null) {
      token = in.skipChildren().nextToken();
    }
    return token == START_OBJECT;
  }
}
