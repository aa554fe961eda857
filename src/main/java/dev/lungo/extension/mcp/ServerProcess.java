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

/** The program of a stdio server. Its last words on stderr are kept, to say why it ended. */
final class ServerProcess implements AutoCloseable {
  private static final int KEPT = 2000;
  private static final int MOST_SHOWN = 300;
  private static final Duration GRACE = Duration.ofMillis(300);

  private final ChildProcess child;
  private final AtomicReference<String> lastWords = new AtomicReference<>("");
  private final Thread listener;

  ServerProcess(ServerConfig entry, McpEnvironment host) throws IOException {
    child =
        host.shell()
            .spawn(entry.command(), host.workspace().resolve(entry.folder()), entry.environment());
    listener = BackgroundThreads.run("mcp-stderr", this::listen);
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

  /** Says how it ended; call it once its output has. */
  ServerFailure epitaph() {
    try {
      child.process().waitFor(2, TimeUnit.SECONDS);
      listener.join(500);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
    // Node prints the error first and the stack after it; Python the other way round.
    List<String> lines =
        PlainText.strip(String.valueOf(lastWords.get()))
            .lines()
            .filter(line -> !line.isBlank())
            .toList();
    String said =
        lines.stream()
            .filter(line -> line.matches("\\w*(Error|Exception)\\b.*"))
            .reduce((earlier, later) -> later)
            .orElse(lines.isEmpty() ? "" : lines.get(lines.size() - 1));
    return new ServerFailure(
        ServerFailure.Kind.BROKEN,
        (isAlive()
                ? "it closed its output"
                : "it exited with status " + child.process().exitValue())
            + (said.isEmpty() ? "" : " (" + PlainText.line(said, MOST_SHOWN) + ")"));
  }

  /** Asks it to end by closing its input, as the protocol says, and then insists. */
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

  private void listen() {
    char[] buffer = new char[KEPT];
    try (Reader errors = child.process().errorReader(UTF_8)) {
      for (int count = errors.read(buffer); count >= 0; count = errors.read(buffer)) {
        String words = lastWords.get() + new String(buffer, 0, count);
        lastWords.set(words.substring(Math.max(0, words.length() - KEPT)));
      }
    } catch (IOException closed) {
      // What has come so far is all there is.
    }
  }
}
