package dev.lungo.platform.tree;

import dev.lungo.conversation.Cancellation;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.git.Checkouts;
import dev.lungo.platform.git.GitIndex;
import dev.lungo.platform.git.IgnoreRules;
import dev.lungo.platform.index.FileIndex;
import dev.lungo.platform.index.FolderListing;
import dev.lungo.platform.index.PathStat;
import dev.lungo.platform.process.BackgroundThreads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** One walk of a {@link FileTree}. Its threads take work from a queue, roughly in path order. */
final class ParallelWalk {
  private static final int MAX_ENTRIES = 2_000_000;
  private static final int MAX_THREADS = 8;

  /** The entries of a large folder are divided among the threads in batches of this size. */
  private static final int BATCH = 128;

  private final Path start;
  private final int prefix;
  private final FileIndex index;
  private final IgnoreRules.Loader ignoreRules;

  /** Null if the ignore rules alone decide. */
  private final @Nullable GitIndex gitIndex;

  private final Cancellation cancellation;
  private final FileTree.Visitor visitor;
  private final AtomicInteger seen = new AtomicInteger();
  private final PriorityQueue<Task> tasks = new PriorityQueue<>();
  private int busy;
  private volatile @Nullable Throwable crash;

  private record Task(Path first, Runnable work) implements Comparable<Task> {
    @Override
    public int compareTo(Task other) {
      return first.compareTo(other.first);
    }
  }

  ParallelWalk(
      Path start,
      FileIndex index,
      IgnoreRules.Loader ignoreRules,
      @Nullable GitIndex gitIndex,
      Cancellation cancellation,
      FileTree.Visitor visitor) {
    this.start = start;
    this.prefix = Workspace.prefixLength(start);
    this.ignoreRules = ignoreRules;
    this.index = index;
    this.gitIndex = gitIndex;
    this.cancellation = cancellation;
    this.visitor = visitor;
  }

  /** Returns whether it saw everything. The visitor is never called after this returns. */
  boolean run(IgnoreRules above) throws IOException, InterruptedException {
    index.sync();
    enter(start, above, false);
    List<Thread> helpers = new ArrayList<>();
    int threads = Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors());
    while (!isIdle() && helpers.size() < threads - 1) {
      helpers.add(BackgroundThreads.run("walk", this::work));
    }
    work();
    for (Thread helper : helpers) {
      helper.join();
    }
    if (crash instanceof RuntimeException failure) {
      throw failure;
    } else if (crash instanceof Error failure) {
      throw failure;
    }
    cancellation.check();
    if (crash != null) {
      throw new InterruptedException();
    }
    return seen.get() <= MAX_ENTRIES;
  }

  private void enter(Path folder, IgnoreRules above, boolean inIgnored) throws IOException {
    FolderListing listing = index.list(folder);
    List<Path> children = listing.paths();
    if (seen.addAndGet(children.size()) > MAX_ENTRIES) {
      return;
    }
    boolean repository = false;
    boolean hasRules = false;
    for (Path child : children) {
      String path = Workspace.slashed(child);
      hasRules |= path.endsWith("/.gitignore");
      repository |= path.endsWith("/.git");
    }
    boolean nested = repository && !folder.equals(start) && Checkouts.isTop(folder);
    IgnoreRules outer = nested ? ignoreRules.outermost(folder) : above;
    IgnoreRules rules = hasRules ? outer.inside(folder) : outer;
    // A submodule is tracked as a whole, even in an ignored folder.
    boolean ignored = inIgnored && !(nested && isTracked(folder));
    for (int at = BATCH; at < children.size(); at += BATCH) {
      int from = at;
      add(new Task(children.get(at), () -> visit(listing, from, rules, ignored)));
    }
    visit(listing, 0, rules, ignored);
  }

  /** Visits one batch of a folder's entries. */
  private void visit(FolderListing listing, int from, IgnoreRules rules, boolean inIgnored) {
    List<Path> paths = listing.paths();
    for (int at = from; at < Math.min(paths.size(), from + BATCH) && !isStopped(); at++) {
      Path path = paths.get(at);
      String text = Workspace.slashed(path);
      if (text.endsWith("/.git")) {
        continue;
      }
      try {
        PathStat stat = listing.stat(at);
        boolean ignored = inIgnored || rules.ignore(text, stat.type() == PathStat.FOLDER);
        FileTree.Entry entry =
            FileTree.entry(path, text.substring(prefix), stat, ignored && !isTracked(path));
        if (visitor.visit(entry) && entry.isFolder()) {
          add(new Task(path, () -> descend(path, rules, ignored)));
        }
      } catch (IOException failure) {
        visitor.failed(path, failure);
      }
    }
  }

  private boolean isTracked(Path path) {
    return gitIndex != null && gitIndex.tracks(path);
  }

  private void descend(Path folder, IgnoreRules rules, boolean ignored) {
    try {
      enter(folder, rules, ignored);
    } catch (IOException failure) {
      visitor.failed(folder, failure);
    }
  }

  private void work() {
    try {
      for (Task task = take(); task != null; task = take()) {
        try {
          task.work().run();
        } finally {
          finish();
        }
      }
    } catch (InterruptedException | RuntimeException | Error failure) {
      crash = failure;
    }
  }

  private boolean isStopped() {
    return crash != null || cancellation.isCancelled();
  }

  private synchronized boolean isIdle() {
    return tasks.isEmpty() && busy == 0;
  }

  private synchronized void add(Task task) {
    tasks.add(task);
    notifyAll();
  }

  private synchronized @Nullable Task take() throws InterruptedException {
    while (tasks.isEmpty() && busy > 0) {
      wait();
    }
    if (tasks.isEmpty() || isStopped()) {
      return null;
    }
    busy++;
    return tasks.poll();
  }

  private synchronized void finish() {
    busy--;
    notifyAll();
  }
}
