package dev.lungo.history.session;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.PlainText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * A session on disk, as a list shows it. Its text is safe to print.
 *
 * @param family the id of the original session that this one was forked from, or else its own id.
 *     The sessions of a family share one folder of saved outputs.
 */
public record SavedSession(
    String id, Path file, String title, String workspace, String family, Instant updated) {
  static final String LOG = ".jsonl";
  static final String LOCK = ".lock";
  static final String TITLE = ".title";
  static final int TITLE_WIDTH = 80;

  /** Reads only up to the first prompt, which is the title unless the user has set one. */
  static SavedSession read(Path file) throws IOException {
    JsonNode header = Json.object();
    String title = TextFile.read(beside(file, TITLE)).orElse("");
    try (RecordReader records = new RecordReader(file)) {
      for (JsonNode record = records.next(); record != null; record = records.next()) {
        if (MessageCodec.type(record).equals("session")) {
          header = record;
        } else if (!title.isBlank()) {
          break;
        } else {
          title = firstPrompt(record);
        }
      }
    }
    String id = idOf(file);
    String family = header.path("family").asText();
    return new SavedSession(
        id,
        file,
        title.isBlank() ? "(untitled)" : PlainText.line(title, TITLE_WIDTH),
        PlainText.strip(header.path("workspace").asText()),
        family.matches("[0-9a-f]+") ? family : id,
        Files.getLastModifiedTime(file).toInstant());
  }

  /** The text of a prompt's record, or of the first prompt in a snapshot. Otherwise empty. */
  private static String firstPrompt(JsonNode record) {
    for (JsonNode message : record.has("messages") ? record.path("messages") : List.of(record)) {
      if (MessageCodec.type(message).equals("user")) {
        return message.path("text").asText();
      }
    }
    return "";
  }

  /** Such as "just now", "5 min ago" or "3 d ago". */
  public String age() {
    Duration age = Duration.between(updated, Instant.now());
    if (age.toDays() > 0) {
      return age.toDays() + " d ago";
    } else if (age.toHours() > 0) {
      return age.toHours() + " h ago";
    }
    return age.toMinutes() > 0 ? age.toMinutes() + " min ago" : "just now";
  }

  /** The id, age and title, in columns. */
  public String line() {
    return "%s  %-10s  %s".formatted(id, age(), title);
  }

  static String idOf(Path file) {
    String name = file.getFileName().toString();
    return name.substring(0, name.length() - LOG.length());
  }

  static Path beside(Path file, String suffix) {
    return file.resolveSibling(idOf(file) + suffix);
  }
}
