package dev.lungo.frontend.repl.input;

import dev.lungo.conversation.Cancellation;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.tree.FileTree;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** The workspace's files, listed in the background so that a search never waits for the disk. */
public final class CompletionIndex {
  private static final int MAX_FILES = 200_000;

  private final Supplier<Workspace> workspace;
  private final Map<String, String> environment;
  private final Runnable whenListed;
  private final AtomicBoolean listing = new AtomicBoolean();
  private volatile Listed listed = new Listed(List.of(), new FuzzyMatcher(List.of()));

  private record Listed(List<String> paths, FuzzyMatcher fuzzy) {}

  /** {@code whenListed} runs, on another thread, each time there is a new list. */
  public CompletionIndex(
      Supplier<Workspace> workspace, Map<String, String> environment, Runnable whenListed) {
    this.workspace = workspace;
    this.environment = environment;
    this.whenListed = whenListed;
  }

  public boolean isEmpty() {
    return listed.paths().isEmpty();
  }

  Path root() {
    return workspace.get().root();
  }

  /**
   * Lists the files again, unless that is already in progress. Searches use the old list meanwhile.
   */
  public void refresh() {
    if (listing.compareAndSet(false, true)) {
      BackgroundThreads.call("files", this::list)
          .whenComplete(
              (fresh, failure) -> {
                listed = fresh == null ? listed : fresh;
                listing.set(false);
                whenListed.run();
              });
    }
  }

  /** The best matches; among equals, the shortest path. */
  public List<String> search(String query, int most) {
    Listed now = listed;
    return now.fuzzy().best(query, most).stream().map(now.paths()::get).toList();
  }

  private Listed list() throws IOException, InterruptedException {
    List<String> paths =
        new FileTree(workspace.get(), environment)
            .files(root(), MAX_FILES, new Cancellation()).entries().stream()
                .map(FileTree.Entry::relative)
                .sorted(Comparator.comparingInt(String::length))
                .toList();
    return new Listed(paths, new FuzzyMatcher(paths));
  }
}
