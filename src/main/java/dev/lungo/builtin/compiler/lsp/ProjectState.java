package dev.lungo.builtin.compiler.lsp;

import dev.lungo.conversation.Cancellation;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.tree.FileTree;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.lsp4j.FileChangeType;

/**
 * The files on which a project's errors depend, each with a number that changes when it does.
 *
 * @param setup build files and folders of installed packages
 * @param ignored the sources that git ignores, such as generated ones
 */
record ProjectState(Map<Path, Long> sources, Map<Path, Long> setup, Set<Path> ignored) {
  /** Folders that are large and hold nothing that people or generators write. */
  private static final Set<String> SKIPPED =
      Set.of("node_modules", "site-packages", "__pycache__", "target", ".git", ".cache", ".tox");

  static ProjectState of(Path root, ServedLanguage language, FileTree tree)
      throws IOException, InterruptedException {
    var state =
        new ProjectState(
            new ConcurrentHashMap<>(), new ConcurrentHashMap<>(), ConcurrentHashMap.newKeySet());
    Map<String, Boolean> isSetup = new ConcurrentHashMap<>();
    tree.walk(
        root,
        new Cancellation(),
        entry -> {
          long mark = (entry.changed() * 31 + entry.size()) * 31 + entry.inode();
          String name = entry.name();
          if (isSetup.computeIfAbsent(name, language::isSetup)) {
            state.setup.put(entry.path(), mark);
          } else if (entry.isFile() && !language.idOf(entry.path()).isEmpty()) {
            state.sources.put(entry.path(), mark);
            if (entry.ignored()) {
              state.ignored.add(entry.path());
            }
          }
          // A virtual environment is entered as far as its site-packages.
          return !SKIPPED.contains(name) && (!name.startsWith(".") || name.equals(".venv"));
        });
    return state;
  }

  /** Empty if the file is missing, too large or unreadable. */
  static Optional<String> textOf(Path file) {
    try {
      return TextFile.read(file);
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }

  /** The sources that have been created or changed since an earlier state. */
  Map<Path, FileChangeType> savedSince(ProjectState earlier) {
    Map<Path, FileChangeType> saved = new HashMap<>();
    sources.forEach(
        (file, mark) -> {
          Long before = earlier.sources.get(file);
          if (!mark.equals(before)) {
            saved.put(file, before == null ? FileChangeType.Created : FileChangeType.Changed);
          }
        });
    return saved;
  }
}
