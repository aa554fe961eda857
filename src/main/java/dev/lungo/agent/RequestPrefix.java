package dev.lungo.agent;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.files.PrivateFiles;
import dev.lungo.platform.json.Json;
import dev.lungo.tool.Toolbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What comes before the messages in every request of a conversation. */
record RequestPrefix(String system, List<ToolSpec> tools) {
  private static final int VERSION = 1;

  /**
   * Makes a prefix with secrets hidden in its tools: an MCP server may quote its settings in them,
   * and the loader quotes agent files.
   */
  static RequestPrefix of(String system, List<ToolSpec> tools, Turn turn) {
    List<ToolSpec> masked = new ArrayList<>();
    for (ToolSpec spec : tools) {
      masked.add(
          spec.name().startsWith("mcp__") || spec.name().equals(Toolbox.LOADER)
              ? new ToolSpec(spec.name(), turn.mask(spec.description()), turn.mask(spec.schema()))
              : spec);
    }
    return new RequestPrefix(system, List.copyOf(masked));
  }

  /** Empty if the file is missing, damaged or of another version. Only the cache is then lost. */
  static Optional<RequestPrefix> read(Path file, Turn turn) {
    try {
      JsonNode saved = Json.parse(Files.readString(file));
      List<ToolSpec> tools = new ArrayList<>();
      for (JsonNode tool : saved.path("tools")) {
        tools.add(
            new ToolSpec(
                tool.path("name").asText(),
                tool.path("description").asText(),
                tool.path("schema").asText()));
      }
      return saved.path("version").asInt() == VERSION
          ? Optional.of(of(turn.mask(saved.path("system").asText()), tools, turn))
          : Optional.empty();
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }

  void write(Path file) throws IOException {
    ObjectNode saved = Json.object().put("version", VERSION).put("system", system);
    ArrayNode list = saved.putArray("tools");
    for (ToolSpec tool : tools) {
      list.addObject()
          .put("name", tool.name())
          .put("description", tool.description())
          .put("schema", tool.schema());
    }
    PrivateFiles.write(file, Json.write(saved));
  }
}
