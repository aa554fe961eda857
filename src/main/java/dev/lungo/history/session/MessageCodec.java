package dev.lungo.history.session;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Usage;
import dev.lungo.platform.json.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Converts messages and audit values to and from the JSON of a session file. Decoding tolerates
 * missing fields.
 */
final class MessageCodec {
  /** The version of the format. A new field or type of record needs no new version. */
  static final int VERSION = 1;

  private MessageCodec() {}

  static ObjectNode encode(Message message) {
    ObjectNode json = Json.object();
    if (message instanceof Message.User user) {
      json.put("type", user.typed() ? "user" : "note").put("text", user.text());
      putImages(json, user.images());
    } else if (message instanceof Message.Assistant reply) {
      json.put("type", "assistant").put("text", reply.text());
      for (ToolCall call : reply.calls()) {
        ObjectNode entry = json.withArrayProperty("calls").addObject();
        entry.put("id", call.id()).put("name", call.name()).put("arguments", call.arguments());
        if (call.cutOff()) {
          entry.put("cutOff", true);
        }
      }
      if (!reply.replay().json().isEmpty()) {
        json.putObject("replay")
            .put("origin", reply.replay().origin())
            .put("json", reply.replay().json());
      }
      json.set("usage", encodeValue(reply.usage()));
    } else if (message instanceof Message.ToolResult result) {
      ToolOutput output = result.output();
      json.put("type", "result").put("call", result.callId()).put("tool", result.tool());
      json.put("status", output.status().name().toLowerCase(Locale.ROOT));
      if (output.exitCode() != null) {
        json.put("exitCode", output.exitCode());
      }
      putImages(json.put("text", output.text()), output.images());
    }
    return json;
  }

  static JsonNode encodeValue(@Nullable Object value) {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    if (value instanceof Message message) {
      return encode(message);
    } else if (value instanceof Usage usage) {
      ObjectNode json = Json.object().put("input", usage.input()).put("output", usage.output());
      json.put("cached", usage.cached());
      if (usage.cacheWritten() > 0) {
        json.put("cacheWritten", usage.cacheWritten());
      }
      return usage.cost() == null ? json : json.put("cost", usage.cost());
    } else if (value instanceof Map<?, ?> map) {
      ObjectNode json = Json.object();
      map.forEach((key, item) -> json.set(String.valueOf(key), encodeValue(item)));
      return json;
    } else if (value instanceof Collection<?> items) {
      ArrayNode json = Json.array();
      items.forEach(item -> json.add(encodeValue(item)));
      return json;
    } else if (value instanceof Double number) {
      return nodes.numberNode(number);
    } else if (value instanceof Number number) {
      return nodes.numberNode(number.longValue());
    } else if (value instanceof Boolean truth) {
      return nodes.booleanNode(truth);
    }
    return value == null ? nodes.nullNode() : nodes.textNode(value.toString());
  }

  /** The message that a record holds, if it is of such a type. */
  static Optional<Message> decode(JsonNode json) {
    String text = json.path("text").asText("");
    return Optional.ofNullable(
        switch (type(json)) {
          case "user" -> new Message.User(text, images(json), true);
          case "note" -> new Message.User(text, images(json), false);
          case "assistant" -> new Message.Assistant(text, calls(json), replay(json), usage(json));
          case "result" ->
              new Message.ToolResult(
                  json.path("call").asText(),
                  json.path("tool").asText(),
                  new ToolOutput(status(json), text, images(json), exitCode(json)));
          default -> null;
        });
  }

  static String type(JsonNode record) {
    return record.path("type").asText();
  }

  /** The message inside a subagent's record; any other record as it is. */
  static JsonNode unwrap(JsonNode record) {
    return type(record).equals("subagent") ? record.path("message") : record;
  }

  static Usage usage(JsonNode record) {
    JsonNode usage = record.path("usage");
    return new Usage(
        usage.path("input").asLong(),
        usage.path("output").asLong(),
        usage.path("cached").asLong(),
        usage.path("cacheWritten").asLong(),
        usage.path("cost").isNumber() ? usage.path("cost").asDouble() : null);
  }

  private static List<ToolCall> calls(JsonNode json) {
    List<ToolCall> calls = new ArrayList<>();
    for (JsonNode call : json.path("calls")) {
      calls.add(
          new ToolCall(
              call.path("id").asText(),
              call.path("name").asText(),
              call.path("arguments").asText(),
              call.path("cutOff").asBoolean()));
    }
    return calls;
  }

  private static Message.Replay replay(JsonNode json) {
    JsonNode replay = json.path("replay");
    return new Message.Replay(replay.path("origin").asText(), replay.path("json").asText());
  }

  private static ToolOutput.Status status(JsonNode json) {
    return switch (json.path("status").asText()) {
      case "ok" -> ToolOutput.Status.OK;
      case "not_run" -> ToolOutput.Status.NOT_RUN;
      case "interrupted" -> ToolOutput.Status.INTERRUPTED;
      default -> ToolOutput.Status.FAILED;
    };
  }

  private static @Nullable Integer exitCode(JsonNode json) {
    return json.path("exitCode").isInt() ? json.path("exitCode").asInt() : null;
  }

  private static void putImages(ObjectNode json, List<Message.Image> images) {
    for (Message.Image image : images) {
      json.withArrayProperty("images")
          .addObject()
          .put("mediaType", image.mediaType())
          .put("base64", image.base64());
    }
  }

  private static List<Message.Image> images(JsonNode json) {
    List<Message.Image> images = new ArrayList<>();
    for (JsonNode image : json.path("images")) {
      images.add(
          new Message.Image(image.path("mediaType").asText(), image.path("base64").asText()));
    }
    return images;
  }
}
