package dev.lungo.history.session;

import dev.lungo.config.Directories;
import dev.lungo.config.Key;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.StatusEntry;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Transcript;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.provider.Providers;
import dev.lungo.safety.secret.Secrets;
import dev.lungo.tool.Feature;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.ToolTraits;
import dev.lungo.tool.Toolbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Saves and restores conversations. Each message is appended to a session file as it joins the
 * transcript ({@link OpenSession}), so a crash loses at most a half-written last line. Resuming
 * reads the file back into the transcript, a fork copies it, and a rewind appends a record that
 * deactivates the later turns. The same file is the audit log of calls, approvals and receipts.
 */
public final class Sessions implements Feature {
  static final Key<Boolean> CONTINUE =
      Key.toggle("continue", false)
          .flag("-c --continue", "Go on with the last session here.")
          .forOneRun();

  /** A session's id; empty text asks the front end to let the user pick one. */
  public static final Key<Optional<String>> RESUME =
      Key.optional("resume", SettingValue::text)
          .flag("-r --resume [ID]", "Go on with a session; with no ID, pick one.")
          .forOneRun();

  public static final Key<Boolean> FORK =
      Key.toggle("fork", false)
          .flag("--fork", "With --continue or --resume: work on a copy of the session.")
          .forOneRun();

  public static final List<Key<?>> KEYS = List.of(CONTINUE, RESUME, FORK);

  private static final String RELOAD = "a reload";

  private final Settings settings;
  private final Workspace workspace;
  private final Transcript transcript;
  private final Providers providers;
  private final Secrets secrets;
  private final Notices notices;
  private final SessionStore store;
  private final OpenSession.Host host;
  private volatile OpenSession session;

  /** An earlier turn that the conversation can be rewound to. */
  public record PastTurn(String id, String prompt) {}

  /**
   * Holds the note for the model about a resume; null once it is sent, or if there was no resume.
   */
  private static final class Resumed {
    volatile @Nullable String note;
    volatile boolean reloaded;
  }

  public Sessions(
      Settings settings,
      Workspace workspace,
      Transcript transcript,
      Providers providers,
      Secrets secrets,
      Notices notices) {
    this.settings = settings;
    this.workspace = workspace;
    this.transcript = transcript;
    this.providers = providers;
    this.secrets = secrets;
    this.notices = notices;
    store =
        new SessionStore(
            settings.directories().data(), Directories.nameFor(workspace.root()), workspace.root());
    host = new OpenSession.Host(transcript, () -> providers.model().name(), secrets::mask, notices);
    session = OpenSession.begin(store, host);
  }

  /** Opens the session that the flags name, if they name one. */
  @Override
  public void start(Toolbox toolbox) {
    try {
      SavedSession requested = requested();
      if (requested != null) {
        switchTo(requested, settings.get(FORK));
        if (settings.strongest(RESUME).filter(id -> id.origin().equals(RELOAD)).isPresent()) {
          transcript.state(Resumed.class, Resumed::new).reloaded = true;
        } else {
          session.changeOfModel().ifPresent(notices);
        }
      } else {
        activate();
      }
    } catch (IOException failure) {
      throw new UsageException(
          "Cannot open the session: " + ErrorMessages.describe(failure), failure);
    }
  }

  /** The current session's id; {@code /clear} and {@code /resume} change it. */
  public String id() {
    return session.id();
  }

  /** The current session's file. It exists once there is a message. */
  public Path file() {
    return session.file();
  }

  /** The title that someone gave the current session, once it is saved. */
  public Optional<String> givenTitle() throws IOException {
    return TextFile.read(SavedSession.beside(file(), SavedSession.TITLE));
  }

  /**
   * Settings by which another agent goes on with this conversation, once this one is closed.
   *
   * @throws UsageException if the session's file lacks part of the conversation
   */
  public Settings resuming(Settings next) throws IOException {
    session.retrySave();
    boolean saved = session.saved().isPresent();
    if (!saved && !transcript.messages().isEmpty()) {
      throw new UsageException(
          "The conversation would be lost, because it cannot be saved in "
              + file().getParent()
              + ". Make room or allow writing there first.");
    }
    return next.with(RESUME, Json.object().textNode(saved ? id() : ""), RELOAD)
        .with(FORK, Json.object().booleanNode(false), RELOAD);
  }

  /**
   * The folder for text that leaves the conversation. The model may read it, also after a resume.
   */
  public Path outputs() {
    return session.outputs();
  }

  /** The title and age of the last other session in this workspace. */
  public Optional<String> describeLast() {
    return store.latest(id()).map(saved -> '"' + saved.title() + "\", " + saved.age());
  }

  /** The user's turns that no rewind took back, the oldest first, compacted ones included. */
  public List<PastTurn> turns() throws IOException {
    return session.turns();
  }

  /** Makes the conversation what it was just before that turn. */
  public void rewindTo(String turnId) throws IOException {
    session.rewindTo(turnId);
  }

