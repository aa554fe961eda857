package dev.lungo.evaluation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What a process printed, and how it ended. */
record ProcessResult(int status, String stdout, String stderr, boolean timedOut) {
  private static final int MAX_BYTES = 32 << 20;
  private static final int GRACE_MILLIS = 3000;
  private static final int KILLED_BY_CTRL_C = 130;

  /** Runs it with no input. At the limit or an interrupt, stops it and all that it started. */
  static ProcessResult run(ProcessBuilder builder, Duration limit)
      throws IOException, InterruptedException {
    Process process = builder.start();
    process.getOutputStream().close();
    CompletableFuture<String> stdout = read(process.getInputStream());
    CompletableFuture<String> stderr = read(process.getErrorStream());
    boolean ended;
    try {
      ended = process.waitFor(limit.toMillis(), MILLISECONDS);
    } finally {
      stop(process, builder.command().get(0).equals("bwrap"));
    }
    if (process.waitFor() == KILLED_BY_CTRL_C) {
      Thread.sleep(500); // Ctrl-C reaches the child first. Our own interrupt follows.
    }
    return new ProcessResult(
        process.exitValue(),
        stdout.completeOnTimeout("", GRACE_MILLIS, MILLISECONDS).join(),
        stderr.completeOnTimeout("", GRACE_MILLIS, MILLISECONDS).join(),
        !ended);
  }

  boolean succeeded() {
    return status == 0 && !timedOut;
  }

  /** The end of stderr, where programs say why they failed. */
  String lastError() {
    String error = stderr.strip();
    return error.isEmpty()
        ? "exit status " + status
        : error.substring(Math.max(0, error.length() - 600));
  }

  /** SIGTERM comes first, so that an agent can still report what it spent. */
  private static void stop(Process process, boolean isSandbox) throws InterruptedException {
    if (process.isAlive()) {
      List<ProcessHandle> all = new ArrayList<>(process.descendants().toList());
      if (!isSandbox) { // Its end would kill the others at once.
        all.add(process.toHandle());
      }
      all.forEach(ProcessHandle::destroy);
      process.waitFor(GRACE_MILLIS, MILLISECONDS);
      all.forEach(ProcessHandle::destroyForcibly);
      process.toHandle().destroyForcibly();
    }
  }

  /** Closing the stream at the cap ends a program that prints without end. */
  private static CompletableFuture<String> read(InputStream stream) {
    return CompletableFuture.supplyAsync(
        () -> {
          try (stream) {
            return new String(stream.readNBytes(MAX_BYTES), UTF_8);
          } catch (IOException unreadable) {
            return unreadable.toString();
          }
        },
        job -> new Thread(job).start());
  }
}
