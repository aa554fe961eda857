package dev.lungo.context.prompt;

import dev.lungo.config.Key;
import dev.lungo.config.Settings;
import dev.lungo.platform.files.FrontMatter;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.text.Truncation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;

/** The notes that Claude Code keeps about a project. lungo reads them, and never writes them. */
final class ClaudeNotes {
  static final Key<Boolean> ENABLED =
      Key.toggle("autoMemoryEnabled", true).needsTrustToWiden(Comparator.naturalOrder());
  static final Key<String> FOLDER = Key.text("autoMemoryDirectory");

  private static final int MAX_LINES = 200;
  private static final int MAX_CHARACTERS = 25_000;

  private ClaudeNotes() {}

  /** The file that names the other notes, if there is one. */
  static Optional<Path> index(Settings settings, Workspace workspace) {
    String moved = settings.get(FOLDER);
    Path folder =
        moved.isEmpty()
            ? settings.claude().memory()
            : settings.directories().resolve(workspace.root(), moved);
    Path index = folder.resolve("MEMORY.md");
    return settings.get(ENABLED) && index.toFile().isFile() ? Optional.of(index) : Optional.empty();
  }

  /** The start of the index, for the system prompt. The model may then read the other notes. */
  static String recall(Settings settings, Workspace workspace, IntSupplier budget)
      throws IOException {
    Optional<Path> index = index(settings, workspace);
    String notes = index.isEmpty() ? "" : FrontMatter.readText(index.get()).strip();
    if (notes.isEmpty()) {
      return "";
    }
    workspace.allowReading(index.get().resolveSibling(""));
    String head = notes.lines().limit(MAX_LINES).collect(Collectors.joining("\n"));
    int room = Math.min(MAX_CHARACTERS, budget.getAsInt());
    return "Notes from earlier sessions, in "
        + index.get()
        + ":\n"
        + Truncation.headLines(head, room / 2, room);
  }
}
