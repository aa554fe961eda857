package dev.lungo.agent;

import dev.lungo.config.Directories;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import dev.lungo.frontend.Summaries;
import dev.lungo.history.session.AuditLog;
import dev.lungo.history.session.OpenSession;
import dev.lungo.history.session.SavedSession;
import dev.lungo.history.session.SessionStore;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.tool.Interceptor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The saved conversation. */
final class SessionWiring implements Supervisor {
  private final Parts parts;
  private final ProviderWiring provider;
  private final SessionStore store;
  private final OpenSession.Host host;
  private volatile OpenSession session;

  /** A turn of the user's that can be gone back to. */
  record Past(String turnId, String prompt, Instant at) {}

  /** What the model has yet to be told of a resume; null once it knows, or if there was none. */
  private static final class Resumed {
    volatile @Nullable String news;
  }

  SessionWiring(Parts parts, ProviderWiring provider) {
    this.parts = parts;
    this.provider = provider;
    Path root = parts.workspace.root();
    store = new SessionStore(parts.settings.directories().data(), Directories.nameFor(root), root);
    host = new OpenSession.Host(parts.transcript, () -> provider.model().name(), parts::notice);
    try {
      SavedSession wanted = wanted();
      session =
          wanted == null
              ? OpenSession.begin(store, host)
              : open(wanted, parts.settings.flag("fork", false));
    } catch (IOException failure) {
      throw new UsageException(
          "Cannot open the session: " + ErrorMessages.describe(failure), failure);
    }
    enter();
    parts.onClose(this::leave);
    parts.supervise(Parts.Rank.BOOKKEEPING, this);
    parts.intercept(Interceptor.Stage.RECORD, new AuditLog(parts.workspace));
    parts.commands(() -> new SessionCommands(parts, this, store).all());
  }

  /** The current session's id; {@code /clear} and {@code /resume} change it. */
  String id() {
    return session.id();
  }

  /** The current session's file. It exists once there is a message. */
  Path file() {
    return session.file();
  }

  OpenSession current() {
    return session;
  }

  Optional<String> describeLast() {
    return store.latest(id()).map(saved -> '"' + saved.title() + "\", " + saved.age());
  }

  /** The user's turns on the current branch, the oldest first, compacted ones included. */
  List<Past> turns() throws IOException {
    return session.prompts().stream()
        .map(prompt -> new Past(prompt.turnId(), prompt.text(), prompt.at()))
        .toList();
  }

  /** Makes the conversation what it was just before that turn. */
  void rewindTo(String turnId) throws IOException {
    session.rewindTo(turnId);
  }

  /** Closes a turn's records in the audit log. */
  void record(AgentEvent.TurnEnded ended) {
    String outcome = Summaries.label(ended.outcome());
    parts.transcript.record(
        "turn", Map.of("outcome", outcome, "steps", ended.steps(), "ms", ended.took().toMillis()));
  }

  /** Goes on in a saved session, a {@code fork} of it or, given none, a new one. */
  void switchTo(@Nullable SavedSession saved, boolean fork) throws IOException {
    session.catchUp();
    OpenSession next = saved == null ? OpenSession.begin(store, host) : open(saved, fork);
    session.close();
    session = next;
    enter();
  }

  /** A resumed conversation speaks of tools, jobs and a working directory of an earlier run. */
  @Override
  public void beforeTurn(Message.User prompt, Turn turn) {
    Resumed resumed = turn.transcript().state(Resumed.class, Resumed::new);
    String news = resumed.news;
    if (news == null) {
      return;
    }
    resumed.news = null;
    boolean ranCommands = false;
    for (Message message : turn.transcript().messages()) {
      if (message instanceof Message.ToolResult result) {
        parts.toolbox.restore(result);
        ranCommands |=
            result.tool().equals("run_command")
                && result.output().status() != ToolOutput.Status.NOT_RUN;
      }
    }
    news +=
        ranCommands
            ? "Commands start in the workspace's root again; an earlier run's jobs and saved: output are gone."
            : "";
    if (!news.isEmpty()) {
      turn.add(Message.User.note("Resumed. " + news.strip()));
    }
  }

  /** An answer that was cut short stays in the conversation, since the user has read it. */
  @Override
  public void afterTurn(Outcome outcome, Turn turn) {
    String partial = turn.unfinishedText();
    if (turn.cancellation().isCancelled() && !partial.isBlank()) {
      parts.transcript.add(turn, new Message.Assistant(partial, List.of()));
      parts.transcript.add(turn, Message.User.note("That reply was interrupted."));
    }
    session.catchUp();
  }

  private @Nullable SavedSession wanted() throws IOException {
    Optional<String> id = parts.settings.text("resume");
    if (id.isPresent()) {
      return id.get().isEmpty() ? null : store.find(id.get());
    } else if (parts.settings.flag("continue", false)) {
      return store
          .latest("")
          .orElseThrow(
              () ->
                  new UsageException(
                      "There is no session to continue in "
                          + parts.workspace.root()
                          + ". `lungo sessions --all` lists those of other folders."));
    } else if (parts.settings.flag("fork", false)) {
      throw new UsageException("--fork needs --continue or --resume, to say which session.");
    }
    return null;
  }

  private OpenSession open(SavedSession saved, boolean fork) throws IOException {
    Path began = Path.of(saved.workspace());
    boolean elsewhere = !saved.workspace().isEmpty() && !began.equals(parts.workspace.root());
    if (elsewhere && !fork && Files.isDirectory(began)) {
      // Its earlier edits are there, and further ones would land here.
      String flag =
          began.startsWith(parts.settings.directories().data())
              ? "--worktree with that worktree's name"
              : "--workspace with that folder";
      throw new UsageException(
          "That session belongs to " + began + ". Add " + flag + ", or --fork to go on here.");
    }
    OpenSession opened =
        fork ? OpenSession.fork(store, host, saved) : OpenSession.resume(store, host, saved);
    if (elsewhere) {
      parts.notice(
          "This session began in " + began + "; it goes on in " + parts.workspace.root() + ".");
    }
    parts.transcript.state(Resumed.class, Resumed::new).news =
        elsewhere
            ? "The workspace is now another folder, where earlier changes may be absent. "
            : "";
    return opened;
  }

  private void enter() {
    parts.workspace.allowReading(session.outputs());
    provider.restore(session.spentBefore());
  }

  private void leave() {
    session.catchUp();
    session.close();
  }
}
