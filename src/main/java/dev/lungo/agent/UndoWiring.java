package dev.lungo.agent;

import dev.lungo.builtin.storage.StorageTool;
import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Receipt;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.Turn;
import dev.lungo.history.receipt.ChangeTally;
import dev.lungo.history.receipt.CheckTracker;
import dev.lungo.history.receipt.Verifier;
import dev.lungo.history.undo.ChangedFile;
import dev.lungo.history.undo.Checkpoints;
import dev.lungo.history.undo.UndoHistory;
import dev.lungo.history.undo.UndoSettings;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Invocation;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Checkpoints, the receipt and the user's check. */
final class UndoWiring {
  private static final Duration LONGEST_CHECK = Duration.ofMinutes(30);

  private final Parts parts;
  private final SessionWiring sessions;
  private final ShellWiring shell;
  private final SafetyWiring safety;
  private final boolean enabled;
  private final UndoSettings kept;
  private final Checkpoints checkpoints;
  private final CheckTracker commands = new CheckTracker();

  UndoWiring(Parts parts, SessionWiring sessions, ShellWiring shell, SafetyWiring safety) {
    this.parts = parts;
    this.sessions = sessions;
    this.shell = shell;
    this.safety = safety;
    enabled = parts.settings.flag("undo.enabled", true);
    kept = new UndoSettings(parts.settings, parts.workspace);
    checkpoints = new Checkpoints(kept.scope, kept.store, new Policy());
    shell.onCommandEnd(commands::add);
    if (enabled) {
      parts.intercept(Interceptor.Stage.CHECKPOINT, checkpoints);
      parts.supervise(Parts.Rank.BOOKKEEPING, checkpoints);
      parts.supervise(Parts.Rank.BOOKKEEPING, new Resumption());
      parts.onClose(checkpoints::close);
      parts.commands(() -> new UndoCommands(this, kept, sessions, parts).all());
    }
    String check = parts.settings.text("verify").orElse("");
    if (!check.isEmpty()) {
      Verifier.Runner runner =
          turn -> covering(turn, () -> shell.run(check, Effect.Reach.SANDBOX, LONGEST_CHECK, turn));
      parts.supervise(Parts.Rank.VERDICT, new Verifier(check, runner, commands));
    }
  }

  /** Runs something that may write files, such as a hook, so that undo takes that back too. */
  <T, X extends Exception> T covering(Turn turn, Cancellation.Blocking<T, X> work)
      throws X, InterruptedException {
    return enabled ? checkpoints.covering(turn, work) : work.call();
  }

  /** What happened in a turn that has ended. */
  Receipt receipt(Turn turn) {
    Checkpoints.Work work = checkpoints.finish();
    CheckTracker.Verdict verdict = commands.take(work.lastChange(), work.lastEdit());
    Receipt.Check check = verdict.last();
    List<String> warnings = new ArrayList<>(verdict.warnings());
    warnings.addAll(work.warnings());
    ChangeTally tally = new ChangeTally(parts::mask);
    try {
      for (ChangedFile file : work.files()) {
        tally.add(
            parts.workspace.display(file.path()), file.before(), file.after(), file.byShell());
      }
    } catch (IOException failure) {
      warnings.add("more files changed: " + ErrorMessages.describe(failure));
    }
    if (!enabled && check != null) {
      warnings.add("undo is off, so changes to files are not tracked");
    }
    Receipt receipt = tally.receipt(check, warnings, shell.runningJobs());
    if (!receipt.isEmpty()) {
      turn.transcript().record("receipt", ChangeTally.facts(receipt));
    }
    return receipt;
  }

  /** Everything that this agent changed, as a patch that {@code git apply} takes. */
  byte[] patch() throws IOException {
    if (!enabled) {
      throw new IOException("There can be no patch while undo.enabled is false.");
    }
    return kept.history(checkpoints::recorded).patch(parts::mask, parts::notice);
  }

  /** The turns of this conversation, and any that this agent ran before a {@code /clear}. */
  UndoHistory history() throws IOException {
    Set<String> past = new HashSet<>();
    sessions.turns().forEach(turn -> past.add(turn.turnId()));
    return kept.history(id -> past.contains(id) || checkpoints.recorded(id));
  }

  /** Tells the model of undos and redos that it has not heard of. */
  void tell(UndoHistory history, Turn turn) throws IOException {
    List<String> news = history.takeNews();
    if (!news.isEmpty()) {
      turn.add(Message.User.note(String.join("\n", news)));
    }
  }

  /** Catches up with a {@code lungo undo} when a saved conversation is taken up again. */
  private final class Resumption implements Supervisor {
    private String session = "";

    @Override
    public void beforeTurn(Message.User prompt, Turn turn) {
      boolean other = !session.equals(sessions.id());
      session = sessions.id();
      try {
        if (other && !turn.transcript().messages().isEmpty()) {
          tell(history(), turn);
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
        return !safety.onlyReads(run);
      } else if (effect instanceof Effect.External external) {
        return !external.readOnly() && !call.name().equals(StorageTool.NAME);
      }
      // While the model waits for a job, what changes is the job's doing.
      return call.name().equals("job") && jobsRun();
    }

    @Override
    public boolean jobsRun() {
      return !shell.runningJobs().isEmpty();
    }

    @Override
    public String mask(String text) {
      return parts.mask(text);
    }

    @Override
    public void confirm(Invocation invocation, String risk)
        throws ToolException, IOException, InterruptedException {
      String what =
          invocation.action().effect() instanceof Effect.Run run ? run.command() : "this change";
      safety.check(
          invocation,
          "undo",
          new Effect.External("uncovered", what + ", without undo", false, risk));
    }
  }
}
