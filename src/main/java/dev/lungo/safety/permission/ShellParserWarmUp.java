package dev.lungo.safety.permission;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.syntax.Grammar;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Invocation;
import org.jspecify.annotations.Nullable;

/**
 * Loads the parser of command lines in the background after the first edit or command. Such a run
 * will soon have a command to judge, while a run that only reads may never have one.
 */
final class ShellParserWarmUp implements Interceptor {
  private static final long MAX_LOADING_MILLIS = 3000;

  private final Parsers parsers;
  private @Nullable Thread loading;

  ShellParserWarmUp(Parsers parsers) {
    this.parsers = parsers;
  }

  @Override
  public ToolOutput intercept(Invocation invocation, Next next) throws InterruptedException {
    ToolOutput output = next.proceed();
    Effect effect = invocation.plannedEffect().orElse(null);
    if (effect instanceof Effect.Edit || effect instanceof Effect.Run) {
      begin();
    }
    return output;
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

  private synchronized void begin() {
    if (loading == null) {
      loading = BackgroundThreads.run("parser", () -> parsers.unavailable(Grammar.BASH));
    }
  }
}
