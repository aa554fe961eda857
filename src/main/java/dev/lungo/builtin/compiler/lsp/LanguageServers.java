package dev.lungo.builtin.compiler.lsp;

import dev.lungo.builtin.compiler.errors.ErrorSource;
import dev.lungo.builtin.shell.ShellTools;
import dev.lungo.config.Key;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.StatusEntry;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.tree.FileTree;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Compile errors for Python, TypeScript, Go, C, C++ and Rust, from whichever language servers are
 * installed. A {@link ServedLanguage} knows a language's projects and servers, and which errors are
 * certain. {@link ServerErrors} compares the errors with and without a change, in the edited files
 * and those that {@link CallerSearch} chooses. {@link ServedProject} keeps a server running and up
 * to date, and {@link ServerConnection} speaks the protocol. A server that fails never fails an
 * edit.
 */
public final class LanguageServers {
  /** Whether installed language servers are used. */
  public static final Key<Boolean> ENABLED = Key.toggle("compiler.languageServers", true);

  private static final String SUBJECT = "language server";
  private static final int MAX_FILES = 50_000;

  private final Workspace workspace;
  private final FileTree tree;
  private final Map<ServedLanguage, ServerErrors> sources = new LinkedHashMap<>();

  public LanguageServers(
      Settings settings, Workspace workspace, ShellTools shell, Notices notices) {
    this.workspace = workspace;
    tree = new FileTree(workspace, settings.environment());
    if (settings.get(ENABLED)) {
      var starter = new ServerStarter(settings, shell);
      var callers = new CallerSearch(new Parsers(settings.directories().cache()));
      for (ServedLanguage language :
          List.of(
              new PythonLanguage(),
              new TypeScriptLanguage(),
              new GoLanguage(),
              new ClangLanguage(),
              new RustLanguage())) {
        sources.put(
            language,
            new ServerErrors(
                language,
                workspace,
                tree,
                callers,
                root -> new ServedProject(language, root, workspace, starter, notices)));
      }
    }
  }

  /** One for each language. */
  public List<ErrorSource> sources() {
    return List.copyOf(sources.values());
  }

  /** Tries the servers of each language that the workspace has files in. */
  public List<StatusEntry> diagnose(Turn turn) throws InterruptedException {
    if (sources.isEmpty()) {
      return List.of(StatusEntry.ok(SUBJECT, "off (" + ENABLED.name() + ")"));
    }
    List<Path> files;
    try {
      files =
          tree.files(workspace.root(), MAX_FILES, turn.cancellation()).entries().stream()
              .map(FileTree.Entry::path)
              .sorted(Comparator.comparing(Path::getNameCount))
              .toList();
    } catch (IOException unreadable) {
      return List.of();
    }
    List<StatusEntry> entries = new ArrayList<>();
    for (Map.Entry<ServedLanguage, ServerErrors> source : sources.entrySet()) {
      List<Path> own = files.stream().filter(source.getValue()::handles).limit(100).toList();
      ServedLanguage language = source.getKey();
      Optional<ServedProject> project =
          own.stream().flatMap(file -> source.getValue().projectOf(file).stream()).findFirst();
      if (project.isPresent()) {
        entries.add(tryOut(language.name() + ": ", project.get(), turn));
      } else if (!own.isEmpty()) {
        entries.add(
            StatusEntry.ok(SUBJECT, language.name() + ": none; it needs " + language.needs()));
      }
    }
    return entries;
  }

  private static StatusEntry tryOut(String label, ServedProject project, Turn turn)
      throws InterruptedException {
    try {
      return StatusEntry.ok(SUBJECT, label + project.running(turn).program().program());
    } catch (IOException unusable) {
      return StatusEntry.warning(SUBJECT, label + ErrorMessages.describe(unusable));
    }
  }
}
