package dev.lungo.tool;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.text.ErrorMessages;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Takes one call through the interceptors and its tool, and turns every failure into a result. */
final class ToolExecution {
  private final Invocation invocation;
  private final List<Interceptor> interceptors;
  private @Nullable Future<ToolOutput> running;
  private @Nullable Effect started;
  private boolean announced;
  private boolean failedEdit;
  private boolean skipped;
  private Duration took = Duration.ZERO;

  ToolExecution(Invocation invocation, List<Interceptor> interceptors) {
    this.invocation = invocation;
    this.interceptors = interceptors;
  }

  ToolCall call() {
    return invocation.call();
  }

  ObjectNode arguments() {
    return invocation.arguments();
  }

  /** Starts the call on another thread, unless it has started. */
  void start() {
    if (running == null) {
      running = Workers.POOL.submit(this::run);
    }
  }

  /** Marks the reply that contains this call as complete. */
  void confirm() {
    invocation.settle(true);
    announce();
  }

  /** Marks the reply that contained this call as discarded. The model will never see the result. */
  void discard() {
    invocation.settle(false);
  }

  /**
   * Runs the call or waits for it, and adds its result to the conversation. A command does not run
   * after a failed edit: the model sent it to work on files that are not as it expects.
   *
   * @param earlier the calls before this one in its reply, which have been delivered
   */
  void deliver(List<ToolExecution> earlier) {
    for (ToolExecution other : earlier) {
      skipped |= other.failedEdit && kind() == ToolTraits.Kind.EXECUTE;
    }
    ToolOutput output = finish();
    failedEdit = output.status() != ToolOutput.Status.OK && isEdit();
    invocation.turn().add(new Message.ToolResult(call().id(), call().name(), output));
    invocation.delivered();
  }

  /** Runs a call whose result the caller passes on to the model. */
  ToolOutput runAlone() {
    confirm();
    ToolOutput output = finish();
    invocation.delivered();
    return output;
  }

  /** An edit whose text does not match has no plan, and is known by its tool. */
  private boolean isEdit() {
    return kind() == ToolTraits.Kind.EDIT
        || invocation.plannedEffect().orElse(null) instanceof Effect.Edit;
  }

  private ToolTraits.Kind kind() {
    return ToolTraits.of(call().name()).kind();
  }

  private ToolOutput finish() {
    ToolOutput output = running == null ? run() : await(running);
    Turn turn = invocation.turn();
    turn.emit(
        new AgentEvent.ToolFinished(call(), invocation.plannedEffect().orElse(null), output, took));
    return output;
  }

  private ToolOutput await(Future<ToolOutput> result) {
    while (true) {
      try {
        return result.get();
      } catch (InterruptedException interrupted) {
        invocation.turn().cancellation().cancel(new Outcome.Interrupted());
      } catch (ExecutionException crashed) {
        return ToolOutput.failed("The tool crashed: " + crashed.getCause());
      }
    }
  }

  private ToolOutput run() {
    try {
      invocation.turn().cancellation().check();
      return skipped
          ? ToolOutput.notRun("Not run: an earlier edit of this reply failed. Fix that first.")
          : proceed(0);
    } catch (InterruptedException cancelled) {
      if (invocation.isConfirmed()) {
        invocation.turn().cancellation().cancel(new Outcome.Interrupted());
      }
      return hasStarted()
          ? new ToolOutput(ToolOutput.Status.INTERRUPTED, "Interrupted; it may have partly run.")
          : ToolOutput.notRun("Not run: the turn was interrupted.");
    }
  }

  private ToolOutput proceed(int stage) throws InterruptedException {
    try {
      return stage < interceptors.size()
          ? interceptors.get(stage).intercept(invocation, () -> proceed(stage + 1))
          : runBody();
    } catch (ToolException | IOException | UncheckedIOException | UsageException failure) {
      return ToolOutput.failed("Error: " + ErrorMessages.describe(failure));
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError | LinkageError bug) {
      return ToolOutput.failed("Error: " + call().name() + " crashed: " + bug);
    }
  }

  private ToolOutput runBody() throws ToolException, IOException, InterruptedException {
    Action action = invocation.action();
    invocation.turn().cancellation().check();
    synchronized (this) {
      started = action.effect();
    }
    announce();
    long begun = System.nanoTime();
    try {
      return action.body().run(invocation);
    } finally {
      took = Duration.ofNanos(System.nanoTime() - begun);
    }
  }

  private synchronized boolean hasStarted() {
    return started != null;
  }

  /**
   * Emits {@code ToolStarted} once the call has started and its reply is complete, in either order.
   */
  private synchronized void announce() {
    if (started != null && invocation.isConfirmed() && !announced) {
      announced = true;
      invocation.turn().emit(new AgentEvent.ToolStarted(call(), started));
    }
  }

  /** Threads are made on demand and end when idle. */
  private static final class Workers {
    static final ExecutorService POOL =
        Executors.newCachedThreadPool(
            work -> {
              Thread thread = new Thread(work, "lungo-tool");
              thread.setDaemon(true);
              return thread;
            });
  }
}
