package dev.lungo.platform.process;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a shell waiting for the next command, so that the shell and its sandbox are started once
 * and not for each command.
 */
public final class RunnerPool {
  private final HostShell host;
  private @Nullable ShellRunner idle;
  private String idleKey = "";

  public RunnerPool(HostShell host) {
    this.host = host;
  }

  /**
   * Starts a command.
   *
   * @param wrapper a program and its arguments, which start the shell
   * @param key the waiting shell is reused only if it was started with an equal key
   * @param setup as in {@link HostShell#withSetup}
   */
  public Shell.Running start(
      List<String> wrapper,
      String key,
      String setup,
      String command,
      Path directory,
      OutputStream output)
      throws IOException {
    ShellRunner runner = take(key);
    ShellRunner ready = runner == null ? new ShellRunner(host, wrapper) : runner;
    return ready.run(setup, command, directory, output, () -> keep(ready, key));
  }

  private synchronized @Nullable ShellRunner take(String key) {
    ShellRunner runner = idle;
    idle = null;
    if (runner != null && !(runner.isAlive() && key.equals(idleKey))) {
      runner.retire();
      return null;
    }
    return runner;
  }

  private synchronized void keep(ShellRunner runner, String key) {
    if (idle != null) {
      idle.retire();
    }
    idle = runner;
    idleKey = key;
  }
}
