package dev.lungo.platform.process;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Tells which of the processes that a command left behind have detached themselves, as a build
 * tool's daemon does. Whatever a shell starts with {@code &} inherits a descriptor of the command's
 * output, even if its own output is redirected. A daemon has closed that descriptor, or has begun a
 * session of its own. Without {@code /proc} nothing counts as a daemon, but there a process that
 * left its session is not found at all.
 */
final class Daemons {
  private Daemons() {}

  /**
   * The daemons, with their children.
   *
   * @param shell the process whose session and output the command used
   * @param usedAmpersand whether the command itself started something in the background, in which
   *     case a new session may be the work of {@code setsid server &}
   */
  static List<ProcessHandle> among(List<ProcessHandle> left, Process shell, boolean usedAmpersand) {
    List<ProcessHandle> daemons = new ArrayList<>();
    for (ProcessHandle process : left) {
      ProcessHandle top = process;
      while (top.parent().filter(left::contains).isPresent()) {
        top = top.parent().orElse(top);
      }
      if (hasDetached(Long.toString(top.pid()), Long.toString(shell.pid()), usedAmpersand)) {
        daemons.add(process);
      }
    }
    return daemons;
  }

  private static boolean hasDetached(String pid, String shell, boolean usedAmpersand) {
    try {
      if (!usedAmpersand && !ProcessTree.stat(pid)[3].equals(shell)) {
        return true;
      }
      Path output = Files.readSymbolicLink(Path.of("/proc", shell, "fd/1"));
      File[] descriptors = new File("/proc/" + pid + "/fd").listFiles();
      if (descriptors == null || descriptors.length == 0) {
        return false;
      }
      for (File descriptor : descriptors) {
        if (output.equals(target(descriptor))) {
          return false;
        }
      }
      return true;
    } catch (IOException goneOrForeign) {
      return false;
    }
  }

  private static Path target(File descriptor) {
    try {
      return Files.readSymbolicLink(descriptor.toPath());
    } catch (IOException closed) {
      return descriptor.toPath();
    }
  }
}
