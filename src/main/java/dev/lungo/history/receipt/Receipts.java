package dev.lungo.history.receipt;

import dev.lungo.builtin.shell.ShellTools;
import dev.lungo.config.Key;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Receipt;
import dev.lungo.conversation.Turn;
import dev.lungo.history.undo.ChangedFile;
import dev.lungo.history.undo.Checkpoints;
import dev.lungo.history.undo.Undo;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.safety.secret.Secrets;
import dev.lungo.tool.Feature;
import dev.lungo.tool.Toolbox;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Reports what really happened in a turn, whatever the model says. The changed files come from
 * undo's journal, and the result of the last check from the commands that lungo saw end ({@link
 * CheckTracker}). With {@code --verify}, the user's own check runs when the model stops, and a
 * failure goes back to the model ({@link Verifier}).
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
  private final CheckTracker checks;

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
    checks = new CheckTracker(parsers);
  }

  @Override
  public void start(Toolbox toolbox) {
    shell.onCommandEnd(checks::add);
  }

  /** Runs the user's check, if there is one, each time the model means to stop. */
  public Supervisor verifier() {
    Verifier.Runner runner =
        turn ->
            undo.recording(
                turn, () -> shell.run(verify, Effect.Reach.SANDBOX, VERIFY_TIMEOUT, turn));
    return verify.isEmpty() ? Supervisor.NONE : new Verifier(verify, runner, checks);
  }

  /** Makes the receipt of a turn that has ended, and records it. */
  public Receipt finishTurn(Turn turn) {
    Checkpoints.Work work = undo.finishTurn();
    CheckTracker.Summary summary = checks.take(work.lastChange(), work.lastEdit());
    List<String> warnings = new ArrayList<>(summary.warnings());
    warnings.addAll(work.warnings());
    ChangeTally tally = new ChangeTally(secrets::mask);
    try {
      for (ChangedFile file : work.files()) {
        tally.add(workspace.display(file.path()), file.before(), file.after(), file.byShell());
      }
    } catch (IOException failure) {
      warnings.add("more files changed: " + ErrorMessages.describe(failure));
    }
    if (!undo.isEnabled() && summary.last() != null) {
      warnings.add("undo is off, so changes to files are not tracked");
    }
    Receipt receipt = tally.receipt(summary.last(), warnings, shell.runningJobs());
    if (!receipt.isEmpty()) {
      turn.transcript().record("receipt", ChangeTally.auditFields(receipt));
    }
    return receipt;
  }
}
