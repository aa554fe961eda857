package dev.lungo.platform.tree;

import dev.lungo.conversation.Cancellation;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.git.Checkouts;
import dev.lungo.platform.git.GitIndex;
import dev.lungo.platform.git.IgnoreRules;
import dev.lungo.platform.process.BackgroundThreads;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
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
  private final IgnoreRules.Loader ignoreRules;

  /** Null if the ignore rules alone decide. */
  private final @Nullable GitIndex index;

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
      IgnoreRules.Loader ignoreRules,
      @Nullable GitIndex index,
      Cancellation cancellation,
      FileTree.Visitor visitor) {
    this.start = start;
    this.prefix = Workspace.prefixLength(start);
    this.ignoreRules = ignoreRules;
    this.index = index;
    this.cancellation = cancellation;
    this.visitor = visitor;
  }

  /** Returns whether it saw everything. The visitor is never called after this returns. */
  boolean run(IgnoreRules above) throws IOException, InterruptedException {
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
    List<Path> children = new ArrayList<>();
    boolean repository = false;
    boolean hasRules = false;
    try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder)) {
      for (Path child : stream) {
        String path = Workspace.slashed(child);
        hasRules |= path.endsWith("/.gitignore");
        if (path.endsWith("/.git")) {
          repository = true;
        } else if (seen.incrementAndGet() > MAX_ENTRIES) {
          return;
        } else {
          children.add(child);
        }
      }
    } catch (DirectoryIteratorException failure) {
      throw failure.getCause();
    }
    boolean nested = repository && !folder.equals(start) && Checkouts.isTop(folder);
    IgnoreRules outer = nested ? ignoreRules.outermost(folder) : above;
    IgnoreRules rules = hasRules ? outer.inside(folder) : outer;
    // A submodule is tracked as a whole, even in an ignored folder.
    boolean ignored = inIgnored && !(nested && isTracked(folder));
    for (int at = BATCH; at < children.size(); at += BATCH) {
      List<Path> batch = children.subList(at, Math.min(children.size(), at + BATCH));
      add(new Task(batch.get(0), () -> visit(batch, rules, ignored)));
    }
    visit(children.subList(0, Math.min(children.size(), BATCH)), rules, ignored);
  }

  private void visit(List<Path> paths, IgnoreRules rules, boolean inIgnored) {
    for (Path path : paths) {
      if (isStopped()) {
        return;
      }
      try {
        FileTree.Entry entry =
            FileTree.entry(path, Workspace.slashed(path).substring(prefix), rules, inIgnored);
        boolean tracked = entry.ignored() && isTracked(path);
        if (visitor.visit(tracked ? entry.notIgnored() : entry) && entry.isFolder()) {
          add(new Task(path, () -> descend(entry, rules)));
        }
      } catch (IOException failure) {
        visitor.failed(path, failure);
      }
    }
  }

  private boolean isTracked(Path path) {
    return index != null && index.tracks(path);
  }

  private void descend(FileTree.Entry folder, IgnoreRules rules) {
    try {
      enter(folder.path(), rules, folder.ignored());
    } catch (IOException failure) {
      visitor.failed(folder.path(), failure);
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
