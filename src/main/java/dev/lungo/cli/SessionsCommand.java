package dev.lungo.cli;

import dev.lungo.config.Directories;
import dev.lungo.config.Settings;
import dev.lungo.conversation.UsageException;
import dev.lungo.history.session.MarkdownExport;
import dev.lungo.history.session.SavedSession;
import dev.lungo.history.session.SessionStats;
import dev.lungo.history.session.SessionStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/** Runs {@code lungo sessions}, whose subcommands are the annotated methods. */
@Command(name = "sessions", description = "List, show, export, count and delete sessions.")
final class SessionsCommand implements Callable<Integer> {
  private static final String ID = "A session's id, or its start. Default: the latest here.";

  private final LaunchContext launch;

  @Option(
      names = "--all",
      scope = ScopeType.INHERIT,
      description = "List or count the sessions of every folder.")
  private boolean all;

  SessionsCommand(LaunchContext launch) {
    this.launch = launch;
  }

  @Override
  public Integer call() {
    list();
    return ExitStatus.DONE;
  }

  @Command(description = "List this folder's sessions, the latest first. The default.")
  void list() {
    List<SavedSession> sessions = store().list(all);
    if (sessions.isEmpty()) {
      launch.err.println(all ? "No sessions." : "No sessions here. --all lists every folder's.");
    }
    for (SavedSession saved : sessions) {
      launch.out.println(saved.line() + (all ? "  (" + saved.workspace() + ")" : ""));
    }
  }

  @Command(description = "Print what was said in a session, with a line for each call.")
  void show(@Parameters(paramLabel = "ID", arity = "0..1", description = ID) @Nullable String id)
      throws IOException {
    launch.out.print(MarkdownExport.brief(find(id)));
  }

  @Command(description = "Print a whole session as Markdown.")
  void export(@Parameters(paramLabel = "ID", arity = "0..1", description = ID) @Nullable String id)
      throws IOException {
    launch.out.print(MarkdownExport.markdown(find(id)));
    if (launch.out.checkError()) {
      throw new IOException("The session could not be written to stdout.");
    }
  }

  @Command(description = "Print tokens, cost, cache hits and how each tool's calls fared.")
  void stats(
      @Parameters(paramLabel = "ID", arity = "0..1", description = "Default: all sessions here.")
          @Nullable String id)
      throws IOException {
    launch.out.print(SessionStats.of(id == null ? store().list(all) : List.of(find(id))));
  }

  @Command(description = "Delete sessions for good.")
  void delete(
      @Parameters(paramLabel = "ID", arity = "1..*", description = "An id, or its start.")
          List<String> ids)
      throws IOException {
    Map<String, SavedSession> toDelete = new LinkedHashMap<>();
    for (String id : ids) { // Find them all first, so that a wrong id deletes nothing.
      SavedSession saved = find(id);
      toDelete.put(saved.id(), saved);
    }
    for (SavedSession saved : toDelete.values()) {
      store().delete(saved);
      launch.out.println("Deleted " + saved.line());
    }
  }

  private SavedSession find(@Nullable String id) throws IOException {
    return id != null
        ? store().find(id)
        : store()
            .latest("")
            .orElseThrow(() -> new UsageException("There is no session here. Give an id."));
  }

  private SessionStore store() {
    Settings settings = launch.settings();
    Path root = settings.workspace();
    return new SessionStore(settings.directories().data(), Directories.nameFor(root), root);
  }
}
