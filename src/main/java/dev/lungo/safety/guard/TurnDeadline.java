package dev.lungo.safety.guard;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.process.BackgroundThreads;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Stops a turn, with its commands and subagents, once it has run for too long. */
final class TurnDeadline implements Supervisor {
  private final Duration limit;
  private final String reason;
  private @Nullable Thread timer;

  /** {@code label} is the limit as the user wrote it. */
  TurnDeadline(Duration limit, String label) {
    this.limit = limit;
    this.reason = "Stopped at the time limit (--timeout " + label + ").";
  }

  @Override
  public void beforeTurn(Message.User prompt, Turn turn) {
    timer =
        BackgroundThreads.run(
            "deadline",
            () -> {
              try {
                TimeUnit.MILLISECONDS.sleep(TimeUnit.MILLISECONDS.convert(limit));
                turn.cancellation().cancel(new Outcome.Stopped(reason));
              } catch (InterruptedException inTime) {
                // The turn has ended.
              }
            });
  }

  @Override
  public void afterTurn(Outcome outcome, Turn turn) {
    if (timer != null) {
      timer.interrupt();
    }
  }
}
