package dev.lungo.safety.permission;

import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.platform.syntax.ShellScript;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Loads the parser of command lines in the background while the agent is idle, so that the first
 * command need not wait for it.
 */
final class ShellParserWarmUp implements Supervisor {
  private static final long MAX_LOADING_MILLIS = 3000;

  private final Parsers parsers;
  private @Nullable Thread loading;

  ShellParserWarmUp(Parsers parsers) {
    this.parsers = parsers;
  }

  @Override
  public synchronized void whileIdle(Turn turn) {
    if (loading == null) {
      loading =
          BackgroundThreads.run(
              "parser", () -> ShellScript.read("a 'b' | c > d && e", Map.of(), parsers));
    }
  }

  /** Waits for the loading to end, because a closed agent must not write even to the cache. */
  synchronized void finish() {
    try {
      if (loading != null) {
        loading.join(MAX_LOADING_MILLIS);
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
