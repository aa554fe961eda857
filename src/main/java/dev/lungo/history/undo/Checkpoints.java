package dev.lungo.history.undo;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.git.GitIndex;
import dev.lungo.platform.index.FileIndex;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import dev.lungo.safety.sandbox.SandboxedGit;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Invocation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;

/**
 * Saves what each tool call is about to change. In a small tree, a run that only reads does no work
 * here. An edit saves its one file, and starts the workspace snapshot in the background, so that it
 * is ready when a command needs it.
 */
final class Checkpoints implements Interceptor, Supervisor, AutoCloseable {
  private final SnapshotScope scope;
  private final Policy policy;
  private final ChangeRecorder recorder;
  private final Set<String> turns = ConcurrentHashMap.newKeySet();
  private final Notices notices;
  private final UncoveredPaths uncovered;
  private final AtomicBoolean prepared = new AtomicBoolean();
  private volatile String prompt = "";

  /** What checkpoints need to know from other features. */
  interface Policy {
    /** Whether a call other than an edit may write files. */
    boolean mayWrite(ToolCall call, Effect effect);

    boolean jobsRunning();

    /** Whether this is a command that the sandbox will confine. */
    boolean isSandboxed(Effect effect);

    /** What the sandbox kept read-only in the workspace during the latest command. */
    List<Path> lastReadOnly();

    /** Whether the user has already accepted changes that undo cannot take back. */
    boolean acceptsRisk(Invocation invocation) throws InterruptedException;

    /** Hides secrets. */
    String mask(String text);

    /** Tells the user why undo cannot cover the call, and throws unless they accept that. */
    void confirm(Invocation invocation, String risk)
        throws Declined, ToolException, IOException, InterruptedException;
  }

  /** The user did not accept a change that undo could not take back. */
  static final class Declined extends Exception {
    private static final long serialVersionUID = 1;
    final String reason;

    Declined(ToolException refusal) {
      super(refusal);
      reason = ErrorMessages.describe(refusal);
    }
  }

  Checkpoints(SnapshotScope scope, SnapshotStore store, Policy policy, Notices notices) {
    this.scope = scope;
    this.notices = notices;
    this.policy = policy;
    this.uncovered = new UncoveredPaths(scope);
    this.recorder = new ChangeRecorder(scope, store, policy::jobsRunning);
  }

  SandboxedGit.Listener gitRecorder() {
    return recorder;
  }

  UncoveredPaths uncovered() {
    return uncovered;
  }

  /** Whether this object has kept a journal for the turn. */
  boolean recorded(String turnId) {
    return turns.contains(turnId);
  }

  void continueFrom(Checkpoints earlier) {
    turns.addAll(earlier.turns);
  }

  @Override
  public void beforeTurn(Message.User message, Turn turn) {
    prompt = message.text();
    Path root = scope.workspace().root();
    if (scope.home().startsWith(root)) {
      warnOnce(leftOut(List.of(root)));
    }
  }

  @Override
  public void whileWaiting(Turn turn) {
    FileIndex index = scope.workspace().index();
    if (index.isLarge() || GitIndex.isLarge(scope.workspace().root())) {
      // A search usually comes before the first command, so the first snapshot lets it go ahead.
      if (prepared.getAndSet(true)) {
        BackgroundThreads.run("snapshot", recorder::prepare);
      } else {
        index.afterEarlierPasses("snapshot", Executors.callable(recorder::prepare));
      }
    }
  }

  @Override
  public ToolOutput intercept(Invocation invocation, Next next)
      throws ToolException, IOException, InterruptedException {
    try {
      for (Effect effect : invocation.action().effects()) {
        if (effect instanceof Effect.Edit edit) {
          boolean scratch = scope.workspace().temporary().isScratch(edit.path());
          return scratch ? next.proceed() : edit(edit, invocation, next);
        } else if (policy.mayWrite(invocation.call(), effect)) {
          return command(effect, invocation, next);
        }
      }
    } catch (Declined declined) {
      return ToolOutput.notRun(declined.reason);
    }
    return next.proceed();
  }

  /**
   * Runs something that the user has configured, such as a check or a hook, and records its changes
   * as those of a command in this turn.
   */
  <T, X extends Exception> T recording(Turn turn, Cancellation.Blocking<T, X> work)
      throws X, InterruptedException {
    try {
      uncovered.update(recorder.gaps(snapshot(turn)));
      recorder.beforeCommand(false, false);
    } catch (IOException failure) {
      warnOnce(cannotSave(failure));
      return work.call();
    }
    try {
      return work.call();
    } finally {
      recorder.afterCommand(List.of());
    }
  }

