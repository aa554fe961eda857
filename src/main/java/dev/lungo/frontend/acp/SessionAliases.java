package dev.lungo.frontend.acp;

import dev.lungo.config.Directories;
import dev.lungo.config.SettingsFile;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Maps the editor's id for a session to the saved session that it now stands for. An editor keeps
 * the first id for ever, but {@code /clear} and {@code /resume} switch to another saved session.
 */
final class SessionAliases {
  private final Path folder;

  SessionAliases(Directories directories) {
    folder = directories.data().resolve("editor-sessions");
  }

  String savedAs(String editorsId) {
    return SettingsFile.read(file(editorsId)).path("session").asText(editorsId);
  }

  void remember(String editorsId, String savedId) throws IOException {
    SettingsFile.update(file(editorsId), alias -> alias.put("version", 1).put("session", savedId));
  }

  private Path file(String editorsId) {
    return folder.resolve(editorsId + ".json");
  }
}
