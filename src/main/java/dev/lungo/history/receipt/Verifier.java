package dev.lungo.history.receipt;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import java.time.Instant;

/**
 * Runs the {@code --verify} command when the model stops, and sends a failure back to the model.
 */
final class Verifier implements Supervisor {
  private static final int MAX_RETRIES = 3;

  private final String command;
  private final Runner runner;
  private final CheckTracker checks;
  private int rounds;

  /** Runs the check. */
  @FunctionalInterface
  interface Runner {
    ToolOutput run(Turn turn) throws InterruptedException;
  }

  Verifier(String command, Runner runner, CheckTracker checks) {
    this.command = command;
    this.runner = runner;
    this.checks = checks;
  }

  @Override
  public void beforeTurn(Message.User prompt, Turn turn) {
    rounds = 0;
  }

  @Override
  public boolean addFollowUps(Message.Assistant reply, Turn turn) throws InterruptedException {
    if (!reply.calls().isEmpty()) {
      return false;
    }
    Instant began = Instant.now();
    ToolOutput output = runner.run(turn);
    Integer exitCode = output.exitCode();
    checks.addVerification(command, exitCode, began);
    turn.cancellation().check();
    if (exitCode != null && exitCode == 0) {
      return false;
    }
    String failure = exitCode == null ? "did not finish" : "exited with status " + exitCode;
    if (rounds++ == MAX_RETRIES) {
      String reason = "`" + command + "` " + failure + ", after " + MAX_RETRIES + " more rounds.";
      turn.cancellation().cancel(new Outcome.Unverified(reply.text(), reason));
      return false;
    }
    turn.add(
        Message.User.note(
            "The user's check `"
                + command
                + "` "
                + failure
                + ". Fix the cause; do not weaken the check or its tests.\n"
                + output.text()));
    return true;
  }
}
