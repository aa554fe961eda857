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
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads one chunk of Chat Completions, or a whole completion from a server that does not stream.
 * Any field may be missing, null or of an unexpected type. For speed, a typical chunk is read
 * without building a JSON tree.
 */
final class ChatChunk {
  /** The name in replay data for reasoning that came as parts of the content. */
  static final String THINKING_PARTS = "thinking";

  private ChatChunk() {}

  static void read(JsonParser in, ReplyAssembler assembler) throws IOException, RequestFailure {
    ObjectNode error = null;
    for (String field = first(in); field != null; field = next(in)) {
      switch (field) {
        case "choices" -> {
          for (boolean array = in.hasToken(START_ARRAY); array && nextObject(in); ) {
            choice(in, assembler);
          }
        }
        case "usage" -> assembler.usage(Json.read(in));
        case "prompt_progress" ->
            assembler.progress.readPrompt(Json.read(in).path("processed").asLong());
        case "x_groq" -> assembler.usage(Json.read(in).path("usage"));
        case "error", "message", "code", "type" ->
            error = (error == null ? Json.object() : error).set(field, Json.read(in));
        default -> {}
      }
    }
    if (error != null && (isSet(error.path("error")) || isSet(error.path("message")))) {
      throw assembler.failure(error);
    }
  }

  private static void choice(JsonParser in, ReplyAssembler assembler)
      throws IOException, RequestFailure {
    for (String field = first(in); field != null; field = next(in)) {
      switch (field) {
        case "delta", "message" -> delta(in, assembler);
        case "finish_reason" -> assembler.finish(text(in));
        case "native_finish_reason" -> {
          // OpenRouter reports these failures of Gemini as a normal stop.
          if (text(in).regionMatches(true, 0, "malformed", 0, 9)) {
            assembler.finish(text(in));
          }
        }
        case "usage" -> assembler.usage(Json.read(in));
        case "error" -> {
          JsonNode error = Json.read(in);
          if (isSet(error)) {
            throw assembler.failure(error);
          }
        }
        default -> {}
      }
    }
  }

  private static void delta(JsonParser in, ReplyAssembler assembler)
      throws IOException, RequestFailure {
    for (String field = first(in); field != null; field = next(in)) {
      switch (field) {
        case "content", "refusal" -> {
          if (in.hasToken(VALUE_STRING)) {
            assembler.text(in.getText());
          } else {
            parts(Json.read(in), assembler);
          }
        }
        case "reasoning_content", "reasoning", "reasoning_text" ->
            assembler.reasoning(field, text(in));
        case "reasoning_details" -> details(Json.read(in), assembler);
        case "extra_content" -> assembler.replay(ReplyAssembler.FIELDS).set(field, Json.read(in));
        case "tool_calls" -> {
          for (boolean array = in.hasToken(START_ARRAY); array && nextObject(in); ) {
            call(in, assembler);
          }
        }
        default -> {}
      }
    }
  }

  private static void call(JsonParser in, ReplyAssembler assembler)
      throws IOException, RequestFailure {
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
    assembler.call(new ToolCallAssembler.Fragment(index, id, name, arguments, extra));
  }

  /**
   * Reads Mistral's content, an array of text parts and of thinking parts that contain text parts.
   */
  private static void parts(JsonNode parts, ReplyAssembler assembler) throws RequestFailure {
    for (JsonNode part : parts) {
      for (JsonNode thought : part.path("thinking")) {
        assembler.reasoning(THINKING_PARTS, thought.path("text").asText(""));
      }
      assembler.text(part.path("text").asText(""));
    }
  }

  private static void details(JsonNode details, ReplyAssembler assembler) throws RequestFailure {
    for (JsonNode detail : details) {
      if (detail instanceof ObjectNode piece) {
        assembler.detail(piece);
        for (String part : List.of("text", "summary", "data")) {
          assembler.progress.advance(piece.path(part).asText(""));
        }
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

  /**
   * Moves to the object's first value that is not null and returns its name, or null if there is
   * none.
   */
  private static @Nullable String first(JsonParser in) throws IOException {
    return in.hasToken(START_OBJECT) ? advance(in) : null;
  }

  /** Like {@link #first} for the next value. It skips the current value if that was not read. */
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

  /** Moves to the next object of the array. Returns false at the end of the array. */
  private static boolean nextObject(JsonParser in) throws IOException {
    JsonToken token = in.nextToken();
    while (token != START_OBJECT && token != END_ARRAY && token != null) {
      token = in.skipChildren().nextToken();
    }
    return token == START_OBJECT;
  }
}
