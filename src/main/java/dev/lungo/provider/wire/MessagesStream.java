package dev.lungo.provider.wire;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.platform.json.Json;
import dev.lungo.provider.http.RequestFailure;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;

/** Reads one reply in the Messages format, and lists its blocks for {@link ReplyItems}. */
final class MessagesStream {
  private final ReplyAssembler assembler;
  private final Map<Integer, Block> blocks = new TreeMap<>();
  private final ObjectNode usage = Json.object();
  private boolean hasText;

  /** A content block as it began, and what its deltas have added. */
  private record Block(JsonNode start, StringBuilder text, StringBuilder signature) {
    String type() {
      return start.path("type").asText();
    }
  }

  MessagesStream(ReplyAssembler assembler) {
    this.assembler = assembler;
  }

  void read(JsonParser in) throws IOException, RequestFailure {
    JsonNode event = Json.read(in);
    int index = event.path("index").asInt();
    switch (event.path("type").asText("")) {
      case "message_start" -> {
        if (event.path("message").path("usage") instanceof ObjectNode first) {
          count(first.without("output_tokens")); // That one is only a placeholder.
        }
      }
      case "content_block_start" -> start(index, event.path("content_block"));
      case "content_block_delta" -> extend(index, event.path("delta"));
      case "content_block_stop" -> stop(index);
      case "message_delta" -> end(event.path("delta"), event.path("usage"));
      case "message_stop" -> assembler.progress.end();
      case "message" -> { // The reply was not streamed.
        for (JsonNode block : event.path("content")) {
          start(blocks.size(), block);
          stop(blocks.size() - 1);
        }
        end(event, event.path("usage"));
      }
      case "error" -> throw assembler.failure(event);
      default -> {
        // A gateway's own error has no such type.
        if (event.hasNonNull("error") || event.path("message").isTextual()) {
          throw assembler.failure(event);
        }
      }
    }
  }

  private void start(int index, JsonNode start) throws RequestFailure {
    Block block = new Block(start, new StringBuilder(), new StringBuilder());
    blocks.put(index, block);
    if (block.type().equals("tool_use")) {
      call(index, start.path("id").asText(""), start.path("name").asText(""), "");
    } else if (block.type().equals("text") && hasText) {
      assembler.text("\n\n");
    }
    extend(index, start);
  }

  private void extend(int index, JsonNode delta) throws RequestFailure {
    Block block = blocks.get(index);
    if (block == null) {
      String type = delta.path("type").asText().replace("_delta", "");
      start(index, Json.object().put("type", type));
      extend(index, delta);
    } else if (delta.has("partial_json")) {
      block.text().append(delta.path("partial_json").asText(""));
      call(index, "", "", delta.path("partial_json").asText(""));
    } else {
      String text = delta.path("text").asText("");
      String thinking = delta.path("thinking").asText("");
      block.text().append(text).append(thinking);
      String signature = delta.path("signature").asText("");
      block.signature().append(signature);
      assembler.hidden(signature + delta.path("data").asText(""));
      assembler.reasoning("", thinking);
      if (!text.isEmpty()) {
        hasText = true;
        assembler.text(text);
      }
    }
  }

  /** A call's arguments may come whole at its start, and not as deltas. */
  private void stop(int index) throws RequestFailure {
    Block block = blocks.get(index);
    if (block != null && block.text().isEmpty() && !block.start().path("input").isEmpty()) {
      call(index, "", "", Json.write(block.start().path("input")));
    }
  }

  private void call(int index, String id, String name, String arguments) throws RequestFailure {
    assembler.call(new ToolCallAssembler.Fragment(index, id, name, arguments, null));
  }

  private void end(JsonNode message, JsonNode report) {
    count(report);
    assembler.finish(message.path("stop_reason").asText(""));
    blocks.forEach(
        (index, block) -> {
          ObjectNode item = toReplay(block);
          if (!item.isEmpty()) {
            assembler.replay(ReplyItems.KEY).set(index.toString(), item);
          }
        });
  }

  /** The block as it must be sent back. Empty if the server would refuse it. */
  private static ObjectNode toReplay(Block block) {
    ObjectNode item = Json.object().put("type", block.type());
    String text = block.text().toString();
    return switch (block.type()) {
      case "text" -> text.isBlank() ? Json.object() : item.put("text", text);
      case "thinking" ->
          text.isEmpty() && block.signature().isEmpty()
              ? Json.object()
              : item.put("thinking", text).put("signature", block.signature().toString());
      case "redacted_thinking" -> item.put("data", block.start().path("data").asText(""));
      case "tool_use" -> item;
      default -> Json.object();
    };
  }

  /** The counts come in two events. The second may leave some out, or give them as zero. */
  private void count(JsonNode report) {
    report.forEachEntry(
        (name, value) -> {
          if (value.asDouble() > 0) {
            usage.set(name, value);
          }
        });
    assembler.usage(usage);
  }
}
