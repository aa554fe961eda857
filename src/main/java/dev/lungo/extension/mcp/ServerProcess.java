package dev.lungo.extension.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.process.ChildProcess;
import dev.lungo.platform.text.PlainText;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

/** The process of a stdio server. The end of its stderr is kept, to explain why it exited. */
final class ServerProcess implements AutoCloseable {
  private static final int STDERR_KEPT = 2000;
  private static final int MAX_SHOWN = 300;
  private static final Duration GRACE = Duration.ofMillis(300);

  private final ChildProcess child;
  private final AtomicReference<String> stderrTail = new AtomicReference<>("");
  private final Thread stderrReader;

  ServerProcess(ServerConfig config, McpEnvironment environment) throws IOException {
    child =
        environment
            .shell()
            .spawn(
                config.command(),
                environment.workspace().resolve(config.folder()),
                config.environment());
    stderrReader = BackgroundThreads.run("mcp-stderr", this::readStderr);
  }

  InputStream output() {
    return child.process().getInputStream();
  }

  OutputStream input() {
    return child.process().getOutputStream();
  }

  boolean isAlive() {
    return child.process().isAlive();
  }

  /** Describes how the process ended. Call this after its output has closed. */
  ServerFailure exitFailure() {
    try {
      child.process().waitFor(2, TimeUnit.SECONDS);
      stderrReader.join(500);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
    // Node prints the error first and the stack after it; Python the other way round.
    List<String> lines =
        PlainText.strip(String.valueOf(stderrTail.get()))
            .lines()
            .filter(line -> !line.isBlank())
            .toList();
    String lastError =
        lines.stream()
            .filter(line -> line.matches("\\w*(Error|Exception)\\b.*"))
            .reduce((earlier, later) -> later)
            .orElse(lines.isEmpty() ? "" : lines.get(lines.size() - 1));
    return new ServerFailure(
        ServerFailure.Kind.BROKEN,
        (isAlive()
                ? "it closed its output"
                : "it exited with status " + child.process().exitValue())
            + (lastError.isEmpty() ? "" : " (" + PlainText.line(lastError, MAX_SHOWN) + ")"));
  }

  /** Asks the process to exit by closing its stdin, as the protocol says, and then kills it. */
  @Override
  public void close() {
    var unused =
        BackgroundThreads.call(
            "mcp-stop",
            () -> {
              input().close(); // Blocks while a write to a server that does not read is stuck.
              return true;
            });
    try {
      child.process().waitFor(GRACE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    } finally {
      child.close();
    }
  }

  private void readStderr() {
    char[] buffer = new char[STDERR_KEPT];
    try (Reader errors = child.process().errorReader(UTF_8)) {
      for (int count = errors.read(buffer); count >= 0; count = errors.read(buffer)) {
        String text = stderrTail.get() + new String(buffer, 0, count);
        stderrTail.set(text.substring(Math.max(0, text.length() - STDERR_KEPT)));
      }
    } catch (IOException closed) {
      // The text that was read so far is kept.
    }
  }
}
