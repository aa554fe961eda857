package dev.lungo.builtin.search;

import dev.lungo.config.Settings;
import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.git.GitIndex;
import dev.lungo.platform.tree.FileTree;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;

/**
 * Gets a large repository ready for searching while the model thinks. It lists the folders, builds
 * the missing filters, and saves them for the next session. It does so again now and then during a
 * turn, which also finds the changes that gave no event. Between turns it does nothing.
 */
final class BackgroundIndexer implements Supervisor {
  /** After a pass it rests this many times as long as the pass took. */
  private static final int REST = 20;

  private final Workspace workspace;
  private final Settings settings;
  private final TrigramCache cache;
  private final Cancellation closing = new Cancellation();

  /** Gives the time before which no other pass starts in the same turn. */
  private volatile CompletableFuture<Long> pass =
      CompletableFuture.completedFuture(System.nanoTime());

  BackgroundIndexer(Workspace workspace, Settings settings, TrigramCache cache) {
    this.workspace = workspace;
    this.settings = settings;
    this.cache = cache;
  }

  @Override
  public void whileWaiting(Turn turn) {
    if (pass.isDone()) {
      start();
    }
  }

  @Override
  public boolean addFollowUps(Message.Assistant reply, Turn turn) {
    boolean rested =
        pass.isDone() && !pass.isCompletedExceptionally() && System.nanoTime() - pass.join() > 0;
    if (rested && !reply.calls().isEmpty() && workspace.index().isLarge()) {
      start();
    }
    return false;
  }

  void close() {
    closing.cancel(new Outcome.Interrupted());
    pass.handle((rest, stopped) -> true).completeOnTimeout(false, 1, TimeUnit.SECONDS).join();
  }

  private void start() {
    boolean wanted =
        GitIndex.isLarge(workspace.root())
            && !settings.directories().home().startsWith(workspace.root());
    if (wanted || workspace.index().isLarge()) {
      pass =
          workspace
              .index()
              .afterEarlierPasses(
                  "index",
                  () -> {
                    long start = System.nanoTime();
                    workspace.index().recheck();
                    if (wanted) {
                      buildFilters();
                    }
                    return System.nanoTime() + REST * (System.nanoTime() - start);
                  });
    }
  }

  private void buildFilters() throws IOException, InterruptedException {
    Queue<TrigramFilter> live = new ConcurrentLinkedQueue<>();
    cache.begin(workspace.root());
    new FileTree(workspace, settings.environment())
        .walkWithTracked(
            workspace.root(),
            closing,
            entry -> {
              boolean searched = !entry.ignored() && !workspace.isHidden(entry.path());
              // The filter of a file that may still change unnoticed must not be saved.
              TrigramFilter filter =
                  searched && entry.isFile() && entry.isSettled() ? cache.of(entry) : null;
              if (filter != null) {
                live.add(filter);
              }
              return searched;
            });
    cache.save(live);
  }
}
