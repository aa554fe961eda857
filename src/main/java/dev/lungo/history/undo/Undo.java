package dev.lungo.history.undo;

import dev.lungo.builtin.shell.ShellTools;
import dev.lungo.config.Key;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.Turn;
import dev.lungo.history.session.Sessions;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.safety.permission.Permissions;
import dev.lungo.safety.secret.Secrets;
import dev.lungo.tool.Feature;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Invocation;
import dev.lungo.tool.Toolbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Takes back what a turn did to files and in git, also through commands. {@link Checkpoints} stands
 * around each call: before an edit it saves that one file, and around a command that may write it
 * compares a {@link Snapshot} of the workspace. What the snapshot has no room for, the sandbox
 * keeps read-only ({@link UncoveredPaths}). The sandbox tells what a command did to refs and the
 * index ({@link GitRecord}). The changes go into the turn's {@link TurnJournal}, and the contents
 * into a store outside the workspace. {@link UndoHistory} reads the journals back to undo, redo,
 * diff or make a patch. It merges around edits that the user has made since, stops if the user's
 * git has moved ({@link HeadCheck}), and keeps whatever it replaces ({@link ReplacedVersions}).
 */
public final class Undo implements Feature {
  private static final Key<Boolean> ENABLED = Key.toggle("undo.enabled", true);

  public static final List<Key<?>> KEYS =
      List.of(ENABLED, UndoSettings.MAX_FILES, UndoSettings.MAX_MEGABYTES, UndoSettings.KEEP_DAYS);

  private final Sessions sessions;
  private final ShellTools shell;
  private final Permissions permissions;
  private final Secrets secrets;
  private final Notices notices;
  private final boolean enabled;
  private final UndoSettings undoSettings;
  private final Checkpoints checkpoints;
  private volatile List<String> leftOutOfPatch = List.of();

  public Undo(
      Settings settings,
      Workspace workspace,
      Sessions sessions,
      ShellTools shell,
      Permissions permissions,
      Secrets secrets,
      Notices notices) {
    this.sessions = sessions;
    this.shell = shell;
    this.permissions = permissions;
    this.secrets = secrets;
    this.notices = notices;
    enabled = settings.get(ENABLED);
    undoSettings = new UndoSettings(settings, workspace);
    checkpoints = new Checkpoints(undoSettings.scope, undoSettings.store, new Policy(), notices);
  }

  /** The turns of every session in the workspace, for use without an agent. */
  public static UndoHistory history(Settings settings) throws IOException {
    return new UndoSettings(settings, new Workspace(settings.workspace(), List.of()))
        .history(turn -> true);
  }

  public boolean isEnabled() {
    return enabled;
  }

  /** Saves what each call is about to change. */
  public Interceptor checkpoints() {
    return enabled ? checkpoints : Interceptor.NONE;
  }

  /** Begins each turn's journal, and tells a resumed conversation of any {@code lungo undo}. */
  public Supervisor journal() {
    return enabled ? Supervisor.all(List.of(checkpoints, new Resumption())) : Supervisor.NONE;
  }

  /** Runs something that may write files, such as a hook, so that undo takes that back too. */
  public <T, X extends Exception> T recording(Turn turn, Cancellation.Blocking<T, X> work)
      throws X, InterruptedException {
    return enabled ? checkpoints.recording(turn, work) : work.call();
  }

  /** Ends the turn's journal, and says what the turn did to files. */
  public TurnChanges finishTurn() {
    return checkpoints.finish();
  }

  /** Where git stands now, also if undo is off. Empty outside a repository. */
  public Optional<HeadAndIndex> head() {
    return HeadAndIndex.read(undoSettings.scope);
  }

  /** Tells the paths that git ignores and does not track, by the rules as they are now. */
  public Predicate<Path> ignoredPaths() {
    return undoSettings.scope.ignoredPaths();
  }

  /**
   * What the last turn that changed files did to those that are {@code shown}, as a unified diff
   * with no secrets masked. Empty if there is no such turn.
   */
  public String lastTurnDiff(Predicate<Path> shown) throws IOException {
    return enabled ? history().diff(1, path -> true, shown).unified() : "";
  }

