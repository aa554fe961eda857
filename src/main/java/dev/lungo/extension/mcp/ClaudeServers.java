package dev.lungo.extension.mcp;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.config.ClaudeHome;
import dev.lungo.config.Directories;
import dev.lungo.platform.files.PrivateFiles;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.json.Json;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * The MCP servers in Claude Code's {@code ~/.claude.json}. That file also holds the history of
 * every project and can have many megabytes. So the search skips what it does not need, and the
 * places that it found are cached until the file changes. The servers themselves, which may hold
 * keys, are not copied.
 *
 * @param user the servers for all projects
 * @param project this project's entry, with its {@code mcpServers} and the lists of disabled ones
 */
record ClaudeServers(JsonNode user, JsonNode project) {
  static final ClaudeServers NONE = new ClaudeServers(Json.object(), Json.object());

  private static final int VERSION = 1;
  private static final int CACHED_FROM_BYTES = 200_000;

  static ClaudeServers read(ClaudeHome claude, Path cacheFolder) throws IOException {
    if (!claude.state().toFile().isFile()) {
      return NONE;
    }
    BasicFileAttributes attributes =
        Files.readAttributes(claude.state(), BasicFileAttributes.class);
    String stamp =
        VERSION
            + " "
            + attributes.size()
            + " "
            + attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS)
            + " "
            + claude.state()
            + claude.projects();
    Path cache =
        cacheFolder.resolve("claude-json").resolve(Directories.nameFor(claude.projects().get(0)));
    try (FileInputStream in = new FileInputStream(claude.state().toFile())) {
      JsonNode places = cached(cache);
      if (!places.path("stamp").asText().equals(stamp)) {
        places = search(in, claude.projects()).put("stamp", stamp);
        if (attributes.size() >= CACHED_FROM_BYTES) {
          save(cache, places);
        }
      }
      return new ClaudeServers(
          valueAt(in, places.path("user")), valueAt(in, places.path("project")));
    }
  }

  /**
   * The byte offsets of the two objects. Of several entries for the project, the nearest counts.
   */
  private static ObjectNode search(InputStream file, List<Path> projects) throws IOException {
    ObjectNode places = Json.object();
    List<String> names = projects.stream().map(Workspace::slashed).toList();
    int best = names.size();
    try (JsonParser in = parser(file)) {
      in.nextToken();
      for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
        if (in.nextToken() == JsonToken.START_OBJECT && key.equals("projects")) {
          for (String path = in.nextFieldName(); path != null; path = in.nextFieldName()) {
            in.nextToken();
            if (names.subList(0, best).contains(path)) {
              best = names.indexOf(path);
              places.put("project", in.currentTokenLocation().getByteOffset());
            }
            in.skipChildren();
          }
        } else {
          if (key.equals("mcpServers")) {
            places.put("user", in.currentTokenLocation().getByteOffset());
          }
          in.skipChildren();
        }
      }
    }
    return places;
  }

  private static JsonNode valueAt(FileInputStream file, JsonNode offset) throws IOException {
    ObjectNode value = Json.object();
    if (offset.asLong() > 0) {
      file.getChannel().position(offset.asLong());
      try (JsonParser in = parser(file)) {
        in.nextToken();
        for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
          if (in.nextToken() == JsonToken.START_ARRAY && key.equals("history")) {
            in.skipChildren();
          } else {
            value.set(key, Json.read(in));
          }
        }
      }
    }
    return value;
  }

  private static JsonParser parser(InputStream file) throws IOException {
    return Json.FACTORY.createParser(file).disable(JsonParser.Feature.AUTO_CLOSE_SOURCE);
  }

  private static JsonNode cached(Path cache) {
    try {
      return cache.toFile().isFile() ? Json.parse(Files.readString(cache)) : Json.object();
    } catch (IOException damaged) {
      return Json.object();
    }
  }

  private static void save(Path cache, JsonNode places) {
    try {
      PrivateFiles.write(cache, Json.write(places));
    } catch (IOException unwritable) {
      // The next start searches again.
    }
  }
}