  void catchUpWithJobs() {
    recorder.catchUpWithJobs();
  }

  <T> T restoring(Cancellation.Blocking<T, IOException> work)
      throws IOException, InterruptedException {
    return recorder.restoring(work);
  }

  /** Ends the current turn, and returns what it did to files. */
  TurnChanges finish() {
    return recorder.finish().map(turn -> TurnChanges.of(turn, scope)).orElse(TurnChanges.NONE);
  }

  @Override
  public void close() {
    recorder.close();
  }

  private ToolOutput edit(Effect.Edit edit, Invocation invocation, Next next)
      throws Declined, ToolException, IOException, InterruptedException {
    try {
      open(invocation.turn());
    } catch (IOException failure) {
      confirm(invocation, cannotSave(failure));
      return next.proceed();
    }
    try {
      return recorder.edit(edit, next::proceed);
    } catch (ChangeRecorder.NotSaved failure) {
      confirm(invocation, cannotSave(failure));
      return next.proceed();
    } finally {
      var unused = recorder.snapshot();
    }
  }

  private ToolOutput command(Effect effect, Invocation invocation, Next next)
      throws Declined, ToolException, IOException, InterruptedException {
    boolean sandboxed = policy.isSandboxed(effect);
    String line = effect instanceof Effect.Run run ? run.command() : "";
    try {
      Snapshot snapshot = snapshot(invocation.turn());
      List<Path> gaps = uncovered.update(recorder.gaps(snapshot));
      if (!gaps.isEmpty() && effect instanceof Effect.Run) {
        boolean accepted = policy.acceptsRisk(invocation);
        if (accepted || !sandboxed || !uncovered.canBeMounted() || uncovered.wasBlocked(line)) {
          if (accepted) {
            warnOnce(leftOut(gaps));
          } else {
            policy.confirm(invocation, leftOut(gaps));
            recorder.gaps(snapshot); // What changed while the user thought about it is theirs.
          }
          uncovered.agree(line);
          sandboxed = false; // It can now move files in from where undo does not look.
        }
      }
      // Outside the sandbox nothing tells the command's git from the user's, so this is a guess.
      recorder.beforeCommand(
          sandboxed, line.contains("git") && Pattern.compile("\\bgit\\b").matcher(line).find());
    } catch (IOException failure) {
      uncovered.withdraw(line);
      confirm(invocation, cannotSave(failure));
      return next.proceed();
    }
    try {
      return next.proceed();
    } finally {
      uncovered.withdraw(line);
      recorder.afterCommand(sandboxed ? policy.lastReadOnly() : List.of());
    }
  }

  private void open(Turn turn) throws IOException {
    if (!turns.contains(turn.id())) {
      recorder.open(turn.id(), PlainText.line(policy.mask(prompt), 60).replace('\t', ' '));
      turns.add(turn.id());
    }
  }

  private Snapshot snapshot(Turn turn) throws IOException, InterruptedException {
    open(turn);
    try {
      return turn.cancellation().interruptibly(recorder.snapshot()::get);
    } catch (ExecutionException failure) {
      throw new IOException(
          ErrorMessages.describe(Objects.requireNonNull(failure.getCause())), failure);
    }
  }

  private void confirm(Invocation invocation, String risk)
      throws Declined, ToolException, IOException, InterruptedException {
    warnOnce(risk);
    policy.confirm(invocation, risk);
  }

  /** Warns once for each kind of risk, whatever details follow in parentheses. */
  private void warnOnce(String risk) {
    notices.once(risk.substring(0, risk.indexOf('(')), "Careful: " + risk + ".");
  }

  private String leftOut(List<Path> gaps) {
    return gaps.stream().anyMatch(scope.home()::startsWith)
        ? "undo does not cover what commands do in a home directory (here: "
            + scope.name(gaps)
            + "); start in a project's folder"
        : "undo has no copy of what is unreadable or past its limits ("
            + scope.name(gaps)
            + "); see undo.maxFiles and undo.maxMegabytes";
  }

  private static String cannotSave(IOException failure) {
    return "undo cannot save a snapshot ("
        + ErrorMessages.describe(failure)
        + "); free some space, set LUNGO_HOME to a writable folder, or set undo.enabled to false";
  }
}
