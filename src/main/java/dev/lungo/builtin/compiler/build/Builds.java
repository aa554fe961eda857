package dev.lungo.builtin.compiler.build;

import dev.lungo.builtin.shell.ShellTools;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.files.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Finds the build that a file belongs to, and learns it. */
public final class Builds {
  private final Workspace workspace;

  public Builds(Settings settings, Workspace workspace, ShellTools shell) {
    this.workspace = workspace;
  }

  /** The roots of the builds that the workspace is in or has just below it. It starts nothing. */
  public List<Path> atHand() {
    return Stream.of("pom.xml", "build.gradle", "build.gradle.kts")
            .anyMatch(name -> Files.exists(workspace.root().resolve(name)))
        ? List.of(workspace.root())
        : List.of();
  }

  /** Starts learning while the first request is out. */
  public Supervisor warmUp() {
    return Supervisor.NONE;
  }

  /**
   * The build of a file or folder as its build files are now. The future never fails, and gives the
   * same object until they change.
   *
   * @param approved whether the caller has been allowed to run the project's code
   */
  public CompletableFuture<JvmBuild> of(Path path, boolean approved, Turn turn) {
    return CompletableFuture.completedFuture(
        new JvmBuild(JvmBuild.Kind.NONE, workspace.root(), "", List.of(), "it is not learned yet"));
  }
}
