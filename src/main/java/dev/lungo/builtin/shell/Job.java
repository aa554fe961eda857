package dev.lungo.builtin.shell;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.process.CommandWatch;
import dev.lungo.platform.process.Shell;
import dev.lungo.platform.text.PlainText;
import dev.lungo.safety.sandbox.Sandbox;
import dev.lungo.safety.sandbox.network.CommandNetwork;
import dev.lungo.safety.sandbox.network.NetworkPolicy.WaitingCall;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A command that has been started. It gets a number if it goes on in the background. */
final class Job {
  private static final long TICK_MILLIS = 100;

  final String command;
  final Path directory;
  final OutputLog log;
  final Shell.Running running;
  final CommandNetwork connections;

  /** Completes when the last of its processes has ended. */
  final CompletableFuture<Boolean> end = new CompletableFuture<>();

  private final CommandWatch watch;
  private final OutputExcerpt excerpt;
  private final Instant began = Instant.now();
  private final long begun = System.nanoTime();
  private final AtomicLong paused = new AtomicLong();
  private final Map<Integer, Integer> shared = new ConcurrentHashMap<>();
  private volatile CompletableFuture<?> listenerDone = CompletableFuture.completedFuture(null);
  private volatile int number;
  private volatile boolean stopped;

  Job(
      CommandPlanner.Planned planned,
      Turn turn,
      Sandbox sandbox,
      CommandWatch watch,
      Workspace workspace,
      OutputExcerpt excerpt)
      throws IOException {
    this.watch = watch;
    this.excerpt = excerpt;
    Effect.Run run = planned.run();
    command = planned.label();
    directory = run.directory();
    log = new OutputLog(workspace, watch::isInCheck);
    connections = sandbox.connections(run, turn);
    try {
      running =
          watch
              .around(planned.shell(connections, turn.cancellation()))
              .start(command, directory, log);
    } catch (IOException failure) {
      connections.close();
      throw failure;
    }
    connections.identifyBy(running::processes);
  }

  /** How long it has run, without the time that the user took to answer questions. */
  Duration age() {
    return Duration.ofNanos(System.nanoTime() - begun - paused.get());
  }

  /** How the command's own shell ended, if it has. */
  Optional<Shell.Exit> exit() {
    return Optional.ofNullable(running.exit().getNow(null));
  }

  /** The command and how it has ended, as of now. */
  Shell.Ran ran() {
    return new Shell.Ran(command, exit().orElse(null), began, Instant.now());
  }

  /**
   * Tells the listener when the command's shell exits, before the job counts as ended. A stopped
   * job is not reported.
   */
  void whenExited(Consumer<Shell.Ran> listener) {
    listenerDone =
        running
            .exit()
            .thenRun(
                () -> {
                  if (!stopped) {
                    listener.accept(ran());
                  }
                });
  }

  ProcessActivity activity() {
    return ProcessActivity.of(running.processes());
  }

  /**
   * Polls {@code done} until it is true, the time is up or the turn is cancelled. Meanwhile it asks
   * the user about the hosts that connections wait for, and that time does not count.
   */
  void await(BooleanSupplier done, Duration timeout, LiveOutput progress, WaitingCall call) {
    Cancellation cancellation = call.turn().cancellation();
    Duration deadline = age().plus(timeout);
    Semaphore wakeUp = new Semaphore(0);
    running.exit().thenRun(wakeUp::release);
    try (Cancellation.Registration unused = cancellation.onCancel(wakeUp::release)) {
      while (!cancellation.isCancelled() && !done.getAsBoolean() && age().compareTo(deadline) < 0) {
        progress.update();
        long before = System.nanoTime();
        if (connections.askQuestions(call)) {
          paused.addAndGet(System.nanoTime() - before);
        }
        wakeUp.tryAcquire(TICK_MILLIS, TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException interrupted) {
      cancellation.cancel(new Outcome.Interrupted());
    }
    progress.update();
  }

  /**
   * Whether processes outlive the shell. Those that end within a moment, such as the far end of a
   * pipe, do not count.
   */
  boolean leftSurvivors() {
    if (exit().filter(Shell.Exit::survivors).isEmpty()) {
      return false;
    }
    for (int attempt = 0; attempt < 4 && !running.processes().isEmpty(); attempt++) {
      LockSupport.parkNanos(50_000_000);
    }
    return !running.processes().isEmpty();
  }

  /** Gives the job a number, and calls {@code onEnd} when the last of its processes has ended. */
  void detach(int given, Runnable onEnd) {
    number = given;
    connections.becomeJob();
    BackgroundThreads.run(
        "job",
        () -> {
          running.exit().join();
          listenerDone.join();
          for (var left = running.processes(); !left.isEmpty(); left = running.processes()) {
            // Polling one process is cheaper than a search, but reports a zombie as alive.
            for (int attempt = 0; attempt < 25 && left.get(0).isAlive(); attempt++) {
              LockSupport.parkNanos(200_000_000);
            }
          }
          running.stop();
          connections.close();
          end.complete(true);
          onEnd.run();
        });
  }

  void stop() {
    stopped |= !hasEnded();
    running.stop();
    connections.close();
    end.complete(true);
  }

  /** Lets the user's browser reach a port, and returns its address. */
  String share(int port) throws IOException {
    if (!shared.containsKey(port)) {
      shared.put(port, running.forwardPort(port));
    }
    return "http://localhost:" + shared.get(port);
  }

  int number() {
    return number;
  }

  boolean hasEnded() {
    return end.isDone();
  }

  boolean wasStopped() {
    return stopped;
  }

  /** Takes the output that the model has not read. */
  String read() {
    return log.take(unread -> excerpt.of(unread, watch::purpose));
  }

  /** Such as "job 1 npm run dev". */
  String title() {
    return "job " + number + " " + PlainText.line(command, 60);
  }

  /** Such as "still running, port 3000" or "exit 1". */
  String state() {
    if (stopped) {
      return "stopped";
    } else if (hasEnded()) {
      // The exit status of processes that outlived the shell is unknown.
      return exit()
          .filter(exit -> !exit.survivors() || exit.status() != 0)
          .map(CommandResults::describe)
          .orElse("ended");
    }
    StringBuilder state = new StringBuilder("still running");
    for (int port : activity().ports()) {
      state.append(", port ").append(port);
      if (shared.containsKey(port)) {
        state.append(" (shared at http://localhost:").append(shared.get(port)).append(')');
      }
    }
    return state.toString();
  }
}
