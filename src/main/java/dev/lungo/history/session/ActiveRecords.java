package dev.lungo.history.session;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/**
 * Reads the records of a session that are still active, which is all but those that a rewind
 * removed.
 */
final class ActiveRecords {
  private ActiveRecords() {}

  /**
   * Applies {@code view} to each active record that belongs to a turn, in order. That includes the
   * messages that reached the file only in a snapshot, after a failed write. They name no turn.
   */
  static <T> List<T> of(Path file, Function<JsonNode, Optional<T>> view) throws IOException {
    List<T> items = new ArrayList<>();
    Map<String, Integer> firstOfTurn = new HashMap<>();
    List<Integer> conversation = new ArrayList<>();
    try (RecordReader records = new RecordReader(file)) {
      for (JsonNode record = records.next(); record != null; record = records.next()) {
        if (MessageCodec.type(record).equals("snapshot")) {
          for (JsonNode message : record.path("messages")) {
            if (!conversation.remove(identity(message))) {
              view.apply(message).ifPresent(items::add);
            }
          }
        } else if (MessageCodec.type(record).equals("rewind")) {
          int kept = firstOfTurn.getOrDefault(record.path("before").asText(), items.size());
          items.subList(Math.min(kept, items.size()), items.size()).clear();
        } else if (record.has("turn")) {
          firstOfTurn.putIfAbsent(record.path("turn").asText(), items.size());
          view.apply(record).ifPresent(items::add);
        }
        if (record.has("messages")) {
          conversation.clear();
          record.path("messages").forEach(message -> conversation.add(identity(message)));
        } else if (record.has("text")) {
          conversation.add(identity(record));
        }
      }
    }
    return items;
  }

  /**
   * Recognises a message in a snapshot. A result is known by its call, as pruning changes its text.
   */
  private static Integer identity(JsonNode message) {
    JsonNode content = message.has("call") ? message.path("call") : message.path("text");
    return Objects.hash(MessageCodec.type(message), content, message.path("calls"));
  }
}