  /** Records the end of a turn in the audit log. */
  public void record(AgentEvent.TurnEnded ended) {
    transcript.record(
        "turn",
        Map.of(
            "outcome",
            ended.outcome().label(),
            "steps",
            ended.steps(),
            "ms",
            ended.took().toMillis()));
  }

  /** Records what each call did. */
  public Interceptor audit() {
    return new AuditLog(workspace);
  }

  /** Tells the model what has changed after a resume, and saves a reply that was interrupted. */
  public Supervisor continuity(Toolbox toolbox) {
    return new Supervisor() {
      @Override
      public void beforeTurn(Message.User prompt, Turn turn) {
        informAfterResume(toolbox, turn);
      }

      @Override
      public void afterTurn(Outcome outcome, Turn turn) {
        keepUnfinishedReply(turn);
        session.retrySave();
      }
    };
  }

  @Override
  public List<SlashCommand> commands() {
    return new SessionCommands(this, store, settings, workspace, secrets).all();
  }

  @Override
  public List<StatusEntry> status() {
    return List.of(StatusEntry.ok("session", id()));
  }

  @Override
  public void close() {
    session.retrySave();
    session.close();
  }

  OpenSession current() {
    return session;
  }

  /**
   * Switches to a saved session or a {@code fork} of it. If {@code saved} is null, begins a new
   * one.
   */
  void switchTo(@Nullable SavedSession saved, boolean fork) throws IOException {
    session.retrySave();
    OpenSession next = saved == null ? OpenSession.begin(store, host) : open(saved, fork);
    session.close();
    session = next;
    activate();
  }

  /**
   * Restores the tools that a resumed conversation had loaded, and tells the model that the earlier
   * run's jobs and working directory are gone.
   */
  private static void informAfterResume(Toolbox toolbox, Turn turn) {
    Resumed resumed = turn.transcript().state(Resumed.class, Resumed::new);
    String note = resumed.note;
    if (note == null) {
      return;
    }
    resumed.note = null;
    boolean ranCommands = false;
    for (Message message : turn.transcript().messages()) {
      if (message instanceof Message.ToolResult result) {
        toolbox.restore(result);
        ranCommands |=
            ToolTraits.of(result.tool()).kind() == ToolTraits.Kind.EXECUTE
                && result.output().status() != ToolOutput.Status.NOT_RUN;
      }
    }
    if (ranCommands) {
      note +=
          "Commands start in the workspace's root again; "
              + (resumed.reloaded
                  ? "earlier exports and /tmp are gone."
                  : "an earlier run's exports, /tmp, jobs and saved: output are gone.");
    }
    if (!note.isEmpty()) {
      turn.add(Message.User.note("Resumed. " + note.strip()));
    }
  }

  /** An answer that was cut short stays in the conversation, since the user has read it. */
  private void keepUnfinishedReply(Turn turn) {
    String partial = turn.unfinishedText();
    if (turn.cancellation().isCancelled() && !partial.isBlank()) {
      transcript.add(turn, new Message.Assistant(partial, List.of()));
      transcript.add(turn, Message.User.note("That reply was interrupted."));
    }
  }

  private @Nullable SavedSession requested() throws IOException {
    Optional<String> id = settings.get(RESUME);
    if (id.isPresent()) {
      return id.get().isEmpty() ? null : store.find(id.get());
    } else if (settings.get(CONTINUE)) {
      return store
          .latest("")
          .orElseThrow(
              () ->
                  new UsageException(
                      "There is no session to continue in "
                          + workspace.root()
                          + ". `lungo sessions --all` lists those of other folders."));
    } else if (settings.get(FORK)) {
      throw new UsageException("--fork needs --continue or --resume, to say which session.");
    }
    return null;
  }

  private OpenSession open(SavedSession saved, boolean fork) throws IOException {
    Path began = Path.of(saved.workspace());
    boolean elsewhere = !saved.workspace().isEmpty() && !began.equals(workspace.root());
    if (elsewhere && !fork && Files.isDirectory(began)) {
      // Its earlier edits are there, and further ones would land here.
      String flag =
          began.startsWith(settings.directories().data())
              ? "--worktree with that worktree's name"
              : "--workspace with that folder";
      throw new UsageException(
          "That session belongs to " + began + ". Add " + flag + ", or --fork to go on here.");
    }
    OpenSession opened =
        fork ? OpenSession.fork(store, host, saved) : OpenSession.resume(store, host, saved);
    if (elsewhere) {
      notices.accept(
          "This session began in " + began + "; it goes on in " + workspace.root() + ".");
    }
    transcript.state(Resumed.class, Resumed::new).note =
        elsewhere
            ? "The workspace is now another folder, where earlier changes may be absent. "
            : "";
    return opened;
  }

  private void activate() {
    workspace.allowReading(session.outputs());
    providers.restore(session.spentBefore());
  }
}
