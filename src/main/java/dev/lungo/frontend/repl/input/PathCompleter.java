package dev.lungo.frontend.repl.input;

import dev.lungo.platform.text.PlainText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Completes a path one folder at a time, as a shell does. That reaches what the index lacks:
 * folders, ignored files, and files outside the workspace.
 */
final class PathCompleter {
  private static final int MAX_NAMES = 20_000;

  private final String home;
  private @Nullable Path listed;
  private List<String> names = List.of();

  PathCompleter(String home) {
    this.home = home;
  }

  /** The paths that go on from what was typed. That of a folder ends with a slash. */
  List<String> complete(Path root, String typed, int most) {
    String parent = typed.substring(0, typed.lastIndexOf('/') + 1);
    String start = typed.substring(parent.length());
    try {
      Path folder = root.resolve(parent.startsWith("~/") ? home + parent.substring(1) : parent);
      return namesIn(folder).stream()
          .filter(name -> name.regionMatches(true, 0, start, 0, start.length()))
          .filter(name -> !start.isEmpty() || !name.startsWith("."))
          .limit(most)
          .map(name -> parent + name + (Files.isDirectory(folder.resolve(name)) ? "/" : ""))
          .toList();
    } catch (IOException | UncheckedIOException | InvalidPathException noFolder) {
      return List.of();
    }
  }

  /** The folder is read again the next time. */
  void forget() {
    listed = null;
  }

  private List<String> namesIn(Path folder) throws IOException {
    if (!folder.equals(listed)) {
      try (Stream<Path> entries = Files.list(folder)) {
        names =
            entries
                .limit(MAX_NAMES)
                .map(entry -> entry.getFileName().toString())
                .filter(name -> !name.contains("\n") && PlainText.strip(name).equals(name))
                .sorted(String.CASE_INSENSITIVE_ORDER)
                .toList();
      }
      listed = folder;
    }
    return names;
  }
}
