package dev.lungo.platform.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.conversation.Cancellation;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** A process in its own POSIX session, together with every process that it starts. */
public final class ChildProcess implements AutoCloseable {
  private static final int MAX_BYTES = 1 << 20;

  private final Process process;
  private final String mark;
  private volatile boolean idle;

  /** What a process printed, up to 1 MiB of each stream. After a timeout the status is -1. */
  public record Result(int status, String out, String err, boolean timedOut) {}

  ChildProcess(Process process, String mark) {
    this.process = process;
    this.mark = mark;
  }

  /**
   * The process, for its streams and exit status. End it with {@link #close}, not {@code destroy}.
   */
  public Process process() {
    return process;
  }

  /** Gives the process all its input and waits for it. A timeout or a cancellation closes it. */
  public Result finish(String input, Duration timeout, Cancellation cancellation)
      throws InterruptedException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    List<Thread> readers =
        List.of(collect(process.getInputStream(), out), collect(process.getErrorStream(), err));
    BackgroundThreads.run("stdin", () -> feed(input));
    boolean ended = false;
    try {
      ended =
          cancellation.interruptibly(
              () -> process.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS));
    } finally {
      if (!ended) {
        close();
      }
    }
    for (Thread reader : readers) {
      reader.join(500); // What the process left in the background may hold the pipe open.
    }
    return new Result(
        ended ? process.exitValue() : -1, out.toString(UTF_8), err.toString(UTF_8), !ended);
  }

  /**
   * Ends the process and all that it started, with SIGTERM and then SIGKILL, and waits for that.
   */
  @Override
  public void close() {
    ProcessTree.end(() -> members(Set.of()));
  }

  /**
   * Like {@link #close}, for a program that ends with its input, and gets a moment to do so. If it
   * were killed together with its wrapper, only the system's first process could collect its exit
   * status. In many containers that never happens, and the sandbox could then not end.
   */
  public void closeAfterInput(Duration moment) {
    BackgroundThreads.run("close", this::endInput); // A write that is stuck would block this.
    process.onExit().completeOnTimeout(process, moment.toMillis(), TimeUnit.MILLISECONDS).join();
    close();
  }

  /**
   * Marks the process as idle: it has no children and ends when its stdin closes, so lungo need not
   * search for its descendants at exit.
   */
  public void setIdle(boolean waitingForInput) {
    idle = waitingForInput;
  }

  boolean isIdle() {
    return idle;
  }

  void endInput() {
    feed("");
  }

  /** The live processes of this child, except those in an earlier {@link ProcessTree#allPids}. */
  List<ProcessHandle> members(Set<String> known) {
    return ProcessTree.of(List.of(process), mark, known);
  }

  private void feed(String input) {
    try (OutputStream stdin = process.getOutputStream()) {
      stdin.write(input.getBytes(UTF_8));
    } catch (IOException unread) {
      // A process need not read its input.
    }
  }

  private static Thread collect(InputStream from, ByteArrayOutputStream to) {
    return BackgroundThreads.run(
        "output",
        () -> {
          byte[] buffer = new byte[8192];
          try (from) {
            for (int count = from.read(buffer); count >= 0; count = from.read(buffer)) {
              to.write(buffer, 0, Math.min(count, MAX_BYTES - to.size()));
            }
          } catch (IOException closed) {
            // Keep the output that has been read so far.
          }
        });
  }
}
