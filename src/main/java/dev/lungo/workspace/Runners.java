package dev.lungo.workspace;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a shell waiting for the next command, so that the cost of starting it, and the sandbox
 * round it, is paid once and not for each command.
 */
public final class Runners {
  private final HostShell host;
  private @Nullable Runner idle;
  private String idleKey = "";

  public Runners(HostShell host) {
    this.host = host;
  }

  /**
   * Starts a command.
   *
   * @param wrapper a program and its arguments, which start the shell
   * @param key the waiting shell serves only if it was started under an equal key
   */
  public Shell.Running start(
      List<String> wrapper, String key, String command, Path directory, OutputStream output)
      throws IOException {
    Runner runner = take(key);
    Runner ready = runner == null ? new Runner(host, wrapper) : runner;
    return ready.run(command, directory, output, () -> keep(ready, key));
  }

  private synchronized @Nullable Runner take(String key) {
    Runner runner = idle;
    idle = null;
    if (runner != null && !(runner.isAlive() && key.equals(idleKey))) {
      runner.retire();
      return null;
    }
    return runner;
  }

  private synchronized void keep(Runner runner, String key) {
    if (idle != null) {
      idle.retire();
    }
    idle = runner;
    idleKey = key;
  }
}