  /** Everything that this agent changed, as a patch that {@code git apply} takes. */
  public byte[] patch() throws IOException {
    if (!enabled) {
      throw new IOException("There can be no patch while undo.enabled is false.");
    }
    PatchExport export = new PatchExport(undoSettings.scope, secrets::maskPrivate, notices);
    byte[] patch = undoSettings.history(checkpoints::recorded).patch(export);
    leftOutOfPatch = export.missingWork();
    return patch;
  }

  /** The paths that are real work and are missing from the latest patch; empty if it is whole. */
  public List<String> leftOutOfPatch() {
    return leftOutOfPatch;
  }

  /** Counts the turns of the feature that this replaces as its own. */
  public void continueFrom(Undo earlier) {
    checkpoints.continueFrom(earlier.checkpoints);
  }

  @Override
  public void start(Toolbox toolbox) {
    shell.sandbox().keepReadOnly(checkpoints.uncovered());
    if (enabled) {
      shell.sandbox().git().recordWith(checkpoints.gitRecorder());
    }
  }

  @Override
  public List<SlashCommand> commands() {
    return enabled ? new UndoCommands(this, undoSettings, sessions, secrets).all() : List.of();
  }

  @Override
  public void close() {
    checkpoints.close();
  }

  /** The turns of this conversation, and any that this agent ran before a {@code /clear}. */
  UndoHistory history() throws IOException {
    Set<String> past = new HashSet<>();
    sessions.turns().forEach(turn -> past.add(turn.id()));
    return undoSettings.history(id -> past.contains(id) || checkpoints.recorded(id));
  }

  /** Call this before files are restored, or those changes would be taken for a job's. */
  void catchUpWithJobs() {
    checkpoints.catchUpWithJobs();
  }

  <T> T restoring(Cancellation.Blocking<T, IOException> work)
      throws IOException, InterruptedException {
    return checkpoints.restoring(work);
  }

  /** Tells the model of undos and redos that it has not heard of. */
  void tellModel(UndoHistory history, Turn turn) throws IOException {
    List<String> notes = history.takeNotesForModel();
    if (!notes.isEmpty()) {
      turn.add(Message.User.note(String.join("\n", notes)));
    }
  }

  /** Tells the model of any {@code lungo undo} when a saved conversation is resumed. */
  private final class Resumption implements Supervisor {
    private String session = "";

    @Override
    public void beforeTurn(Message.User prompt, Turn turn) {
      boolean other = !session.equals(sessions.id());
      session = sessions.id();
      try {
        if (other && !turn.transcript().messages().isEmpty()) {
          tellModel(history(), turn);
        }
      } catch (IOException failure) {
        turn.notice("Cannot tell what was undone: " + ErrorMessages.describe(failure));
      }
    }
  }

  private final class Policy implements Checkpoints.Policy {
    @Override
    public boolean mayWrite(ToolCall call, Effect effect) {
      if (effect instanceof Effect.Run run) {
        return !permissions.onlyReads(run);
      } else if (effect instanceof Effect.External external) {
        // A download states the file that it writes as an effect of its own.
        return !external.readOnly() && !call.name().equals("storage");
      }
      // While the model waits for a job, what changes is the job's doing.
      return call.name().equals("job") && jobsRunning();
    }

    @Override
    public boolean jobsRunning() {
      return !shell.runningJobs().isEmpty();
    }

    @Override
    public boolean isSandboxed(Effect effect) {
      return effect instanceof Effect.Run run
          && run.reach() != Effect.Reach.HOST
          && shell.sandbox().confines();
    }

    @Override
    public List<Path> lastReadOnly() {
      return shell.sandbox().lastReadOnly();
    }

    @Override
    public boolean acceptsRisk(Invocation invocation) throws InterruptedException {
      return permissions.allows(
          invocation, "undo", new Effect.External("uncovered", "", false, "no undo"));
    }

    @Override
    public String mask(String text) {
      return secrets.mask(text);
    }

    @Override
    public void confirm(Invocation invocation, String risk)
        throws Checkpoints.Declined, ToolException, IOException, InterruptedException {
      String what =
          invocation.action().effect() instanceof Effect.Run run ? run.command() : "this change";
      try {
        permissions.check(
            invocation,
            "undo",
            new Effect.External("uncovered", what + ", without undo", false, risk));
      } catch (ToolException refusal) {
        throw new Checkpoints.Declined(refusal);
      }
    }
  }
}
