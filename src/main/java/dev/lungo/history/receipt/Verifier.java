package dev.lungo.history.receipt;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.process.Shell;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs the {@code --verify} command when the model stops, and sends a failure back to the model. An
 * exit status of 0 is not enough if a check within the line failed, or the test runner reports that
 * tests failed or that none ran.
 */
final class Verifier implements Supervisor {
  private static final int MAX_RETRIES = 3;

  private final String command;
  private final Runner runner;
  private final CheckTracker checks;
  private int rounds;

  /** Runs the check, and tells the listener what was seen of it. */
  @FunctionalInterface
  interface Runner {
    ToolOutput run(Turn turn, Consumer<CommandRecord> listener) throws InterruptedException;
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
    List<CommandRecord> seen = new ArrayList<>();
    ToolOutput output = runner.run(turn, seen::add);
    CommandRecord record = seen.isEmpty() ? notStarted(began) : seen.get(0);
    checks.add(record);
    turn.cancellation().check();
    String failure = failure(output.exitCode(), record);
    if (failure.isEmpty()) {
      return false;
    }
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

  /** Only with {@code -v} does Go say whether its tests were skipped. */
  static String withCounts(String command) {
    return command.replaceAll("(^|[;&|(] *)go test(?= |$)(?! -C| .*-(v|json)\\b)", "$1go test -v");
  }

  /** Why the check did not pass, or an empty string if it did. */
  private static String failure(@Nullable Integer exitCode, CommandRecord record) {
    if (exitCode == null) {
      return "did not finish";
    } else if (exitCode != 0) {
      return "exited with status " + exitCode;
    }
    String hidden = record.unexpectedFailure();
    return hidden.isEmpty() ? "" : "did not pass (" + hidden + ")";
  }

  private CommandRecord notStarted(Instant began) {
    var ran = new Shell.Ran(command, null, began, Instant.now());
    return new CommandRecord(ran, List.of(CheckRun.ofLine(command, null, null)), null, false);
  }
}
