package dev.lungo.agent;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import dev.lungo.model.Model;
import dev.lungo.model.ModelException;
import dev.lungo.model.Request;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Calls {@link Supervisor#whileIdle} if the model's reply does not come at once. */
final class IdleTimer implements Model {
  /** By then the request is out, even over a new TLS connection, and the cores are free. */
  private static final Executor LATER =
      CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS, Runnable::run);

  private final Model model;
  private final Supervisor supervisor;

  IdleTimer(Model model, Supervisor supervisor) {
    this.model = model;
    this.supervisor = supervisor;
  }

  @Override
  public Message.Assistant reply(Request request, Turn turn)
      throws ModelException, InterruptedException {
    AtomicBoolean waiting = new AtomicBoolean(true);
    LATER.execute(
        () -> {
          synchronized (waiting) {
            if (waiting.get()) {
              supervisor.whileIdle(turn);
            }
          }
        });
    try {
      return model.reply(request, turn);
    } finally {
      synchronized (waiting) {
        waiting.set(false);
      }
    }
  }
}
