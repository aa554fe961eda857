package dev.lungo.config;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.git.MainCheckout;
import dev.lungo.platform.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;

/**
 * Where Claude Code keeps the user's own files. They may not exist.
 *
 * @param folder {@code ~/.claude}, or the folder that {@code CLAUDE_CONFIG_DIR} names
 * @param state {@code ~/.claude.json}, which holds MCP servers among much else
 * @param projects the paths under which it may file this project: the workspace, the top of its
 *     checkout and, last, the repository's main checkout
 */
public record ClaudeHome(Path folder, Path state, List<Path> projects) {
  static ClaudeHome of(Directories directories, Map<String, String> environment, Path workspace) {
    Path home = directories.home();
    String moved = environment.getOrDefault("CLAUDE_CONFIG_DIR", "");
    Path folder = moved.isBlank() ? home.resolve(".claude") : directories.resolve(home, moved);
    Path top = MainCheckout.topOf(workspace, home);
    return new ClaudeHome(
        folder,
        (moved.isBlank() ? home : folder).resolve(".claude.json"),
        List.copyOf(new LinkedHashSet<>(List.of(workspace, top, MainCheckout.of(top)))));
  }

  /** The folder of the notes that Claude Code has written about this project. */
  public Path memory() {
    StringBuilder name = new StringBuilder();
    for (char letter : projects.get(projects.size() - 1).toString().toCharArray()) {
      name.append(letter < 128 && Character.isLetterOrDigit(letter) ? letter : '-');
    }
    return folder.resolve("projects").resolve(name.toString()).resolve("memory");
  }

  /** A JSON file of Claude Code's or of a plugin's; an empty object if there is no such file. */
  static ObjectNode read(Path file) {
    try {
      return file.toFile().isFile()
              && Json.parseLeniently(Files.readAllBytes(file)) instanceof ObjectNode object
          ? object
          : Json.object();
    } catch (IOException unreadable) {
      throw new UsageException(
          file + " cannot be read (" + Json.describe(unreadable) + ").", unreadable);
    }
  }
}
