package dev.lungo.history.receipt;

import dev.lungo.builtin.shell.ShellTools;
import dev.lungo.config.Key;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Ids;
import dev.lungo.conversation.Receipt;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.history.undo.ChangedFile;
import dev.lungo.history.undo.TurnChanges;
import dev.lungo.history.undo.Undo;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.git.Git;
import dev.lungo.platform.process.CommandWatch;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.safety.secret.Secrets;
import dev.lungo.tool.Feature;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Toolbox;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Reports what really happened in a turn, whatever the model says. The changed files come from
 * undo's journal, and the commits from git's own files ({@link HeadWatch}). Each command runs as a
 * {@link WatchedCommand}, which gets the status of its checks from the shell and the counts of
 * tests from the runner's report. {@link CheckTracker} remembers the checks that have not passed,
 * and {@link Refusals} a last call that was refused. With {@code --verify}, the user's own check
 * runs when the model stops, and a failure goes back to the model ({@link Verifier}).
 */
public final class Receipts implements Feature {
  private static final Duration VERIFY_TIMEOUT = Duration.ofMinutes(30);

  private static final Key<String> VERIFY =
      Key.text("verify")
          .flag("--verify COMMAND", "A check that must pass before the task counts as done.");

  public static final List<Key<?>> KEYS = List.of(VERIFY);

  private final Workspace workspace;
  private final ShellTools shell;
  private final Undo undo;
  private final Secrets secrets;
  private final String verify;
  private final Parsers parsers;
  private final HeadWatch head;
  private final CheckTracker checks = new CheckTracker();
  private final Refusals refusals = new Refusals();

  public Receipts(
      Settings settings,
      Workspace workspace,
      ShellTools shell,
      Undo undo,
      Secrets secrets,
      Parsers parsers) {
    this.workspace = workspace;
    this.shell = shell;
    this.undo = undo;
    this.secrets = secrets;
    verify = settings.get(VERIFY);
    this.parsers = parsers;
    Git git = new Git(workspace.root(), settings.environment());
    head = new HeadWatch(workspace.root(), undo::head, git, secrets::mask);
  }

  @Override
  public void start(Toolbox toolbox) {
    shell.watchCommands(() -> watch(false, checks::add));
  }

  /** Notes where git's HEAD is before the first call, and which calls are refused. */
  public Interceptor callWatch() {
    return (invocation, next) -> {
      head.begin();
      ToolOutput output = next.proceed();
      if (!invocation.turn().cancellation().isCancelled()) {
        refusals.add(invocation, output);
      }
      return output;
    };
  }

  /** Runs the user's check, if there is one, each time the model means to stop. */
  public Supervisor verifier() {
    Verifier.Runner runner =
        (turn, listener) -> {
          head.begin();
          CommandWatch watch = watch(true, listener);
          return undo.recording(
              turn,
              () ->
                  shell.run(
                      Verifier.withCounts(verify),
                      Effect.Reach.SANDBOX,
                      VERIFY_TIMEOUT,
                      turn,
                      watch));
        };
    return verify.isEmpty() ? Supervisor.NONE : new Verifier(verify, runner, checks);
  }

  /** Makes the receipt of a turn that has ended, and records it. */
  public Receipt finishTurn(Turn turn) {
    TurnChanges work = undo.finishTurn();
    CheckTracker.Summary summary = checks.take(work.lastChange(), work.lastEdit());
    List<String> warnings = new ArrayList<>(summary.warnings());
    warnings.addAll(work.warnings());
    ChangeTally tally = new ChangeTally(secrets::mask, undo::ignoredPaths);
    try {
      for (ChangedFile file : work.files()) {
        tally.add(workspace.display(file.path()), file);
      }
    } catch (IOException failure) {
      warnings.add("more files changed: " + ErrorMessages.describe(failure));
    }
    if (!undo.isEnabled() && summary.last() != null) {
      warnings.add("undo is off, so changes to files are not tracked");
    }
    Receipt receipt =
        tally
            .receipt(summary.last(), warnings, shell.runningJobs())
            .with(head.take(), secrets.mask(refusals.take()));
    if (!receipt.isEmpty()) {
      turn.transcript().record("receipt", ReceiptFields.of(receipt));
    }
    return receipt;
  }

  private CommandWatch watch(boolean alwaysCheck, Consumer<CommandRecord> listener) {
    String token = shell.host().isBash() ? Ids.next() : "";
    return new WatchedCommand(parsers, workspace.root(), token, alwaysCheck, listener);
  }
}
