package dev.lungo.safety.permission;

import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.process.BackgroundThreads;
import org.jspecify.annotations.Nullable;

/**
 * Judges a made-up command in the background while the agent is idle, so that the first real one
 * need not wait for the parser and the judge to load.
 */
final class JudgeWarmUp implements Supervisor {
  private static final long MAX_LOADING_MILLIS = 3000;

  private final PermissionJudge judge;
  private @Nullable Thread loading;

  JudgeWarmUp(PermissionJudge judge) {
    this.judge = judge;
  }

  @Override
  public synchronized void whileIdle(Turn turn) {
    if (loading == null) {
      loading = BackgroundThreads.run("parser", judge::warmUp);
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
