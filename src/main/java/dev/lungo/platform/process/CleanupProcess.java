package dev.lungo.platform.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Collection;

/**
 * A small shell that kills lungo's child processes and deletes its temporary folders when its stdin
 * closes. Only lungo holds the other end of that pipe, so this happens even if lungo is killed.
 */
final class CleanupProcess {
  private static final String SCRIPT =
      """
      trap '' HUP INT TERM
      delete() { rm -rf -- "$@" || { sleep 1; chmod -R u+rwx -- "$@"; rm -rf -- "$@"; }; }
      signal() {
        found=
        for group in $groups; do kill -s $1 -- -$group && found=1; done
        for file in $(grep -lsF "$mark" /proc/[0-9]*/environ); do
          pid=${file#/proc/}; kill -s $1 ${pid%/*} && found=1
        done
        [ "$found" ]
      }
      trap '[ "$groups" ] && signal TERM && sleep 1 && signal KILL; delete "$@" &' EXIT
      groups=
      """;

  private final OutputStream stdin;

  /** {@code shell} must start {@code sh} in a session of its own. */
  CleanupProcess(ProcessBuilder shell, String markPrefix) throws IOException {
    shell.redirectErrorStream(true).redirectOutput(ProcessBuilder.Redirect.DISCARD);
    stdin = shell.start().getOutputStream();
    send("mark=" + ProcessTree.MARK + "=" + markPrefix + "\n" + SCRIPT);
  }

  /** Sets the children to kill when lungo ends. This replaces the previous list. */
  void watch(Collection<ChildProcess> children) {
    StringBuilder groups = new StringBuilder();
    for (ChildProcess child : children) {
      groups.append(child.process().pid()).append(' ');
    }
    send("groups='" + groups + "'");
  }

  void deleteAtExit(Path folder) {
    send("set -- \"$@\" " + Shell.quote(folder.toString()));
  }

  void close() {
    try {
      stdin.close();
    } catch (IOException killed) {
      // The shell is already gone.
    }
  }

  private void send(String line) {
    try {
      stdin.write((line + "\n").getBytes(UTF_8));
      stdin.flush();
    } catch (IOException killed) {
      // Someone has killed the shell. A normal exit of lungo still ends every child.
    }
  }
}
