package dev.lungo.history.receipt;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import java.time.Instant;

/** Runs the user's check when the model stops, and hands a failure back to it. */
public final class Verifier implements Supervisor {
  private static final int MORE_ROUNDS = 3;

  private final String command;
  private final Runner runner;
  private final CheckTracker commands;
  private int rounds;

  /** Runs the check. */
  @FunctionalInterface
  public interface Runner {
    ToolOutput run(Turn turn) throws InterruptedException;
  }

  public Verifier(String command, Runner runner, CheckTracker commands) {
    this.command = command;
    this.runner = runner;
    this.commands = commands;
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
    commands.addVerification(command, exitCode, began);
    turn.cancellation().check();
    if (exitCode != null && exitCode == 0) {
      return false;
    }
    String failure = exitCode == null ? "did not finish" : "exited with status " + exitCode;
    if (rounds++ == MORE_ROUNDS) {
      String reason = "`" + command + "` " + failure + ", after " + MORE_ROUNDS + " more rounds.";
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
