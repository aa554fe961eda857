package dev.lungo.platform.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Finds and ends all the descendants of a child process. */
final class ProcessTree {
  /**
   * An environment variable that a child's descendants inherit, so that even a daemon can be found.
   */
  static final String MARK = "LUNGO_CHILD";

  private static final File PROC = new File("/proc");
  private static final boolean LINUX = new File(PROC, "self/stat").exists();
  private static final Duration GRACE = Duration.ofSeconds(1);

  private ProcessTree() {}

  /**
   * The ids of all processes that exist now, which a later search can skip. It is empty on systems
   * without {@code /proc}.
   */
  static Set<String> allPids() {
    String[] names = LINUX ? PROC.list() : null;
    return names == null ? Set.of() : new HashSet<>(Arrays.asList(names));
  }

  /**
   * The live processes that are in the leaders' sessions or have this mark, except {@code known}
   * ones.
   */
  static List<ProcessHandle> of(List<Process> leaders, String mark, Set<String> known) {
    List<ProcessHandle> found = new ArrayList<>();
    Set<String> sessions = new HashSet<>();
    for (Process leader : leaders) {
      sessions.add(Long.toString(leader.pid()));
      if (!LINUX) {
        found.addAll(withoutProc(leader));
      }
    }
    for (String pid : allPids()) {
      if (Character.isDigit(pid.charAt(0))
          && !known.contains(pid)
          && belongs(pid, sessions, mark)) {
        ProcessHandle.of(Long.parseLong(pid)).ifPresent(found::add);
      }
    }
    return found;
  }

  /** Sends the processes SIGTERM, and SIGKILL to those that are still alive after a second. */
  static void end(Supplier<List<ProcessHandle>> processes) {
    long start = System.nanoTime();
    List<ProcessHandle> left = processes.get();
    parentsFirst(left).forEach(ProcessHandle::destroy);
    for (long pause = 1_000_000; !left.isEmpty(); pause = Math.min(2 * pause, 50_000_000)) {
      long waited = System.nanoTime() - start;
      if (waited > GRACE.toNanos()) {
        parentsFirst(left).forEach(ProcessHandle::destroyForcibly);
      }
      if (waited > 4 * GRACE.toNanos()) {
        return; // They are stuck in the kernel, or belong to another user.
      }
      LockSupport.parkNanos(pause);
      left = processes.get();
    }
  }

  /**
   * Orders parents before children. A shell that outlived its child by a moment would start its
   * next command.
   */
  private static List<ProcessHandle> parentsFirst(List<ProcessHandle> processes) {
    Set<ProcessHandle> waiting = new HashSet<>(processes);
    List<ProcessHandle> ordered = new ArrayList<>();
    for (ProcessHandle process : processes) {
      int end = ordered.size();
      for (ProcessHandle up = process;
          up != null && waiting.remove(up);
          up = up.parent().orElse(null)) {
        ordered.add(end, up);
      }
    }
    return ordered;
  }

  private static boolean belongs(String pid, Set<String> sessions, String mark) {
    try {
      String[] fields = stat(pid);
      if (fields.length < 5 || fields[0].equals("Z")) {
        return false;
      }
      return sessions.contains(pid) // It may not have begun its session yet.
          || sessions.contains(fields[3])
          || (!fields[3].equals("0") && read(pid, "environ").contains(MARK + "=" + mark));
    } catch (IOException goneOrForeign) {
      return false;
    }
  }

  /** The first fields after a process's name: state, parent, group, session, and the rest. */
  static String[] stat(String pid) throws IOException {
    String stat = read(pid, "stat");
    return stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", 5);
  }

  private static String read(String pid, String file) throws IOException {
    try (InputStream in = new FileInputStream("/proc/" + pid + "/" + file)) {
      return new String(in.readAllBytes(), ISO_8859_1);
    }
  }

  private static Set<ProcessHandle> withoutProc(Process leader) {
    Set<ProcessHandle> found = new LinkedHashSet<>();
    if (leader.isAlive()) {
      found.add(leader.toHandle());
      leader.descendants().forEach(found::add);
    }
    try {
      Process group = new ProcessBuilder("/usr/bin/pgrep", "-g", "" + leader.pid()).start();
      new String(group.getInputStream().readAllBytes(), ISO_8859_1)
          .lines()
          .forEach(pid -> ProcessHandle.of(Long.parseLong(pid)).ifPresent(found::add));
    } catch (IOException noGroups) {
      // On Windows, the descendants are all that can be found.
    }
    return found;
  }
}
