package dev.lungo.builtin.shell;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.process.ChildProcess;
import dev.lungo.platform.process.HostShell;
import dev.lungo.platform.process.Shell;
import dev.lungo.safety.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Starts the programs that lungo itself needs and that run the project's code: a compiler with its
 * annotation processors, a language server, a build that describes itself. Each runs in the sandbox
 * without any network, cannot change the project, and ends with lungo. So the user is not asked.
 * Where there is no sandbox, one starts only if the same command would run without a question.
 */
public final class HelperProcesses {
  private final HostShell host;
  private final Sandbox sandbox;
  private final Path parent;
  private final Supplier<CommandPermissions> permissions;

  HelperProcesses(
      HostShell host, Sandbox sandbox, Path parent, Supplier<CommandPermissions> permissions) {
    this.host = host;
    this.sandbox = sandbox;
    this.parent = parent;
    this.permissions = permissions;
  }

  /** Creates a new pair of private folders. */
  public HelperFolder newFolder() throws IOException {
    if (HostShell.WINDOWS) {
      throw new IOException("helper processes do not run on Windows");
    }
    Path folder;
    try {
      folder = host.temporaryFolder(parent);
    } catch (IOException unwritable) {
      folder = host.temporaryFolder(Path.of("/tmp"));
    }
    return new HelperFolder(
        Files.createDirectory(folder.resolve("in")), Files.createDirectory(folder.resolve("out")));
  }

  /** Lets background work write in its folder only until lungo closes and deletes that. */
  public <T> T beforeClosing(Cancellation.Blocking<T, IOException> work)
      throws IOException, InterruptedException {
    return host.beforeClosing(work);
  }

  /**
   * Starts a program, with a pipe for each of its three streams. It may block while the sandbox is
   * set up. A command can end the process, as {@code pkill java} does.
   *
   * @throws IOException also if it is not allowed; the message says why
   */
  public ChildProcess start(HelperCommand command, Turn turn)
      throws IOException, InterruptedException {
    boolean confined = sandbox.confines();
    if (!command.approved()) {
      checkAllowed(command, confined, turn);
    }
    return confined
        ? sandbox.spawn(
            command.words(),
            command.directory(),
            command.variables(),
            HelperFolder.paths(command.folders(), command.installed()),
            command.discardsWrites())
        : host.spawn(command.words(), command.directory(), command.variables());
  }

  /** Waits until the sandbox is set up. The workspace then knows where it keeps downloads. */
  public void awaitSandbox() {
    boolean unused = sandbox.confines();
  }

  /** The environment that every helper and command starts from. */
  public Map<String, String> environment() {
    return host.environment();
  }

  private void checkAllowed(HelperCommand command, boolean confined, Turn turn)
      throws IOException, InterruptedException {
    Effect.Run run =
        new Effect.Run(
            Shell.join(command.words()), command.directory(), Effect.Reach.SANDBOX, false);
    if (confined && !permissions.get().outlook().couldAllow(run, turn)) {
      throw new IOException("the permissions do not allow " + command.words().get(0));
    } else if (!confined && !permissions.get().unasked().couldAllow(run, turn)) {
      throw new IOException("there is no sandbox to run the project's code in");
    }
  }
}
