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

/** A process in a session of its own, together with everything that it starts. */
public final class ChildProcess implements AutoCloseable {
  private static final int MOST_BYTES = 1 << 20;

  private final Process process;
  private final String mark;
  private volatile boolean idle;

  /** What a process printed, up to 1 MiB of each stream. After a timeout the status is -1. */
  public record Result(int status, String out, String err, boolean timedOut) {}

  ChildProcess(Process process, String mark) {
    this.process = process;
    this.mark = mark;
  }

  /** For its streams and its status. End it with {@link #close}, not {@code destroy}. */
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

  /** Ends the process and all that it started, gently at first, and waits for that. */
  @Override
  public void close() {
    ProcessTree.end(() -> members(Set.of()));
  }

  /** Says that the process has started nothing and ends with its input, so none need be sought. */
  public void setIdle(boolean waitingForInput) {
    idle = waitingForInput;
  }

  boolean isIdle() {
    return idle;
  }

  void endInput() {
    feed("");
  }

  /** The live processes, but for those of an earlier {@link ProcessTree#census}. */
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
              to.write(buffer, 0, Math.min(count, MOST_BYTES - to.size()));
            }
          } catch (IOException closed) {
            // What has come so far is the output.
          }
        });
  }
}
