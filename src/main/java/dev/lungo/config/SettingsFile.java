package dev.lungo.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.files.PrivateFiles;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.ErrorMessages;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Reads and changes a JSON file of settings. */
public final class SettingsFile {
  static final int VERSION = 1;
  private static final int MAX_BYTES = 1 << 20;

  private SettingsFile() {}

  /** The file's object; an empty one if there is no such file. */
  public static ObjectNode read(Path file) {
    if (!Files.isRegularFile(file)) {
      return Json.object();
    }
    JsonNode values;
    try {
      if (Files.size(file) > MAX_BYTES) {
        throw new UsageException(file + " is larger than 1 MB. Is it really a settings file?");
      }
      values = Json.parseLeniently(TextFile.decode(Files.readAllBytes(file)));
    } catch (FileSystemException unreadable) {
      throw new UsageException("Cannot read " + ErrorMessages.describe(unreadable), unreadable);
    } catch (IOException malformed) {
      throw new UsageException(
          file + " is not valid JSON: " + Json.describe(malformed) + ".", malformed);
    }
    if (values.isMissingNode()) {
      return Json.object();
    } else if (!(values instanceof ObjectNode object)) {
      throw new UsageException(file + " must hold one JSON object, in { }.");
    } else if (object.path("version").asInt() > VERSION) {
      throw new UsageException(file + " was written for a newer lungo. Upgrade lungo to use it.");
    } else {
      return object;
    }
  }

  /**
   * Changes some settings, and keeps the rest of the file as it is written, with its comments, line
   * ends and encoding. It is left readable by the user alone.
   */
  public static void update(Path file, Consumer<ObjectNode> change) throws IOException {
    if (PrivateFiles.isReadOnly(file)) {
      throw new IOException(file + " is read-only. Make it writable, or change it at its source.");
    }
    ObjectNode values = read(file);
    change.accept(values);
    TextFile old = TextFile.of(Files.isRegularFile(file) ? TextFile.load(file) : new byte[0]);
    try {
      PrivateFiles.write(file, old.withText(JsonRewrite.of(old.text(), values)).bytes());
    } catch (ToolException unencodable) {
      throw new IOException(
          file + " is in " + old.charset() + ", which cannot hold that. Save it as UTF-8.",
          unencodable);
    }
  }
}
