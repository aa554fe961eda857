package dev.lungo.builtin.compiler.lsp;

import dev.lungo.conversation.Notices;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.eclipse.lsp4j.FileChangeType;
import org.jspecify.annotations.Nullable;

/**
 * One project's server. Before each question it is brought up to date with the disk, which commands
 * and people also change. Servers reload a project in the background and answer wrongly meanwhile,
 * so it is restarted instead when the project's setup changes, a file goes, or many files change.
 */
final class ServedProject implements AutoCloseable {
  private static final int MAX_SAVED = 25;
  private static final int MAX_OPEN = 80;
  private static final int MAX_FAILURES = 2;

  private final ServedLanguage language;
  private final Path root;
  private final Workspace workspace;
  private final ServerStarter starter;
  private final Notices notices;

  /** The servers that are not tried again, and why. */
  private final Map<ServerProgram, String> givenUp = new ConcurrentHashMap<>();

  private volatile @Nullable ServerConnection server;
  private volatile boolean closed;
  private @Nullable ProjectState known;
  private int failures;

  ServedProject(
      ServedLanguage language,
      Path root,
      Workspace workspace,
      ServerStarter starter,
      Notices notices) {
    this.language = language;
    this.root = root;
    this.workspace = workspace;
    this.starter = starter;
    this.notices = notices;
  }

  Path root() {
    return root;
  }

  /** The installed servers that have not failed, the preferred one first. */
  List<ServerProgram> usable() {
    return starter.installed(language, root).stream()
        .filter(program -> !givenUp.containsKey(program))
        .toList();
  }

  /** The errors of the wanted files, with {@code texts} in place of what is on disk. */
  synchronized Map<Path, List<ServerDiagnostic>> errors(
      ProjectState state, Map<Path, String> texts, Collection<Path> wanted, Turn turn)
      throws IOException, InterruptedException {
    while (true) {
      Map<Path, FileChangeType> saved = catchUp(state);
      ServerConnection running = running(turn);
      saved.forEach(running::saved);
      // A saved file is opened, since a server takes its time to read it from disk.
      Set<Path> files = new LinkedHashSet<>(texts.keySet());
      List.of(running.openFiles(), saved.keySet(), wanted).forEach(files::addAll);
      for (Path file : files) {
        running.show(file, texts.containsKey(file) ? texts.get(file) : onDisk(file));
      }
      try {
        Map<Path, List<ServerDiagnostic>> errors = running.errors(wanted);
        failures = 0;
        return errors;
      } catch (IOException failed) {
        stop(); // It may only have been killed, as by a command's pkill.
        if (++failures == MAX_FAILURES && !closed) {
          failures = 0;
          notices.once(giveUp(running.program(), failed));
        }
      }
    }
  }

  /** If need be, it starts the first server that answers the greeting. Rustup's stub does not. */
  synchronized ServerConnection running(Turn turn) throws IOException, InterruptedException {
    ServerConnection kept = server;
    if (kept != null) {
      return kept;
    }
    for (ServerProgram program : closed ? List.<ServerProgram>of() : usable()) {
      var started =
          new ServerConnection(language, program, starter.start(program, language, root, turn));
      server = started;
      try {
        if (!closed) {
          started.initialize(root);
          return started;
        }
      } catch (IOException unusable) {
        giveUp(program, unusable); // A server is optional, and lungo doctor gives the reason.
      }
      stop();
    }
    throw new IOException(givenUp.values().stream().sorted().collect(Collectors.joining("; ")));
  }

  private String giveUp(ServerProgram program, IOException failure) {
    String reason = PlainText.line(ErrorMessages.describe(failure), 300);
    String text = program.program().getFileName() + " does not check edits, because " + reason;
    givenUp.put(program, text);
    return text;
  }

  /** Stops a server that cannot follow the disk, and returns what a running one must be told. */
  private Map<Path, FileChangeType> catchUp(ProjectState state) {
    ProjectState earlier = known;
    known = state;
    Map<Path, FileChangeType> saved = earlier == null ? Map.of() : state.savedSince(earlier);
    ServerConnection running = server;
    if (running == null
        || earlier == null
        || running.openFiles().size() > MAX_OPEN
        || saved.size() > MAX_SAVED
        || !state.setup().equals(earlier.setup())
        || !state.sources().keySet().containsAll(earlier.sources().keySet())) {
      stop();
      return Map.of();
    }
    return saved;
  }

  private @Nullable String onDisk(Path file) {
    return workspace.isHidden(file) ? null : ProjectState.textOf(file).orElse(null);
  }

  /** Ends the server. The next question starts it again. */
  void stop() {
    ServerConnection running = server;
    server = null;
    if (running != null) {
      running.close();
    }
  }

  @Override
  public void close() {
    closed = true;
    stop();
  }
}
