package dev.lungo.builtin.compiler.javac;

import dev.lungo.builtin.compiler.build.JvmBuild;
import dev.lungo.builtin.compiler.build.SourceSet;
import dev.lungo.conversation.Turn;
import java.io.IOException;
import java.util.List;

/** Compiles Java in a helper JVM. */
public final class Javac {
  /**
   * Brings the classes of some source sets, and of those on their paths, up to date with the disk.
   * Call it only from a call that was allowed to run the project's code. Cancelling the turn ends
   * the wait.
   *
   * @throws IOException if lungo cannot compile them; the message is a clause that says why
   */
  public CompiledClasses compile(JvmBuild build, List<SourceSet> sets, Turn turn)
      throws IOException, InterruptedException {
    throw new IOException("lungo's compiler is not available");
  }

  /** Starts the helper JVM in the background, since {@link #compile} will soon be called. */
  public void prepare(Turn turn) {}
}
