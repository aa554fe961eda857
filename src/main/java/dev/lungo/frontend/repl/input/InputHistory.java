package dev.lungo.frontend.repl.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.platform.files.PrivateFiles;
import dev.lungo.platform.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/**
 * Stores what was typed in one workspace, in a file of JSON lines that several processes may share.
 */
public final class InputHistory {
  private static final int VERSION = 1;
  private static final int MAX_ENTRIES = 1000;
  private static final int MAX_ENTRY_LENGTH = 10_000;
  private static final long TRIM_ABOVE_BYTES = 1 << 20;

  private final Path file;

  public InputHistory(Path file) {
    this.file = file;
  }

  /**
   * The latest entries, the oldest first. Damaged lines and those of other versions are skipped.
   */
  public List<String> load() throws IOException {
    List<String> entries = new ArrayList<>();
    if (Files.isRegularFile(file)) {
      for (String line : new String(Files.readAllBytes(file), UTF_8).split("\n")) {
        try {
          JsonNode entry = Json.parse(line);
          if (entry.path("version").asInt() == VERSION) {
            entries.add(entry.path("text").asText());
          }
        } catch (IOException damaged) {
          // The other lines are still good.
        }
      }
    }
    return entries.subList(Math.max(0, entries.size() - MAX_ENTRIES), entries.size());
  }

  public void append(String text) throws IOException {
    if (text.length() > MAX_ENTRY_LENGTH) {
      return;
    }
    if (!Files.exists(file) || Files.size(file) > TRIM_ABOVE_BYTES) {
      StringBuilder kept = new StringBuilder();
      List<String> entries = load();
      entries.subList(entries.size() / 2, entries.size()).forEach(one -> kept.append(line(one)));
      PrivateFiles.write(file, kept.toString());
    }
    Files.write(file, line(text).getBytes(UTF_8), StandardOpenOption.APPEND);
  }

  /** The line end comes first, so that an entry cut short cannot spoil the next. */
  private static String line(String text) {
    return "\n" + Json.write(Json.object().put("version", VERSION).put("text", text));
  }
}
