package dev.lungo.builtin.compiler;

import dev.lungo.builtin.compiler.build.Builds;
import dev.lungo.builtin.compiler.build.JvmBuild;
import dev.lungo.builtin.compiler.build.SourceSet;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.document.LibraryClasses;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The libraries of every module of the workspace's builds, in which a class is found by name. */
record BuildLibraries(Builds builds, Path root) implements LibraryClasses.BuildJars {
  private static final long MAX_SECONDS = 60;

  @Override
  public LibraryClasses.ClassPath get(Turn turn) throws InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(MAX_SECONDS);
    List<Path> roots = builds.atHand();
    Set<Path> jars = new LinkedHashSet<>();
    String problem = "";
    for (Path each : roots.isEmpty() ? List.of(root) : roots) {
      CompletableFuture<JvmBuild> learning = builds.of(each, false, turn);
      JvmBuild build = turn.cancellation().interruptibly(() -> await(learning, each, deadline));
      for (SourceSet set : build.sourceSets()) {
        jars.addAll(set.classPath());
        jars.addAll(set.modulePath());
      }
      jars.removeIf(entry -> build.producerOf(entry).isPresent());
      problem = build.problem().isEmpty() ? problem : build.problem();
    }
    return new LibraryClasses.ClassPath(new ArrayList<>(jars), problem);
  }

  private static JvmBuild await(CompletableFuture<JvmBuild> learning, Path root, long deadline)
      throws InterruptedException {
    try {
      return learning.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    } catch (TimeoutException | ExecutionException slow) {
      return new JvmBuild(JvmBuild.Kind.NONE, root, "", List.of(), "the build is still being read");
    }
  }
}
